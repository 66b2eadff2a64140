#include "cg/thin.h"

#include <math.h>

#include "cg/closure.h"

enum { MOST_THINNED_NODES = 4096 };
static const double LEAST_EXTRA_SHARE = 0.02;

static bool strength_is_cost(const cg_graph *graph)
{
    return graph->profile->family == CG_FAMILY_STATIC && graph->has_stack && graph->total;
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

typedef struct {
    const cg_view *view;
    bool by_cost;
} judge;

static double cost_gap(const cg_graph *graph, const cg_edge *edge)
{
    return fabs(cg_graph_heat(graph, &graph->nodes.items[edge->from]) -
                cg_graph_heat(graph, &graph->nodes.items[edge->to]));
}

static int heaviest_first(const void *context, cg_id a, cg_id b)
{
    const judge *j = context;
    const cg_graph *graph = j->view->graph;
    const cg_edge *x = &j->view->edges.items[a], *y = &j->view->edges.items[b];
    int by_directness = CG_COMPARE(y->direct, x->direct);
    if (!j->by_cost)
        return by_directness;
    int order = CG_COMPARE(cg_edge_share(graph, y), cg_edge_share(graph, x));
    order = order ? order : CG_COMPARE(y->strength, x->strength);
    order = order ? order : by_directness;
    return order ? order : CG_COMPARE(cost_gap(graph, x), cost_gap(graph, y));
}

/* A binary heap of ids, smallest first. */
static void heap_push(cg_id_list *heap, cg_id id)
{
    CG_PUSH(*heap, id);
    size_t at = heap->count - 1;
    for (; at && heap->items[(at - 1) / 2] > id; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = id;
}

static cg_id heap_pop(cg_id_list *heap)
{
    cg_id first = heap->items[0], last = heap->items[--heap->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += child + 1 < heap->count && heap->items[child + 1] < heap->items[child];
        if (heap->items[child] >= last)
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = last;
    return first;
}

/* Prim's algorithm on a directed graph. A rank is a place in `sorted`. */
typedef struct {
    const cg_view *view;
    cg_id_list sorted, frontier;
    cg_id *first_out, *next_out; /* lists of ranks: by node, by rank */
    bool *reached, *in_forest;   /* by node, by rank */
    cg_edge_order order;
} grower;

static void reach(grower *g, cg_id node)
{
    g->reached[node] = true;
    CG_PUSH(g->order.nodes, node);
    for (cg_id rank = g->first_out[node]; rank != CG_NONE; rank = g->next_out[rank])
        heap_push(&g->frontier, rank);
}

static void grow(grower *g)
{
    while (g->frontier.count) {
        cg_id rank = heap_pop(&g->frontier), edge = g->sorted.items[rank];
        cg_id head = g->view->position[g->view->edges.items[edge].to];
        if (g->reached[head])
            continue;
        g->in_forest[rank] = true;
        CG_PUSH(g->order.edges, edge);
        reach(g, head);
    }
}

static int hottest_first(const void *context, cg_id a, cg_id b)
{
    const cg_view *view = context;
    return CG_COMPARE(cg_graph_heat(view->graph, cg_view_node(view, b)),
                      cg_graph_heat(view->graph, cg_view_node(view, a)));
}

/* Starts from the nodes that nothing calls, and from those whose callers bring less than half of
 * their cost, such as an entry that is also called back. Then from cycles that nothing enters. */
static void grow_from_entries(grower *g, bool by_cost)
{
    const cg_view *view = g->view;
    size_t count = view->nodes.count;
    bool *called = CG_NEW(bool, count);
    double *brought = CG_NEW(double, count);
    for (size_t rank = 0; rank < g->sorted.count; rank++) {
        const cg_edge *edge = &view->edges.items[g->sorted.items[rank]];
        called[view->position[edge->to]] = true;
        brought[view->position[edge->to]] +=
            by_cost && edge->weight.known ? 100 * cg_edge_share(view->graph, edge) : INFINITY;
    }
    cg_id *nodes = cg_ids_new(count);
    for (cg_id node = 0; node < count; node++)
        nodes[node] = node;
    if (by_cost)
        cg_ids_sort(nodes, count, hottest_first, view);
    for (size_t i = 0; i < count; i++) {
        double heat = cg_graph_heat(view->graph, cg_view_node(view, nodes[i]));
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

cg_edge_order cg_edge_order_of(const cg_view *view, bool by_cost)
{
    grower g = {.view = view,
                .first_out = cg_ids_new(view->nodes.count),
                .next_out = cg_ids_new(view->edges.count),
                .reached = CG_NEW(bool, view->nodes.count),
                .in_forest = CG_NEW(bool, view->edges.count)};
    for (cg_id edge = 0; edge < view->edges.count; edge++) {
        if (view->edges.items[edge].from != view->edges.items[edge].to)
            CG_PUSH(g.sorted, edge);
    }
    cg_ids_sort(g.sorted.items, g.sorted.count, heaviest_first, &(judge){view, by_cost});
    for (cg_id rank = 0; rank < g.sorted.count; rank++) {
        cg_id tail = view->position[view->edges.items[g.sorted.items[rank]].from];
        g.next_out[rank] = g.first_out[tail];
        g.first_out[tail] = rank;
    }
    grow_from_entries(&g, by_cost);
    g.order.forest_count = g.order.edges.count;
    for (size_t rank = 0; rank < g.sorted.count; rank++) {
        if (!g.in_forest[rank])
            CG_PUSH(g.order.edges, g.sorted.items[rank]);
    }
    free(g.sorted.items);
    free(g.frontier.items);
    free(g.first_out);
    free(g.next_out);
    free(g.reached);
    free(g.in_forest);
    return g.order;
}

void cg_edge_order_free(cg_edge_order *order)
{
    free(order->edges.items);
    free(order->nodes.items);
    *order = (cg_edge_order){0};
}

void cg_edge_order_thin(cg_edge_order *order, const cg_view *view, bool by_cost)
{
    size_t count = view->nodes.count, kept = order->forest_count;
    if (order->edges.count <= kept + count / 4 + 2)
        return;
    /* A compiler's edges only may have been taken, so fewer of them earn their place. */
    size_t most = kept + count / (view->graph->profile->family == CG_FAMILY_STATIC ? 8 : 4) + 2;
    if (count > MOST_THINNED_NODES) {
        order->edges.count = kept;
        return;
    }
    cg_closure *paths = cg_closure_new(count);
    for (size_t i = 0; i < order->edges.count && kept < most; i++) {
        const cg_edge *edge = &view->edges.items[order->edges.items[i]];
        cg_id tail = view->position[edge->from], head = view->position[edge->to];
        if (i >= order->forest_count) {
            double share = by_cost ? cg_edge_share(view->graph, edge) : -1;
            bool is_guess = edge->direct ? view->graph->profile->family == CG_FAMILY_STATIC
                                         : !edge->weight.exact;
            /* A guess at a path says nothing new if a path is drawn already. */
            bool is_implied = is_guess && cg_closure_leads(paths, tail, head);
            if ((share >= 0 && share < LEAST_EXTRA_SHARE) || is_implied)
                continue;
            order->edges.items[kept++] = order->edges.items[i];
        }
        cg_closure_add(paths, tail, head);
    }
    order->edges.count = kept;
    cg_closure_free(paths);
}
