/* formats/dot/read.c: a call graph in DOT, with the percentages on its labels or without costs. */
#include <strings.h>

#include "cg/names/parts.h"
#include "formats/dot/dialect.h"
#include "formats/names/frame.h"

enum { PERCENT }; /* the only metric */

typedef struct {
    cg_reading *reading;
    cg_frame_namer namer;
    bool has_self, has_stack;
} dot_reader;

/* Reads one graph. */
typedef struct {
    dot_reader *file;
    cg_dot_dialect dialect;
    cg_id *copies;          /* by node; CG_NONE for one that is no function */
    cg_numbering spellings; /* hashes of what labels say of functions */
    cg_id_list namesakes;   /* by spelling: how many nodes had it */
} graph_reader;

static cg_metric *metric_of(const dot_reader *reader)
{
    return &reader->reading->profile->metrics.items[PERCENT];
}

static bool add_share(dot_reader *reader, cg_column *column, cg_id at, cg_dot_share share)
{
    cg_cost cost;
    cg_column_mark(column, at,
                   !share.known        ? CG_MARK_UNKNOWN
                   : share.is_estimate ? CG_MARK_ESTIMATE
                                       : 0);
    return !share.known || (cg_reading_cost(reader->reading, PERCENT, share.percent, &cost) &&
                            cg_reading_add(reader->reading, column, at, cost));
}

static bool add_calls(dot_reader *reader, cg_column *column, cg_id at,
                      const cg_dot_figures *figures)
{
    cg_column_mark(column, at, figures->has_calls ? 0 : CG_MARK_UNKNOWN);
    return !figures->has_calls || cg_reading_add(reader->reading, column, at, figures->calls);
}

/* Nodes that the file keeps apart stay apart, even if their labels are alike. */
static uint64_t count_namesakes(graph_reader *reader, const cg_function *function)
{
    uint64_t hash = cg_hash_mix(cg_hash_bytes(function->name), function->variant);
    hash = cg_hash_mix(cg_hash_mix(hash, cg_hash_bytes(function->file)),
                       cg_hash_bytes(function->module));
    cg_id spelling = cg_numbering_add(&reader->spellings, hash);
    if (spelling == reader->namesakes.count)
        CG_PUSH(reader->namesakes, 0);
    return reader->namesakes.items[spelling]++;
}

static bool add_node(graph_reader *reader, const cg_dot_node *node, cg_id *copy)
{
    dot_reader *file = reader->file;
    cg_profile *profile = file->reading->profile;
    cg_dot_box box;
    if (!cg_dot_describe_node(&reader->dialect, node, &box))
        return true;
    box.function.variant += count_namesakes(reader, &box.function) << 32;
    cg_id master = box.is_symbol ? cg_frame_of_symbol(&file->namer, box.function).master
                                 : cg_reading_master(file->reading, box.function);
    *copy = cg_profile_copy(profile, CG_NONE, master, box.context);
    file->has_self |= box.figures.self.known;
    file->has_stack |= box.figures.stack.known;
    return add_share(file, &metric_of(file)->self, *copy, box.figures.self) &&
           add_share(file, &metric_of(file)->stack, *copy, box.figures.stack) &&
           add_calls(file, &profile->copy_calls, *copy, &box.figures);
}

static bool add_edge(graph_reader *reader, const cg_dot_edge *edge)
{
    dot_reader *file = reader->file;
    cg_profile *profile = file->reading->profile;
    bool is_reversed = cg_span_is(edge->dir, "back");
    cg_id from = reader->copies[is_reversed ? edge->head : edge->tail];
    cg_id to = reader->copies[is_reversed ? edge->tail : edge->head];
    /* An edge between two symbols of one function, such as a C++ constructor's, is not
     * recursion. */
    if (from == CG_NONE || to == CG_NONE || (from == to && edge->tail != edge->head) ||
        cg_span_find(edge->style, "invis"))
        return true;
    cg_dot_arrow arrow = cg_dot_describe_edge(&reader->dialect, edge);
    cg_id arc =
        cg_profile_arc_like(profile, (cg_arc){from, to, arrow.kind, .elided = arrow.is_elided});
    if (!file->has_self && !file->has_stack)
        return true;
    return add_share(file, &metric_of(file)->arc, arc, arrow.figures.stack) &&
           add_calls(file, &profile->arc_calls, arc, &arrow.figures);
}

static bool add_graph(dot_reader *file, const cg_dot_graph *graph)
{
    cg_reading *reading = file->reading;
    graph_reader reader = {file, cg_dot_dialect_of(graph, reading->options->raw_names),
                           .copies = cg_ids_new(graph->nodes.count)};
    reading->profile->traits.edges_are_possible |=
        reader.dialect.writer == CG_DOT_LLVM || reader.dialect.writer == CG_DOT_CFLOW;
    bool ok = true;
    for (size_t i = 0; ok && i < graph->nodes.count; i++)
        ok = add_node(&reader, &graph->nodes.items[i], &reader.copies[i]);
    for (size_t i = 0; ok && i < graph->edges.count; i++)
        ok = add_edge(&reader, &graph->edges.items[i]);
    cg_dot_dialect_free(&reader.dialect);
    cg_numbering_free(&reader.spellings);
    free(reader.namesakes.items);
    free(reader.copies);
    return ok;
}

static void describe_costs(const dot_reader *reader, size_t graphs)
{
    cg_profile *profile = reader->reading->profile;
    cg_metric *metric = metric_of(reader);
    if (!reader->has_self && !reader->has_stack) {
        profile->family = CG_FAMILY_STATIC;
        profile->traits.has_no_costs = true;
        metric->name = "none";
        metric->unit = "count";
        metric->fractional = false;
        return;
    }
    metric->noise = CG_NOISE_EXACT; /* percentages give no basis for estimating noise */
    metric->total = 100 * CG_BILLION * graphs;
    profile->stack_rule = reader->has_stack ? CG_STACK_RECORDED : CG_STACK_NONE;
    cg_profile_caveat(profile, "Figures are those printed in the graph: rounded, and without the "
                               "functions that it left out.");
}

static bool read_dot(cg_reading *reading)
{
    dot_reader reader = {reading, .namer.reading = reading};
    cg_dot_file file = {0};
    cg_profile_metric(reading->profile, cg_span_of("percent"), cg_span_of("percent"));
    metric_of(&reader)->fractional = true;
    bool ok = cg_dot_parse(&file, reading);
    for (size_t i = 0; ok && i < file.graphs.count; i++)
        ok = add_graph(&reader, &file.graphs.items[i]);
    if (ok)
        describe_costs(&reader, file.graphs.count);
    cg_dot_file_free(&file);
    cg_frame_namer_free(&reader.namer);
    return ok;
}

static cg_span skip_comments(cg_span text)
{
    for (cg_span comment;;) {
        text = cg_span_trim(text);
        if (cg_span_starts(text, "#") || cg_span_starts(text, "//"))
            cg_span_take_line(&text);
        else if (!cg_span_starts(text, "/*") || !cg_span_cut(text, "*/", &comment, &text))
            return text;
    }
}

static cg_span take_name(cg_span *text)
{
    cg_span name = {text->data, 0};
    while (name.length < text->length && cg_is_name_char(text->data[name.length]))
        name.length++;
    *text = skip_comments(cg_span_from(*text, name.length));
    return name;
}

static bool is_keyword(cg_span word, const char *keyword)
{
    return word.length == strlen(keyword) && strncasecmp(word.data, keyword, word.length) == 0;
}

static bool sniff_dot(cg_span head)
{
    head = skip_comments(head);
    cg_span word = take_name(&head);
    if (is_keyword(word, "strict"))
        word = take_name(&head);
    take_name(&head);
    return is_keyword(word, "digraph") && (cg_span_starts(head, "{") || cg_span_starts(head, "\""));
}

const cg_format cg_dot_format = {.name = "dot",
                                 .description =
                                     "call graphs of LLVM, cflow, gprof2dot, pprof, and ours",
                                 .family = CG_FAMILY_ARCS,
                                 .sniff = sniff_dot,
                                 .read = read_dot};
