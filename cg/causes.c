/* Which of the nodes that grew is the cause. A growth shows in the function where it arose and in
 * all its callers; what marks the cause is that nothing below it accounts for the growth. */
#include "cg/compare.h"

#include <math.h>

typedef struct {
    const cg_graph *graph;
    double *unexplained; /* by node, in percent of the base total */
} ranking;

static double size_of_change(const cg_graph *graph, cg_id node)
{
    const cg_change *change = &graph->comparison->changes[node];
    return graph->has_stack ? change->stack_percent : change->self_percent;
}

/* How much of the tail's growth the head accounts for. */
static double explained_along(const cg_graph *graph, const cg_edge *edge)
{
    const cg_comparison *comparison = graph->comparison;
    double of_head = size_of_change(graph, edge->to);
    if (!edge->weight.exact || !edge->base_weight.exact)
        return fmax(of_head, 0);
    long double change = cg_amount_value(edge->weight.value, graph->scale) -
                         cg_amount_value(edge->base_weight.value, comparison->scale);
    double along =
        (double)(100 * change / cg_amount_value(comparison->base_total, comparison->scale));
    return fmax(fmin(along, of_head), 0);
}

static int compare_causes(const void *context, cg_id a, cg_id b)
{
    const ranking *rank = context;
    const cg_node *nodes = rank->graph->nodes.items;
    int order = CG_COMPARE(rank->unexplained[b], rank->unexplained[a]);
    /* Of a chain of callers, the deeper has the smaller stack cost. */
    return order ? order : CG_COMPARE(nodes[a].stack.value, nodes[b].stack.value);
}

cg_id *cg_compare_rank_causes(const cg_view *view, cg_error *err)
{
    const cg_graph *graph = view->graph;
    cg_view *linked = cg_view_new(graph, view->kept);
    if (!cg_view_project(linked, err)) {
        cg_view_free(linked);
        return NULL;
    }
    ranking rank = {graph, CG_NEW(double, graph->nodes.count)};
    for (cg_id node = 0; node < graph->nodes.count; node++)
        rank.unexplained[node] = size_of_change(graph, node);
    for (size_t i = 0; graph->has_stack && i < linked->edges.count; i++) {
        const cg_edge *edge = &linked->edges.items[i];
        if (edge->from != edge->to)
            rank.unexplained[edge->from] -= explained_along(graph, edge);
    }
    for (cg_id node = 0; node < graph->nodes.count; node++) {
        const cg_change *change = &graph->comparison->changes[node];
        double size = size_of_change(graph, node), *own = &rank.unexplained[node];
        /* On a cycle each member seems to explain the others, but its own growth is its own. */
        *own = size < 0 ? -size : fmax(*own, fmin(change->self_percent, size));
        /* What is left of a caller's growth, when most of it is explained, is mostly noise. */
        *own = *own < fabs(size) / 3 && !change->significant_self ? 0 : *own;
    }
    cg_id *nodes = CG_NEW(cg_id, view->nodes.count);
    memcpy(nodes, view->nodes.items, view->nodes.count * sizeof *nodes);
    cg_ids_sort(nodes, view->nodes.count, compare_causes, &rank);
    free(rank.unexplained);
    cg_view_free(linked);
    return nodes;
}
