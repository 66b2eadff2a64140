/* Which of the nodes that grew is the cause. A growth shows in the function where it arose and in
 * all its callers; what marks the cause is that nothing below it accounts for the growth. */
#include "cg/compare/compare.h"

#include <math.h>

#include "cg/profile/links.h"

typedef struct {
    const cg_graph *graph;
    double *unexplained; /* by node, in percent of the base total */
} ranking;

static double size_of_change(const cg_graph *graph, cg_id node)
{
    const cg_change *change = &graph->comparison->changes[node];
    return cg_graph_change_goes_by_self(graph, node) ? change->self_percent : change->stack_percent;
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

/* By node: whether it is in the view and may take the blame. Library code that the user's own code
 * in the view calls may not, since the user can only change the caller. */
static bool *find_suspects(const cg_view *view)
{
    const cg_graph *graph = view->graph;
    size_t copies = graph->profile->copies.count;
    bool *below_user = CG_NEW(bool, copies), *suspects = CG_NEW(bool, graph->nodes.count);
    for (size_t copy = 0; copy < copies; copy++) {
        cg_id node = graph->node_of[copy];
        below_user[copy] = view->kept[node] && !graph->nodes.items[node].library;
    }
    cg_links links = cg_links_of_copies(graph->profile, CG_TO_CALLEES);
    cg_links_spread(&links, below_user, UINT64_MAX);
    cg_links_free(&links);
    memcpy(suspects, view->kept, graph->nodes.count * sizeof *suspects);
    for (size_t copy = 0; graph->has_stack && copy < copies; copy++) {
        if (below_user[copy] && graph->nodes.items[graph->node_of[copy]].library)
            suspects[graph->node_of[copy]] = false;
    }
    free(below_user);
    return suspects;
}

static double own_part(const cg_graph *graph, cg_id node, double explained)
{
    const cg_change *change = &graph->comparison->changes[node];
    double size = size_of_change(graph, node);
    if (size < 0)
        return -size;
    /* On a cycle each member seems to explain the others, but its own growth is its own. */
    double in_itself = change->significant_self ? fmax(fmin(change->self_percent, size), 0) : 0;
    /* What is left of a caller's growth, when most of it is explained, is mostly noise. */
    return size - explained < size / 3 ? in_itself : fmax(size - explained, in_itself);
}

static double *find_unexplained(const cg_view *suspects)
{
    const cg_graph *graph = suspects->graph;
    double *sums = CG_NEW(double, graph->nodes.count);
    for (size_t i = 0; graph->has_stack && i < suspects->edges.count; i++) {
        const cg_edge *edge = &suspects->edges.items[i];
        if (edge->from != edge->to)
            sums[edge->from] += explained_along(graph, edge);
    }
    for (cg_id node = 0; node < graph->nodes.count; node++)
        sums[node] = suspects->kept[node] ? own_part(graph, node, sums[node]) : 0;
    return sums;
}

cg_id *cg_compare_rank_causes(const cg_view *view, cg_error *err)
{
    bool *kept = find_suspects(view);
    cg_view *suspects = cg_view_new(view->graph, kept);
    cg_id *nodes = NULL;
    if (cg_view_project(suspects, err)) {
        ranking rank = {view->graph, find_unexplained(suspects)};
        nodes = CG_NEW(cg_id, view->nodes.count);
        memcpy(nodes, view->nodes.items, view->nodes.count * sizeof *nodes);
        cg_ids_sort(nodes, view->nodes.count, compare_causes, &rank);
        free(rank.unexplained);
    }
    cg_view_free(suspects);
    free(kept);
    return nodes;
}
