#include "cg/view/thin.h"

#include <math.h>

#include "cg/base/heap.h"
#include "cg/view/closure.h"
#include "cg/view/gc.h"

enum { MOST_THINNED_NODES = 4096, MOST_ADOPTING_NODES = 512 };
static const double LEAST_EXTRA_SHARE = 0.02;
static const double COLD_PERCENT = 0.5;
static const double EXPLAINING_SHARE = 0.9; /* of a callee's cost */

static bool strength_is_cost(const cg_graph *graph)
{
    return graph->profile->traits.edges_are_possible && graph->has_stack && graph->total;
}

double cg_edge_share(const cg_graph *graph, const cg_edge *edge)
{
    if (!edge->weight.known && !strength_is_cost(graph))
        return -1;
    double percent =
        cg_percent(edge->weight.known ? edge->weight.value : edge->strength, graph->total);
    if (graph->comparison)
        percent = fmax(percent, cg_percent(edge->base_weight.value, graph->comparison->base_total));
    return fmin(percent / 100, 1);
}

bool cg_edge_is_unseen(const cg_graph *graph, const cg_edge *edge)
{
    return strength_is_cost(graph) && !edge->strength;
}

/* Prim's algorithm on a directed graph. A rank is a place in `sorted`. */
typedef struct {
    const cg_view *view;
    bool by_cost;
    cg_id_list sorted;
    cg_heap frontier;            /* of ranks, the smallest first */
    cg_id *first_out, *next_out; /* lists of ranks: by node, by rank */
    cg_id *rank_in;              /* by node: of the edge from its parent, or CG_NONE */
    bool *reached;               /* by node */
    cg_edge_order order;
} grower;

static double cost_gap(const cg_graph *graph, const cg_edge *edge)
{
    return fabs(cg_node_burden(graph, &graph->nodes.items[edge->from]) -
                cg_node_burden(graph, &graph->nodes.items[edge->to]));
}

/* A caller that costs much less than its callee cannot account for it. */
static bool can_explain(const cg_graph *graph, const cg_edge *edge)
{
    return cg_node_burden(graph, &graph->nodes.items[edge->from]) >=
           EXPLAINING_SHARE * cg_node_burden(graph, &graph->nodes.items[edge->to]);
}

static int heaviest_first(const void *context, cg_id a, cg_id b)
{
    const grower *g = context;
    const cg_graph *graph = g->view->graph;
    const cg_edge *x = &g->view->edges.items[a], *y = &g->view->edges.items[b];
    int by_directness = CG_COMPARE(y->direct, x->direct);
    if (!g->by_cost)
        return by_directness;
    int order = CG_COMPARE(cg_edge_share(graph, y), cg_edge_share(graph, x));
    order = order ? order : CG_COMPARE(y->strength, x->strength);
    order = order ? order : CG_COMPARE(can_explain(graph, y), can_explain(graph, x));
    order = order ? order : by_directness;
    return order ? order : CG_COMPARE(cost_gap(graph, x), cost_gap(graph, y));
}

static const cg_edge *edge_ranked(const grower *g, cg_id rank)
{
    return &g->view->edges.items[g->sorted.items[rank]];
}

static void reach(grower *g, cg_id node)
{
    g->reached[node] = true;
    CG_PUSH(g->order.nodes, node);
    for (cg_id rank = g->first_out[node]; rank != CG_NONE; rank = g->next_out[rank])
        cg_heap_push(&g->frontier, rank, CG_NONE - rank);
}

static void grow(grower *g)
{
    while (g->frontier.count) {
        cg_id rank = cg_heap_pop(&g->frontier);
        cg_id head = g->view->position[edge_ranked(g, rank)->to];
        if (g->reached[head])
            continue;
        g->rank_in[head] = rank;
        reach(g, head);
    }
}

static int largest_first(const void *values, cg_id a, cg_id b)
{
    return CG_COMPARE(((const double *)values)[b], ((const double *)values)[a]);
}

/* By position, the cost that starts at a node: its stack cost; without those, its self cost and
 * what more it sends than it is brought. The caller frees the array. */
static double *entry_claims(const cg_view *view)
{
    double *claims = CG_NEW(double, view->nodes.count);
    for (size_t i = 0; i < view->nodes.count; i++)
        claims[i] = cg_node_burden(view->graph, cg_view_node(view, i));
    for (size_t i = 0; !view->graph->has_stack && i < view->edges.count; i++) {
        const cg_edge *edge = &view->edges.items[i];
        double percent = edge->direct ? cg_percent(edge->weight.value, view->graph->total) : 0;
        claims[view->position[edge->from]] += percent;
        claims[view->position[edge->to]] -= percent;
    }
    return claims;
}

/* Starts from the nodes that nothing calls, and from those whose callers bring less than half of
 * their cost, such as an entry that is also called back. Then from cycles that nothing enters. */
static void grow_from_entries(grower *g)
{
    const cg_view *view = g->view;
    size_t count = view->nodes.count;
    bool *called = CG_NEW(bool, count);
    double *brought = CG_NEW(double, count);
    for (cg_id rank = 0; rank < g->sorted.count; rank++) {
        const cg_edge *edge = edge_ranked(g, rank);
        called[view->position[edge->to]] = true;
        brought[view->position[edge->to]] +=
            g->by_cost && edge->weight.known ? 100 * cg_edge_share(view->graph, edge) : INFINITY;
    }
    double *claims = g->by_cost ? entry_claims(view) : CG_NEW(double, count);
    cg_id *nodes = cg_ids_in_order(count, largest_first, claims);
    free(claims);
    for (size_t i = 0; i < count; i++) {
        double heat = cg_node_burden(view->graph, cg_view_node(view, nodes[i]));
        if (!called[nodes[i]] || (i == 0 && brought[nodes[i]] < heat / 2))
            reach(g, nodes[i]);
    }
    grow(g);
    for (size_t i = 0; i < count; i++) {
        if (!g->reached[nodes[i]])
            reach(g, nodes[i]);
        grow(g);
    }
    free(called);
    free(brought);
    free(nodes);
}

static bool is_below(const grower *g, cg_id node, cg_id ancestor)
{
    while (node != ancestor && g->rank_in[node] != CG_NONE)
        node = g->view->position[edge_ranked(g, g->rank_in[node])->from];
    return node == ancestor;
}

/* Growth can reach a node before its heaviest caller, if the way to that one has a light edge; and
 * it can start below a cycle that nothing enters. */
static void adopt_by_heaviest(grower *g)
{
    for (cg_id rank = 0; rank < g->sorted.count; rank++) {
        const cg_edge *edge = edge_ranked(g, rank);
        cg_id head = g->view->position[edge->to];
        if (rank < g->rank_in[head] && !is_below(g, g->view->position[edge->from], head))
            g->rank_in[head] = rank;
    }
}

static void list_edges(grower *g)
{
    for (size_t i = 0; i < g->order.nodes.count; i++) {
        cg_id rank = g->rank_in[g->order.nodes.items[i]];
        if (rank != CG_NONE)
            CG_PUSH(g->order.edges, g->sorted.items[rank]);
    }
    g->order.forest_count = g->order.edges.count;
    for (cg_id rank = 0; rank < g->sorted.count; rank++) {
        if (g->rank_in[g->view->position[edge_ranked(g, rank)->to]] != rank)
            CG_PUSH(g->order.edges, g->sorted.items[rank]);
    }
}

static bool is_drawable(const cg_view *view, const cg_edge *edge)
{
    for (size_t i = 0; i < view->muted.count; i++) {
        if (view->muted.items[i] == cg_pair(edge->from, edge->to))
            return false;
    }
    return edge->from != edge->to;
}

cg_edge_order cg_edge_order_of(const cg_view *view, bool by_cost)
{
    grower g = {.view = view,
                .by_cost = by_cost,
                .first_out = cg_ids_new(view->nodes.count),
                .next_out = cg_ids_new(view->edges.count),
                .reached = CG_NEW(bool, view->nodes.count),
                .rank_in = cg_ids_new(view->nodes.count)};
    for (cg_id edge = 0; edge < view->edges.count; edge++) {
        if (is_drawable(view, &view->edges.items[edge]))
            CG_PUSH(g.sorted, edge);
    }
    cg_ids_sort(g.sorted.items, g.sorted.count, heaviest_first, &g);
    for (cg_id rank = 0; rank < g.sorted.count; rank++) {
        cg_id tail = view->position[edge_ranked(&g, rank)->from];
        g.next_out[rank] = g.first_out[tail];
        g.first_out[tail] = rank;
    }
    grow_from_entries(&g);
    if (view->nodes.count <= MOST_ADOPTING_NODES)
        adopt_by_heaviest(&g);
    list_edges(&g);
    void *arrays[] = {g.sorted.items, g.frontier.items, g.first_out,
                      g.next_out,     g.reached,        g.rank_in};
    cg_free_all(arrays, CG_COUNT(arrays));
    return g.order;
}

void cg_edge_order_free(cg_edge_order *order)
{
    free(order->edges.items);
    free(order->nodes.items);
    *order = (cg_edge_order){0};
}

/* A guess at a path says nothing new if a path is drawn already. A call that the compiler saw does,
 * while the edges drawn, which bring `brought` of the total, leave much of the callee's cost open.
 */
static bool is_mere_guess(const cg_graph *graph, const cg_edge *edge, double brought)
{
    if (!edge->direct)
        return !edge->weight.exact;
    double cost = cg_node_burden(graph, &graph->nodes.items[edge->to]) / 100;
    return graph->profile->traits.edges_are_possible && (brought < 0 || brought >= cost / 2);
}

/* A compiler's edge has only a bound on its cost. If the callee sets that bound, and is accounted
 * for already, nothing speaks for this caller. */
static bool is_unfounded(const cg_graph *graph, const cg_edge *edge, double brought)
{
    double most = EXPLAINING_SHARE * cg_node_burden(graph, &graph->nodes.items[edge->to]) / 100;
    return strength_is_cost(graph) && brought >= most && cg_edge_share(graph, edge) >= most;
}

/* What is drawn so far; by position. */
typedef struct {
    const cg_view *view;
    bool by_cost;
    cg_closure *paths;
    double *brought;
    bool *is_called, *calls;
} drawing;

static double share_in(const drawing *d, const cg_edge *edge)
{
    return d->by_cost ? cg_edge_share(d->view->graph, edge) : -1;
}

static bool is_telling(const drawing *d, const cg_edge *edge)
{
    cg_id tail = d->view->position[edge->from], head = d->view->position[edge->to];
    double share = share_in(d, edge), brought = d->brought[head];
    if (share >= 0 && share < LEAST_EXTRA_SHARE)
        return false;
    if (is_mere_guess(d->view->graph, edge, brought) && cg_closure_leads(d->paths, tail, head))
        return false;
    return !d->calls[tail] || !is_unfounded(d->view->graph, edge, brought) ||
           cg_closure_leads(d->paths, head, tail);
}

/* A caller that is left alone would seem to call nothing. So would one that has no figure to show
 * for its callees, and next to no cost of its own. */
static bool needs_callee(const drawing *d, cg_id node)
{
    const cg_graph *graph = d->view->graph;
    cg_id tail = d->view->position[node];
    bool is_cold = d->by_cost && !graph->has_stack &&
                   cg_graph_heat(graph, &graph->nodes.items[node]) < COLD_PERCENT;
    return !d->calls[tail] && (!d->is_called[tail] || is_cold);
}

static void draw(drawing *d, const cg_edge *edge)
{
    cg_id tail = d->view->position[edge->from], head = d->view->position[edge->to];
    cg_closure_add(d->paths, tail, head);
    d->brought[head] += share_in(d, edge);
    d->calls[tail] = d->is_called[head] = true;
}

void cg_edge_order_thin(cg_edge_order *order, const cg_view *view, bool by_cost)
{
    size_t count = view->nodes.count, kept = order->forest_count;
    if (!view->omitted_nodes && order->edges.count <= kept + count / 4 + 2)
        return;
    /* A compiler's edges only may have been taken, so fewer of them earn their place. */
    size_t most = kept + count / (view->graph->profile->traits.edges_are_possible ? 8 : 4) + 2;
    if (count > MOST_THINNED_NODES) {
        order->edges.count = kept;
        return;
    }
    drawing d = {view,
                 by_cost,
                 cg_closure_new(count),
                 CG_NEW(double, count),
                 CG_NEW(bool, count),
                 CG_NEW(bool, count)};
    for (size_t i = 0; i < order->edges.count; i++) {
        const cg_edge *edge = &view->edges.items[order->edges.items[i]];
        if (i >= order->forest_count) {
            bool attaches =
                needs_callee(&d, edge->from) && !(by_cost && cg_edge_is_unseen(view->graph, edge));
            if (!attaches && !edge->side && !(kept < most && is_telling(&d, edge)))
                continue;
            order->edges.items[kept++] = order->edges.items[i];
        }
        draw(&d, edge);
    }
    order->edges.count = kept;
    cg_closure_free(d.paths);
    free(d.brought);
    free(d.is_called);
    free(d.calls);
}
