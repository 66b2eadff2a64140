/* From any bytes, through detection, a reader and the model, to the writers. FUZZ_FORMAT in the
 * environment skips detection. The options come from a hash of the input, so that any profile is a
 * valid seed and any finding repeats. */
#include "tests/fuzz/fuzz.h"

#include "cg/choose/chooser.h"
#include "cg/compare/causes.h"
#include "cg/compare/compare.h"
#include "cg/names/parts.h"
#include "cg/profile/master.h"
#include "cg/profile/shape.h"
#include "formats/registry.h"
#include "render/registry.h"

static uint32_t choose(uint64_t *choices, uint32_t bound)
{
    *choices = cg_hash_mix(*choices, 1);
    return (uint32_t)(*choices % bound);
}

static bool *choose_set(uint64_t *choices, size_t count, uint32_t rarity)
{
    bool *set = CG_NEW(bool, count);
    for (size_t i = 0; i < count; i++)
        set[i] = choose(choices, rarity) == 0;
    return set;
}

static void shape(cg_profile *profile, cg_runs *runs, uint64_t *choices)
{
    bool *some = choose_set(choices, profile->copies.count, 2);
    bool *few = choose_set(choices, profile->copies.count, 8);
    cg_shaping shaping = {.fold = some, .relative = choose(choices, 2)};
    if (profile->family == CG_FAMILY_STACKS) {
        shaping.focus = choose(choices, 2) ? some : NULL;
        shaping.ignore = few;
    }
    if (cg_can_fold(profile) && runs->sum)
        cg_runs_shape(runs, &shaping);
    else if (cg_can_fold(profile))
        cg_shape(profile, &shaping);
    free(some);
    free(few);
}

static cg_graph *make_graph(const cg_profile *profile, uint64_t *choices)
{
    static const char *const keys[] = {"file", "line", "dir", "module", "namespace"};
    cg_graph_options options = {.metric = profile->default_metric};
    bool *split = choose_set(choices, profile->masters.count, 2);
    uint32_t kind = choose(choices, 8);
    if (kind <= 1)
        options.split = split;
    else if (kind == 2)
        options.group = keys[choose(choices, CG_COUNT(keys))];
    else if (kind == 3 && profile->attributes.count)
        options.group =
            profile->attributes.items[choose(choices, (uint32_t)profile->attributes.count)].key;
    cg_error err;
    cg_graph *graph = cg_graph_new(profile, &options, &err);
    free(split);
    return graph;
}

static void write_view(const cg_view *view, uint64_t *choices)
{
    static FILE *sink;
    if (!sink && !(sink = fopen("/dev/null", "w")))
        abort();
    cg_style style = {.program = "fuzz",
                      .link = "{file}#{line}{name}",
                      .legend = true,
                      .precision = 1,
                      .width_pt = 800,
                      .max_nodes = CG_MAX_NODES_UNSET};
    style.gray = choose(choices, 2);
    style.raw = choose(choices, 2);
    style.show_line = choose(choices, 2);
    style.numbers = choose(choices, 8);
    cg_notes notes = {0};
    cg_error err;
    cg_writing writing = {view, &style, choose(choices, 512) ? &fuzz_host : &fuzz_host_with_layout,
                          &notes, .err = &err};
    const cg_writer *writers[32] = {&cg_call_graph_writer, &cg_info_writer, &cg_info_json_writer};
    uint32_t count = 3;
    while (count < CG_COUNT(writers) && (writers[count] = cg_writer_at(count - 3)))
        count++;
    for (uint32_t i = 0; i < count; i++) {
        if (!writers[i]->is_binary && (writing.host != &fuzz_host || choose(choices, 4) == 0))
            writers[i]->write(&writing, sink);
    }
    cg_notes_free(&notes);
}

static void view_graph(const cg_graph *graph, uint64_t *choices)
{
    cg_error err;
    bool *kept = choose_set(choices, graph->nodes.count, 1 + choose(choices, 2));
    cg_view *view = cg_view_new(graph, kept);
    cg_view_free(cg_choose_nodes(view, 3));
    if (graph->comparison)
        graph->comparison->causes = cg_causes_find(graph, NULL);
    if (cg_view_project(view, &err))
        write_view(view, choices);
    if (graph->comparison)
        cg_causes_free(&graph->comparison->causes);
    cg_view_free(view);
    free(kept);
}

/* Compares with the same bytes up to some line. */
static bool add_base(cg_runs *runs, cg_span bytes, const cg_load_options *options,
                     uint64_t *choices)
{
    cg_span start = {bytes.data, choose(choices, (uint32_t)bytes.length + 1)}, rest;
    if (choose(choices, 2) || !cg_span_cut_last(start, "\n", &start, &rest))
        start = bytes;
    cg_profile *base = fuzz_load(start, false, options);
    cg_error err;
    if (base)
        cg_runs_add(runs, base, CG_SIDE_BASE);
    return base && cg_runs_unite(runs, &err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cg_span bytes = {(const char *)data, size};
    uint64_t choices = cg_hash_bytes(bytes);
    const char *format = getenv("FUZZ_FORMAT");
    cg_load_options options = {.read.host = &fuzz_host,
                               .format = format ? cg_format_named(format) : NULL};
    if (format && strcmp(format, "dot") == 0)
        options.read.host = &fuzz_host_with_layout; /* its parser runs in a child too */
    options.read.raw_names = choose(&choices, 4) == 0;
    options.read.want_labels = choose(&choices, 2);
    options.read.want_lines = choose(&choices, 2);
    options.read.want_times = options.read.want_lines; /* the HTML page needs both */
    options.infer_calls = choose(&choices, 8) != 0;

    cg_profile *profile = fuzz_load(bytes, choose(&choices, 8) == 0, &options);
    cg_runs runs = {.host = &fuzz_host};
    bool compares = profile && choose(&choices, 6) == 0;
    if (compares) {
        cg_runs_add(&runs, profile, CG_SIDE_NEW);
        profile = add_base(&runs, bytes, &options, &choices) ? runs.sum : NULL;
    }
    if (profile) {
        if (choose(&choices, 8) == 0)
            cg_profile_shorten_names(profile);
        if (choose(&choices, 4) == 0)
            shape(profile, &runs, &choices);
        cg_graph *graph = make_graph(profile, &choices);
        if (compares)
            cg_compare_measure(graph, &runs, (cg_compare_options){choose(&choices, 2), true});
        view_graph(graph, &choices);
        cg_graph_free(graph);
    }
    cg_profile_free(compares ? NULL : profile);
    cg_runs_free(&runs);
    return 0;
}
