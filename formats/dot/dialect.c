#include "formats/dot/dialect.h"

#include "cg/base/amount.h"
#include "formats/dot/label.h"
#include "formats/names/frame.h"

#define TIMES "\xc3\x97"
#define MIDDLE_DOT "\xc2\xb7"

/* "43.8%", "~43.8%" or "(43.8%)". Anything else is unknown. */
static cg_dot_share share_of(cg_span text)
{
    cg_dot_share share = {0};
    if (cg_span_take(&text, "("))
        cg_span_take_suffix(&text, ")");
    share.is_estimate = cg_span_take(&text, "~");
    share.known = cg_span_take_suffix(&text, "%") && cg_decimal_parse(text, &share.percent);
    return share;
}

static bool is_numbered(cg_span id, const char *prefix)
{
    return cg_span_take(&id, prefix) && cg_span_take_digits(&id).length && !id.length;
}

static bool take_position(cg_span line, const char *separator, cg_function *function)
{
    if (!cg_frame_take_number(&line, separator, &function->line))
        return false;
    function->file = line;
    return true;
}

/* ---- cgraph-prof: a name, perhaps "file: line" and a context, and "5.2% · self 4.1%" */

static bool take_our_figures(cg_span line, cg_dot_figures *figures)
{
    cg_span stack = {0}, self = line;
    if (!cg_span_cut(line, " " MIDDLE_DOT " self ", &stack, &self) && !cg_span_take(&self, "self "))
        return false;
    figures->stack = share_of(cg_span_take_word(&stack));
    figures->self = share_of(cg_span_take_word(&self));
    return true;
}

static bool describe_ours(const cg_dot_node *node, cg_span lines, cg_dot_box *box)
{
    box->function.name = cg_span_take_line(&lines);
    while (lines.length) {
        cg_span line = cg_span_take_line(&lines);
        if (cg_span_is(line, "removed"))
            return false; /* of a comparison, we read only the new side */
        if (!take_our_figures(line, &box->figures) && !take_position(line, ": ", &box->function) &&
            !cg_span_starts(line, "stack ") && !cg_span_is(line, "added"))
            box->context = line;
    }
    /* Split nodes share a name, and the rest of the id is all that tells them apart. */
    cg_span rest = node->id;
    if (rest.length > box->function.name.length && rest.data[box->function.name.length] == '@')
        box->function.variant = cg_hash_bytes(cg_span_from(rest, box->function.name.length));
    else
        box->context = (cg_span){0};
    return true;
}

/* ---- pprof: a shortened name, then "S (p%)", "0 of T (q%)", or the first and "of T (q%)" */

/* An amount such as 1.5s, in nanoseconds or bytes; 0 if the text is not an amount. */
static double pprof_amount(cg_span text)
{
    static const struct {
        const char *unit;
        double size;
    } units[] = {{"ns", 1},      {"us", 1e3},    {"ms", 1e6},    {"mins", 6e10},
                 {"hrs", 36e11}, {"s", 1e9},     {"kB", 0x1p10}, {"MB", 0x1p20},
                 {"GB", 0x1p30}, {"TB", 0x1p40}, {"B", 1},       {"", 1}};
    size_t i = 0;
    while (!cg_span_take_suffix(&text, units[i].unit))
        i++;
    cg_decimal number;
    if (!cg_decimal_parse(text, &number) || number.negative)
        return 0;
    return ((double)number.whole + number.billionths / 1e9) * units[i].size;
}

/* The legend says "Showing nodes accounting for 300ms, 30.93% of 970ms total". */
static double pprof_total(const cg_dot_graph *graph)
{
    cg_span before, total;
    if (!cg_span_cut_last(graph->nodes.items[0].label, "% of ", &before, &total))
        return 0;
    return pprof_amount(cg_span_take_word(&total));
}

static bool describe_pprof(cg_dot_dialect *dialect, const cg_dot_node *node, cg_span lines,
                           cg_dot_box *box)
{
    cg_span amount, percent;
    cg_dot_plain_text(node->tooltip, &dialect->name);
    box->function.name = cg_span_trim(cg_buffer_span(&dialect->name));
    cg_frame_cut_parentheses(box->function.name, &box->function.name, &amount);
    box->figures.self.known = box->figures.stack.known = true;
    while (lines.length) {
        if (!cg_frame_cut_parentheses(cg_span_take_line(&lines), &amount, &percent) ||
            !share_of(percent).known)
            continue;
        box->figures.stack = share_of(percent);
        if (!cg_span_find(amount, "of "))
            box->figures.self = box->figures.stack;
    }
    return is_numbered(node->id, "N");
}

static cg_dot_share pprof_edge_share(const cg_dot_dialect *dialect, cg_span label)
{
    double percent = 100 * pprof_amount(cg_span_take_word(&label)) / dialect->pprof_total;
    cg_dot_share share = {0};
    share.known =
        dialect->pprof_total > 0 &&
        cg_decimal_parse(cg_span_of(cg_amount_fixed(CG_MIN(percent, 100), 2).text), &share.percent);
    return share;
}

/* ---- gprof2dot: perhaps a module, a name, then "N%", "(N%)" and "N×" */

static bool take_gprof2dot_figure(cg_span line, cg_dot_figures *figures)
{
    cg_dot_share share = share_of(line);
    if (share.known && cg_span_starts(line, "("))
        figures->self = share;
    else if (share.known)
        figures->stack = share;
    else if (cg_span_take_suffix(&line, TIMES) && cg_span_to_u64(line, &figures->calls))
        figures->has_calls = true;
    else
        return false;
    return true;
}

/* gprof2dot names a function from pstats "module:line:name". */
static void split_python_name(cg_function *function)
{
    cg_span module, rest, number, name;
    uint64_t line;
    if (!cg_span_cut(function->name, ":", &module, &rest) ||
        !cg_span_cut(rest, ":", &number, &name) || !cg_span_to_u64(number, &line) ||
        line > UINT32_MAX || !name.length)
        return;
    *function = (cg_function){name, module, .line = (uint32_t)line, .variant = line};
}

static bool describe_gprof2dot(const cg_dot_dialect *dialect, cg_span lines, cg_dot_box *box)
{
    cg_function function = {.name = cg_span_take_line(&lines)};
    cg_dot_figures figures = {0};
    bool has_figures = false;
    while (lines.length) {
        cg_span line = cg_span_take_line(&lines);
        has_figures |= take_gprof2dot_figure(line, &figures);
        if (!has_figures)
            function = (cg_function){.name = line, .module = function.name};
    }
    if (!figures.self.known && !figures.stack.known)
        return false;
    if (!dialect->raw_names)
        split_python_name(&function);
    box->function = function;
    box->figures = figures;
    return true;
}

/* ---- Static call graphs */

static bool describe_llvm(const cg_dot_dialect *dialect, const cg_dot_node *node, cg_span lines,
                          cg_dot_box *box)
{
    cg_span name = box->function.name = cg_span_take_line(&lines);
    /* Most intrinsics, such as those that mark a variable's lifetime, are not real calls. */
    box->function.library = cg_span_starts(name, "llvm.");
    return node->label.length && !cg_span_starts(name, "external ") &&
           (dialect->raw_names || !box->function.library);
}

/* A declaration and "file:line", or "name()" for a function that is defined elsewhere. */
static void describe_cflow(const cg_dot_node *node, cg_span lines, cg_dot_box *box)
{
    box->function.name = node->id;
    while (lines.length)
        take_position(cg_span_take_line(&lines), ":", &box->function);
}

/* Doxygen numbers its nodes, and breaks long names into lines. */
static cg_span name_other(cg_dot_dialect *dialect, const cg_dot_node *node, cg_span lines)
{
    if (!is_numbered(node->id, "Node") || cg_span_find(node->label, "\\n"))
        return cg_span_take_line(&lines);
    cg_buffer_truncate(&dialect->name, 0);
    while (lines.length)
        cg_buffer_add(&dialect->name, cg_span_take_line(&lines));
    return cg_buffer_span(&dialect->name);
}

/* ---- Choosing the dialect */

static cg_dot_writer_kind writer_of(const cg_dot_graph *graph)
{
    if (cg_span_is(graph->name, "cflow"))
        return CG_DOT_CFLOW;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const cg_dot_node *node = &graph->nodes.items[i];
        if (cg_span_starts(node->id, "Node0x") && cg_span_starts(graph->name, "Call graph"))
            return CG_DOT_LLVM;
        if (is_numbered(node->id, "N") && cg_span_ends(node->tooltip, ")") &&
            cg_span_ends(node->label, "%)"))
            return CG_DOT_PPROF;
    }
    return cg_span_is(graph->name, "profile") ? CG_DOT_OURS : CG_DOT_OTHER;
}

cg_dot_dialect cg_dot_dialect_of(const cg_dot_graph *graph, bool raw_names)
{
    cg_dot_writer_kind writer = writer_of(graph);
    return (cg_dot_dialect){writer, raw_names,
                            .pprof_total = writer == CG_DOT_PPROF ? pprof_total(graph) : 0};
}

void cg_dot_dialect_free(cg_dot_dialect *dialect)
{
    cg_buffer_free(&dialect->text);
    cg_buffer_free(&dialect->name);
}

bool cg_dot_describe_node(cg_dot_dialect *dialect, const cg_dot_node *node, cg_dot_box *box)
{
    cg_dot_node_text(node, &dialect->text);
    cg_span lines = cg_buffer_span(&dialect->text);
    *box = (cg_dot_box){.is_symbol = dialect->writer == CG_DOT_LLVM};
    switch (dialect->writer) {
    case CG_DOT_OURS:
        return describe_ours(node, lines, box);
    case CG_DOT_PPROF:
        return describe_pprof(dialect, node, lines, box);
    case CG_DOT_LLVM:
        return describe_llvm(dialect, node, lines, box);
    case CG_DOT_CFLOW:
        describe_cflow(node, lines, box);
        return true;
    default:
        if (!describe_gprof2dot(dialect, lines, box))
            box->function.name = name_other(dialect, node, lines);
        box->is_symbol = cg_span_starts(box->function.name, "_");
        return true;
    }
}

cg_dot_arrow cg_dot_describe_edge(cg_dot_dialect *dialect, const cg_dot_edge *edge)
{
    cg_dot_arrow arrow = {0};
    cg_dot_plain_text(edge->label, &dialect->text);
    cg_span lines = cg_buffer_span(&dialect->text);
    if (dialect->writer == CG_DOT_OURS) {
        arrow.figures.stack = share_of(edge->xlabel);
        arrow.is_elided = cg_span_is(edge->style, "dashed");
        arrow.kind = cg_span_is(edge->class, "inline")     ? CG_EDGE_INLINE
                     : cg_span_is(edge->class, "contains") ? CG_EDGE_CONTAINS
                                                           : CG_EDGE_CALL;
    } else if (dialect->writer == CG_DOT_PPROF) {
        arrow.figures.stack = pprof_edge_share(dialect, lines);
        arrow.is_elided = cg_span_is(edge->style, "dotted");
        arrow.kind = cg_span_find(lines, "(inline)") ? CG_EDGE_INLINE : CG_EDGE_CALL;
    } else if (dialect->writer == CG_DOT_OTHER) {
        while (lines.length)
            take_gprof2dot_figure(cg_span_take_line(&lines), &arrow.figures);
    }
    return arrow;
}
