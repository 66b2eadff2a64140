/* Our own DOT. A label has a name, perhaps "file: line" and a context, and figures such as
 * "5.2% · self 4.1%". With -absolute the label's costs are rounded, and attributes have them in
 * full. */
#include "formats/dot/label.h"

#define MIDDLE_DOT "\xc2\xb7"

static bool is_ours(const cg_dot_graph *graph)
{
    return cg_span_is(graph->name, "profile");
}

static cg_dot_figure cost_of(cg_span attribute)
{
    cg_dot_figure cost = {.is_estimate = cg_span_take(&attribute, "~")};
    cost.known = cg_decimal_parse(attribute, &cost.number);
    return cost;
}

static bool take_shares(cg_span line, cg_dot_figures *figures)
{
    cg_span stack = {0}, self = line;
    if (!cg_span_cut(line, " " MIDDLE_DOT " self ", &stack, &self) && !cg_span_take(&self, "self "))
        return false;
    figures->stack = cg_dot_share_of(cg_span_take_word(&stack));
    figures->self = cg_dot_share_of(cg_span_take_word(&self));
    return true;
}

static bool describe_node(cg_dot_scratch *scratch, const cg_dot_node *node, cg_span lines,
                          cg_dot_box *box)
{
    box->function.name = cg_span_take_line(&lines);
    while (lines.length) {
        cg_span line = cg_span_take_line(&lines);
        if (cg_span_is(line, "removed"))
            return false; /* of a comparison, we read only the new side */
        if (!take_shares(line, &box->figures) &&
            !cg_dot_take_position(line, ": ", &box->function) && !cg_span_starts(line, "stack ") &&
            !cg_span_is(line, "added") && !cg_span_starts(line, "renamed from "))
            box->context = line;
    }
    if (scratch->graph->total.length)
        box->figures = (cg_dot_figures){
            .self = cost_of(node->self), .stack = cost_of(node->stack), .gc = cost_of(node->gc)};
    /* Split nodes share a name, and the rest of the id is all that tells them apart. */
    cg_span rest = node->id;
    if (rest.length > box->function.name.length && rest.data[box->function.name.length] == '@')
        box->function.variant = cg_hash_bytes(cg_span_from(rest, box->function.name.length));
    else
        box->context = (cg_span){0};
    return true;
}

static bool describe_edge(cg_dot_scratch *scratch, const cg_dot_edge *edge, cg_span lines,
                          cg_dot_arrow *arrow)
{
    (void)lines;
    arrow->figures.stack =
        scratch->graph->total.length ? cost_of(edge->cost) : cg_dot_share_of(edge->xlabel);
    arrow->is_elided = cg_span_is(edge->style, "dashed");
    arrow->kind = cg_span_is(edge->class, "inline")     ? CG_EDGE_INLINE
                  : cg_span_is(edge->class, "contains") ? CG_EDGE_CONTAINS
                                                        : CG_EDGE_CALL;
    return true;
}

const cg_dot_dialect cg_dot_ours = {is_ours, describe_node, describe_edge,
                                    .edges_are_possible = false};
