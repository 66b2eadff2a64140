/* Graphviz parses the file in a child process, which sends the graph back as records. Each record
 * is a letter, followed by texts that each end in NUL. */
#include "formats/dot/parse.h"

#include <cgraph.h>

#include "formats/dot/cflow.h"

enum { GRAPH = 'G', NODE = 'N', HTML_NODE = 'H', EDGE = 'E', FAILURE = '!' };

/* ---- In the child */

static void put_text(const char *text, FILE *out)
{
    fputs(text ? text : "", out);
    fputc('\0', out);
}

static void put_attributes(void *object, const char *const *names, FILE *out)
{
    for (; *names; names++)
        put_text(agget(object, (char *)*names), out);
}

static void put_graph(Agraph_t *graph, FILE *out)
{
    static const char *const of_graph[] = {"total",   "metric", "unit", "tick_ns",
                                           "samples", "noise",  NULL};
    static const char *const of_node[] = {"label", "shape", "tooltip", "URL", "name",
                                          "self",  "stack", "gc",      NULL};
    static const char *const of_edge[] = {"style", "label", "xlabel", "class",
                                          "dir",   "color", "cost",   NULL};
    cg_numbering places = {0};
    fputc(GRAPH, out);
    put_text(agnameof(graph), out);
    put_attributes(graph, of_graph, out);
    put_text(agsubg(graph, (char *)"cluster_G", 0) ? "yes" : "", out);
    for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node)) {
        char *label = agget(node, (char *)"label");
        cg_numbering_add(&places, AGSEQ(node));
        fputc(label && aghtmlstr(label) ? HTML_NODE : NODE, out);
        put_text(agnameof(node), out);
        put_attributes(node, of_node, out);
    }
    for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node)) {
        for (Agedge_t *edge = agfstout(graph, node); edge; edge = agnxtout(graph, edge)) {
            fprintf(out, "%c%u%c%u%c", EDGE, cg_numbering_find(&places, AGSEQ(node)), '\0',
                    cg_numbering_find(&places, AGSEQ(aghead(edge))), '\0');
            put_attributes(edge, of_edge, out);
        }
    }
    cg_numbering_free(&places);
}

static bool parse_in_child(void *source, FILE *out)
{
    const cg_buffer *text = source;
    FILE *in = fmemopen(text->data, text->length, "r");
    if (!in)
        return false;
    agseterr(AGMAX); /* keeps the last message instead of printing it */
    const char *failure = NULL;
    for (Agraph_t *graph; !failure && (graph = agread(in, NULL));) {
        if (agisdirected(graph))
            put_graph(graph, out);
        else
            failure = "its edges have no direction";
    }
    if (failure || agerrors() >= AGERR) {
        fputc(FAILURE, out);
        put_text(failure ? failure : aglasterr(), out);
    }
    return true;
}

/* ---- In the parent */

static cg_span take_text(cg_span *records)
{
    cg_span text = cg_span_of(records->data);
    *records = cg_span_from(*records, CG_MIN(text.length + 1, records->length));
    return text;
}

static cg_id take_place(cg_span *records)
{
    uint64_t place = 0;
    cg_span_to_u64(take_text(records), &place);
    return (cg_id)place;
}

static cg_dot_graph take_graph(cg_span *records)
{
    cg_dot_graph graph = {.name = take_text(records)};
    graph.total = take_text(records);
    graph.metric = take_text(records);
    graph.unit = take_text(records);
    graph.tick_ns = take_text(records);
    graph.samples = take_text(records);
    graph.noise = take_text(records);
    graph.has_cluster_g = take_text(records).length > 0;
    return graph;
}

static cg_dot_node take_node(cg_span *records, bool has_html_label)
{
    cg_dot_node node = {take_text(records), .has_html_label = has_html_label};
    node.label = take_text(records);
    node.shape = take_text(records);
    node.tooltip = take_text(records);
    node.url = take_text(records);
    node.name = take_text(records);
    node.self = take_text(records);
    node.stack = take_text(records);
    node.gc = take_text(records);
    return node;
}

static cg_dot_edge take_edge(cg_span *records)
{
    cg_dot_edge edge = {.tail = take_place(records)};
    edge.head = take_place(records);
    edge.style = take_text(records);
    edge.label = take_text(records);
    edge.xlabel = take_text(records);
    edge.class = take_text(records);
    edge.dir = take_text(records);
    edge.color = take_text(records);
    edge.cost = take_text(records);
    return edge;
}

/* Graphviz says "syntax error in line 3 near 'x'", and sometimes more lines. */
static bool explain(cg_reading *reading, cg_span message)
{
    cg_span cause = cg_span_trim(cg_span_take_line(&message)), rest = {0};
    uint64_t line = 0;
    if (cg_span_cut(cause, " in line ", &cause, &rest))
        cg_span_take_u64(&rest, &line);
    return cg_fail(reading->err, reading->input->name, line, "expected a DOT digraph: %.*s%.*s",
                   CG_SHOW(cause), CG_SHOW(rest));
}

static bool take_records(cg_dot_file *file, cg_reading *reading)
{
    cg_dot_graph *graph = NULL;
    for (cg_span records = cg_buffer_span(&file->texts); records.length;) {
        char letter = records.data[0];
        records = cg_span_from(records, 1);
        if (letter == GRAPH) {
            CG_PUSH(file->graphs, take_graph(&records));
            graph = &file->graphs.items[file->graphs.count - 1];
        } else if (letter == FAILURE || !graph) {
            return explain(reading, take_text(&records));
        } else if (letter == EDGE) {
            CG_PUSH(graph->edges, take_edge(&records));
        } else {
            CG_PUSH(graph->nodes, take_node(&records, letter == HTML_NODE));
        }
    }
    return graph || cg_reading_fail(reading, "expected a DOT digraph, found none");
}

/* Copies the input line by line to drop CRs, which would get into labels and break lines that are
 * continued with a backslash. */
static bool gather_source(cg_reading *reading, cg_buffer *source)
{
    cg_span rest;
    if (!cg_input_whole(reading->input, &rest))
        return false;
    for (uint64_t number = 1; rest.length; number++) {
        cg_span line = cg_span_take_line(&rest);
        if (cg_span_has(line, '\0'))
            return cg_fail(reading->err, reading->input->name, number,
                           "expected text, found the byte 0");
        cg_buffer_add(source, line);
        cg_buffer_add_char(source, '\n');
    }
    cg_cflow_repair(reading, source);
    return true;
}

bool cg_dot_parse(cg_dot_file *file, cg_reading *reading)
{
    enum { LEAST_SECONDS = 10, BYTES_A_SECOND = 500000 };
    cg_buffer source = {0};
    bool ok = gather_source(reading, &source);
    unsigned seconds = LEAST_SECONDS + (unsigned)(source.length / BYTES_A_SECOND);
    cg_job job = {.name = "the DOT parser",
                  .work = parse_in_child,
                  .context = &source,
                  .cpu_seconds = seconds};
    if (ok && !cg_host_run(reading->options->host, &job, &file->texts, reading->err)) {
        cg_error_prefix(reading->err, reading->input->name);
        ok = false;
    }
    cg_buffer_free(&source);
    return ok && take_records(file, reading);
}

void cg_dot_file_free(cg_dot_file *file)
{
    for (size_t i = 0; i < file->graphs.count; i++) {
        free(file->graphs.items[i].nodes.items);
        free(file->graphs.items[i].edges.items);
    }
    free(file->graphs.items);
    cg_buffer_free(&file->texts);
}
