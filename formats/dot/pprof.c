/* The DOT of Go's pprof, and of the older Perl script that lives on in gperftools and as jemalloc's
 * jeprof. In both, the first node is a legend, and a function's label is its name in several lines,
 * then "SELF (p%)", "0 of STACK (q%)", or the first and "of STACK (q%)". */
#include "formats/dot/label.h"
#include "formats/names/frame.h"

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

/* False if the line is not one of figures. */
static bool take_figures(cg_span line, cg_dot_figures *figures)
{
    cg_span amount, percent;
    if (!cg_frame_cut_parentheses(line, &amount, &percent) || !cg_dot_share_of(percent).known)
        return false;
    figures->stack = cg_dot_share_of(percent);
    /* Go's pprof gives only the amount a sign. */
    figures->stack.number.negative |= cg_span_has(amount, '-');
    if (!cg_span_find(amount, "of "))
        figures->self = figures->stack;
    figures->self.known = true;
    return true;
}

/* An edge's label, and the text after `lead` in the legend, each start with an amount. */
static cg_dot_figure share_of_edge(const cg_dot_graph *graph, const char *lead, cg_span label)
{
    cg_span before, rest, number;
    cg_dot_figure share = {0};
    if (!cg_span_cut_last(graph->nodes.items[0].label, lead, &before, &rest))
        return share;
    number = cg_span_take_word(&rest);
    cg_span_cut(number, "\\", &number, &rest);
    double total = pprof_amount(number), part = pprof_amount(cg_span_take_word(&label));
    share.known =
        total > 0 &&
        cg_decimal_parse(cg_span_of(cg_amount_fixed(100 * CG_MIN(part / total, 1), 2).text),
                         &share.number);
    return share;
}

/* ---- Go's pprof, whose tooltips have the full names */

static bool is_pprof(const cg_dot_graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const cg_dot_node *node = &graph->nodes.items[i];
        if (cg_dot_is_numbered(node->id, "N") && cg_span_ends(node->tooltip, ")") &&
            cg_span_ends(node->label, "%)"))
            return true;
    }
    return false;
}

static bool describe_pprof_node(cg_dot_scratch *scratch, const cg_dot_node *node, cg_span lines,
                                cg_dot_box *box)
{
    cg_span amount;
    cg_dot_plain_text(node->tooltip, &scratch->name);
    box->function.name = cg_span_trim(cg_buffer_span(&scratch->name));
    cg_frame_cut_parentheses(box->function.name, &box->function.name, &amount);
    box->figures.self.known = box->figures.stack.known = true;
    while (lines.length)
        take_figures(cg_span_take_line(&lines), &box->figures);
    return cg_dot_is_numbered(node->id, "N");
}

/* The legend says "Showing nodes accounting for 300ms, 30.93% of 970ms total". */
static bool describe_pprof_edge(cg_dot_scratch *scratch, const cg_dot_edge *edge, cg_span lines,
                                cg_dot_arrow *arrow)
{
    arrow->figures.stack = share_of_edge(scratch->graph, "% of ", lines);
    arrow->is_elided = cg_span_is(edge->style, "dotted");
    arrow->kind = cg_span_find(lines, "(inline)") ? CG_EDGE_INLINE : CG_EDGE_CALL;
    return true;
}

const cg_dot_dialect cg_dot_pprof = {is_pprof, describe_pprof_node, describe_pprof_edge,
                                     .edges_are_possible = false};

/* ---- jeprof, which breaks a name at each "::" and at each space */

#define JEPROF_TOTAL "\\lFocusing on: "

static bool is_jeprof(const cg_dot_graph *graph)
{
    return graph->nodes.count && cg_span_is(graph->nodes.items[0].id, "Legend") &&
           cg_span_find(graph->nodes.items[0].label, JEPROF_TOTAL);
}

/* The names have no arguments or template parameters, so spaces are rare outside operators. */
static void add_part_of_name(cg_buffer *name, cg_span part)
{
    cg_span so_far = cg_buffer_span(name);
    bool follows_space = cg_span_is(so_far, "operator") || cg_span_ends(so_far, "::operator") ||
                         cg_span_ends(so_far, "(anonymous") || cg_span_starts(part, "[") ||
                         cg_span_ends(so_far, "[clone");
    if (name->length)
        cg_buffer_add_text(name, follows_space ? " " : "::");
    cg_buffer_add(name, part);
}

static bool describe_jeprof_node(cg_dot_scratch *scratch, const cg_dot_node *node, cg_span lines,
                                 cg_dot_box *box)
{
    cg_buffer_truncate(&scratch->name, 0);
    while (lines.length) {
        cg_span line = cg_span_take_line(&lines);
        if (!take_figures(line, &box->figures) && !cg_span_is(line, "(inline)") &&
            !(scratch->name.length && cg_dot_take_position(line, ":", &box->function)))
            add_part_of_name(&scratch->name, line);
    }
    box->function.name = cg_buffer_span(&scratch->name);
    return cg_dot_is_numbered(node->id, "N");
}

static bool describe_jeprof_edge(cg_dot_scratch *scratch, const cg_dot_edge *edge, cg_span lines,
                                 cg_dot_arrow *arrow)
{
    arrow->figures.stack = share_of_edge(scratch->graph, JEPROF_TOTAL, lines);
    arrow->kind = cg_span_ends(edge->style, "dashed") ? CG_EDGE_INLINE : CG_EDGE_CALL;
    return true;
}

const cg_dot_dialect cg_dot_jeprof = {is_jeprof, describe_jeprof_node, describe_jeprof_edge,
                                      .edges_are_possible = false};
