#include "cg/compare/causes.h"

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
    double of_head = size_of_change(graph, edge->to);
    bool is_exact = edge->weight.exact && edge->base_weight.exact;
    return fmax(is_exact ? fmin(edge->change_percent, of_head) : of_head, 0);
}

static int compare_causes(const void *context, cg_id a, cg_id b)
{
    const ranking *rank = context;
    const cg_node *nodes = rank->graph->nodes.items;
    int order = CG_COMPARE(rank->unexplained[b], rank->unexplained[a]);
    /* Of a chain of callers, the deeper has the smaller stack cost. */
    return order ? order : CG_COMPARE(nodes[a].stack.value, nodes[b].stack.value);
}

bool *cg_causes_find_suspects(const cg_graph *graph, const bool *selected)
{
    size_t copies = graph->profile->copies.count;
    bool *below_user = CG_NEW(bool, copies), *suspects = CG_NEW(bool, graph->nodes.count);
    for (size_t copy = 0; copy < copies; copy++) {
        cg_id node = graph->node_of[copy];
        below_user[copy] = selected[node] && !graph->nodes.items[node].library;
    }
    cg_links links = cg_links_of_copies(graph->profile, CG_TO_CALLEES);
    cg_links_spread(&links, below_user, UINT64_MAX);
    cg_links_free(&links);
    memcpy(suspects, selected, graph->nodes.count * sizeof *suspects);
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

void cg_causes_rank(const cg_graph *graph, const bool *suspects, const cg_edge *edges,
                    size_t edge_count, cg_id_list *nodes)
{
    double *explained = CG_NEW(double, graph->nodes.count);
    for (size_t i = 0; graph->has_stack && i < edge_count; i++) {
        if (edges[i].from != edges[i].to)
            explained[edges[i].from] += explained_along(graph, &edges[i]);
    }
    ranking rank = {graph, CG_NEW(double, graph->nodes.count)};
    for (cg_id node = 0; node < graph->nodes.count; node++)
        rank.unexplained[node] = suspects[node] ? own_part(graph, node, explained[node]) : 0;
    cg_ids_sort(nodes->items, nodes->count, compare_causes, &rank);
    free(rank.unexplained);
    free(explained);
}
