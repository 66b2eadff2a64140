/* From any text, through the parser of expressions, to a selection from a small comparison. */
#include "tests/fuzz/fuzz.h"

#include "cg/compare/compare.h"
#include "predicates/predicate.h"

static const cg_graph *fixed_graph(void)
{
    static cg_graph *graph;
    if (graph)
        return graph;
    cg_load_options options = {.read.host = &fuzz_host};
    cg_profile *profile = fuzz_load(
        cg_span_of("run (a.py:1);fib;fib 90\nrun (a.py:1);std::sort 5\n"), false, &options);
    cg_profile *base = fuzz_load(
        cg_span_of("run (a.py:1);fib 9\nother;aaaaaaaaaaaaaaaaaaaaaaaa 40\n"), false, &options);
    static cg_runs runs = {.host = &fuzz_host};
    cg_error err;
    if (!profile || !base)
        abort();
    cg_runs_add(&runs, profile, CG_SIDE_NEW);
    cg_runs_add(&runs, base, CG_SIDE_BASE);
    if (!cg_runs_unite(&runs, &err))
        abort();
    graph = cg_graph_new(runs.sum, &(cg_graph_options){0}, &err);
    cg_compare_measure(graph, &runs, (cg_compare_options){.test_noise = true});
    return graph;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cg_buffer text = {0};
    cg_buffer_add(&text, (cg_span){(const char *)data, size});
    cg_error err = {0};
    cg_notes notes = {0};
    cg_predicate *predicate = cg_predicate_parse(cg_buffer_text(&text), &err);
    if (predicate)
        free(cg_predicate_select_nodes(predicate, fixed_graph(), &notes, &err));
    else if (!err.usage || err.caret > strlen(err.excerpt))
        abort();
    cg_predicate_free(predicate);
    cg_notes_free(&notes);
    cg_buffer_free(&text);
    return 0;
}
