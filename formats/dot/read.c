/* formats/dot/read.c: a call graph in DOT, with percentages, with the costs of -absolute, or
 * without figures. */
#include <strings.h>

#include "cg/names/parts.h"
#include "formats/dot/doxygen.h"
#include "formats/dot/label.h"
#include "formats/names/frame.h"

enum { METRIC }; /* the only one */

typedef struct {
    cg_reading *reading;
    cg_frame_namer namer;
    bool has_costs; /* rather than percentages */
    bool has_self, has_stack;
} dot_reader;

/* Reads one graph. */
typedef struct {
    dot_reader *file;
    const cg_dot_dialect *dialect;
    cg_dot_scratch scratch;
    cg_buffer label;
    cg_id *copies;          /* by node; CG_NONE for one that is no function */
    cg_numbering spellings; /* hashes of what labels say of functions */
    cg_id_list namesakes;   /* by spelling: how many nodes had it */
} graph_reader;

static cg_metric *metric_of(const dot_reader *reader)
{
    return &reader->reading->profile->metrics.items[METRIC];
}

static bool add_figure(dot_reader *reader, cg_column *column, cg_id at, cg_dot_figure figure)
{
    if (figure.number.negative)
        return cg_fail(reader->reading->err, reader->reading->input->name, 0,
                       "it has negative costs, so it shows a difference between profiles; give "
                       "the profiles themselves, with -base before the earlier one");
    cg_cost cost;
    cg_column_mark(column, at,
                   !figure.known        ? CG_MARK_UNKNOWN
                   : figure.is_estimate ? CG_MARK_ESTIMATE
                                        : 0);
    return !figure.known || (cg_reading_cost(reader->reading, METRIC, figure.number, &cost) &&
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
    cg_dot_box box = {0};
    cg_dot_node_text(node, &reader->label);
    if (!reader->dialect->describe_node(&reader->scratch, node, cg_buffer_span(&reader->label),
                                        &box))
        return true;
    box.function.variant += count_namesakes(reader, &box.function) << 32;
    cg_id master = box.is_symbol ? cg_frame_of_symbol(&file->namer, box.function).master
                                 : cg_reading_master(file->reading, box.function);
    *copy = cg_profile_copy(profile, CG_NONE, master, box.context);
    file->has_self |= box.figures.self.known;
    file->has_stack |= box.figures.stack.known;
    profile->has_gc |= box.figures.gc.known;
    return add_figure(file, &metric_of(file)->self, *copy, box.figures.self) &&
           add_figure(file, &metric_of(file)->stack, *copy, box.figures.stack) &&
           (!box.figures.gc.known ||
            add_figure(file, &metric_of(file)->gc, *copy, box.figures.gc)) &&
           add_calls(file, &profile->copy_calls, *copy, &box.figures);
}

/* Such an edge is there only to steer the layout. A colour may be "#rrggbbaa". */
static bool is_invisible(const cg_dot_edge *edge)
{
    return cg_span_find(edge->style, "invis") || cg_span_is(edge->color, "transparent") ||
           (edge->color.length == 9 && edge->color.data[0] == '#' &&
            cg_span_ends(edge->color, "00"));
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
        is_invisible(edge))
        return true;
    cg_dot_arrow arrow = {0};
    cg_dot_plain_text(edge->label, &reader->label);
    if (reader->dialect->describe_edge &&
        !reader->dialect->describe_edge(&reader->scratch, edge, cg_buffer_span(&reader->label),
                                        &arrow))
        return true;
    cg_id arc =
        cg_profile_arc_like(profile, (cg_arc){from, to, arrow.kind, .elided = arrow.is_elided});
    if (!file->has_self && !file->has_stack)
        return true;
    return add_figure(file, &metric_of(file)->arc, arc, arrow.figures.stack) &&
           add_calls(file, &profile->arc_calls, arc, &arrow.figures);
}

/* The total of a graph that -absolute wrote, and what its sampling was. */
static bool add_stated_total(dot_reader *file, const cg_dot_graph *graph)
{
    cg_reading *reading = file->reading;
    cg_metric *metric = metric_of(file);
    cg_decimal total;
    cg_cost cost;
    uint64_t samples;
    if (!cg_decimal_parse(graph->total, &total) || total.negative)
        return cg_reading_expected(reading, "a number as the graph's total", graph->total);
    cg_span_to_u64(graph->tick_ns, &metric->tick_ns);
    metric->noise = cg_span_is(graph->noise, "none") ? CG_NOISE_EXACT : CG_NOISE_MEASURED;
    if (cg_span_equal(graph->samples, graph->total))
        metric->samples = METRIC;
    else if (cg_span_to_u64(graph->samples, &samples) && samples)
        metric->sample_size = ((double)total.whole + total.billionths / 1e9) / (double)samples;
    return cg_reading_cost(reading, METRIC, total, &cost) &&
           cg_reading_charge(reading, METRIC, CG_NONE, cost);
}

static bool add_graph(dot_reader *file, const cg_dot_graph *graph)
{
    cg_reading *reading = file->reading;
    graph_reader reader = {file, cg_dot_dialect_of(graph),
                           .scratch = {.graph = graph, .raw_names = reading->options->raw_names},
                           .copies = cg_ids_new(graph->nodes.count)};
    reading->profile->traits.edges_are_possible |= reader.dialect->edges_are_possible;
    bool ok = !file->has_costs || add_stated_total(file, graph);
    for (size_t i = 0; ok && i < graph->nodes.count; i++)
        ok = add_node(&reader, &graph->nodes.items[i], &reader.copies[i]);
    for (size_t i = 0; ok && i < graph->edges.count; i++)
        ok = add_edge(&reader, &graph->edges.items[i]);
    cg_buffer_free(&reader.scratch.name);
    cg_buffer_free(&reader.label);
    cg_numbering_free(&reader.spellings);
    free(reader.namesakes.items);
    free(reader.copies);
    return ok;
}

static void describe_costs(const dot_reader *reader, size_t graphs)
{
    cg_profile *profile = reader->reading->profile;
    cg_metric *metric = metric_of(reader);
    profile->stack_rule = reader->has_stack ? CG_STACK_RECORDED : CG_STACK_NONE;
    if (reader->has_costs)
        return;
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
    cg_profile_caveat(profile, "Figures are those printed in the graph: rounded, and without the "
                               "functions that it left out.");
}

/* Adds the metric, on which all the graphs of a file must agree. */
static bool add_metric(dot_reader *reader, const cg_dot_file *file)
{
    cg_reading *reading = reader->reading;
    const cg_dot_graph *first = &file->graphs.items[0];
    reader->has_costs = cg_dot_dialect_of(first) == &cg_dot_ours && first->total.length;
    for (size_t i = 1; i < file->graphs.count; i++) {
        const cg_dot_graph *graph = &file->graphs.items[i];
        if (!cg_span_equal(graph->metric, first->metric) ||
            !cg_span_equal(graph->unit, first->unit))
            return cg_fail(reading->err, reading->input->name, 0,
                           "its graphs have different metrics or units");
    }
    if (reader->has_costs && (!first->metric.length || !first->unit.length))
        return cg_fail(reading->err, reading->input->name, 0,
                       "expected a metric and a unit beside the graph's total");
    cg_span percent = cg_span_of("percent");
    cg_profile_metric(reading->profile, reader->has_costs ? first->metric : percent,
                      reader->has_costs ? first->unit : percent);
    metric_of(reader)->fractional = !reader->has_costs;
    return true;
}

static bool read_dot(cg_reading *reading)
{
    dot_reader reader = {reading, .namer.reading = reading};
    cg_dot_file file = {0};
    bool ok = cg_dot_parse(&file, reading) && add_metric(&reader, &file);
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
                                 .read = read_dot,
                                 .finish = cg_doxygen_join_subjects};
