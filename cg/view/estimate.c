#include "cg/view/estimate.h"

#include <math.h>

#include "cg/view/gc.h"
#include "cg/view/thin.h"

enum { MOST_SHARED_DEPTH = 64 };
static const double GRAINS = 4000; /* a smaller part of the whole is not shared out further */

/* A part of one node's self cost, on its way up. */
typedef struct {
    cg_id node;
    cg_id below; /* the piece that it was shared from, or CG_NONE */
    unsigned depth;
    double cost;
} piece;

typedef struct {
    const cg_view *all;
    cg_weighing weighing;
    cg_id *first_in, *next_in; /* lists of edges: by node, by edge */
    cg_id *usual_frame;        /* by node: at the end of its heaviest path from an entry */
    bool *is_on_path;          /* by node */
    double *self;              /* by node */
    double grain;
    CG_ARRAY(piece) pieces;
    cg_stacks_builder builder;
} estimator;

static double *self_costs(const cg_view *all, cg_weighing weighing)
{
    const cg_graph *graph = all->graph;
    double *self =
        weighing == CG_BY_COST_AND_GC ? cg_gc_find_own(all) : CG_NEW(double, all->nodes.count);
    for (cg_id node = 0; node < all->nodes.count; node++) {
        double percent = weighing == CG_BY_CHANGE
                             ? graph->comparison->changes[node].self_percent
                             : cg_percent(graph->nodes.items[node].self.value, graph->total);
        self[node] = cg_stacks_units(self[node] + percent);
    }
    return self;
}

static void list_callers(estimator *e)
{
    for (cg_id i = 0; i < e->all->edges.count; i++) {
        cg_id callee = e->all->edges.items[i].to;
        e->next_in[i] = e->first_in[callee];
        e->first_in[callee] = i;
    }
}

/* Its callers bring little of its cost, as with the function that a thread starts in. */
static bool starts_by_itself(const estimator *e, cg_id node)
{
    double brought = 0;
    for (cg_id i = e->first_in[node]; i != CG_NONE; i = e->next_in[i]) {
        cg_figure weight = e->all->edges.items[i].weight;
        if (!weight.known)
            return false;
        brought += (double)weight.value;
    }
    return brought < (double)e->all->graph->nodes.items[node].stack.value / 2;
}

static void enter_heaviest_paths(estimator *e)
{
    cg_edge_order order = cg_edge_order_of(e->all, true);
    size_t count = e->all->nodes.count;
    cg_id *caller = cg_ids_new(count);
    for (size_t i = 0; i < order.forest_count; i++) {
        const cg_edge *edge = &e->all->edges.items[order.edges.items[i]];
        caller[edge->to] = starts_by_itself(e, edge->to) ? CG_NONE : edge->from;
    }
    cg_id_list path = {0};
    for (cg_id node = 0; node < count; node++) {
        cg_id at = node;
        for (; at != CG_NONE && e->usual_frame[at] == CG_NONE; at = caller[at])
            CG_PUSH(path, at);
        cg_id frame = at == CG_NONE ? 0 : e->usual_frame[at];
        while (path.count) {
            at = path.items[--path.count];
            frame = e->usual_frame[at] = cg_stacks_enter(&e->builder, frame, at, 0);
        }
    }
    cg_edge_order_free(&order);
    free(path.items);
    free(caller);
}

/* A change came along the edges that changed the same way. */
static double pull_of(const estimator *e, const cg_edge *edge, double cost)
{
    if (e->is_on_path[edge->from])
        return 0;
    if (e->weighing == CG_BY_CHANGE && edge->weight.known)
        return fmax(copysign(1, cost) * edge->change_percent, 0);
    return (double)edge->strength;
}

static void mark_path(estimator *e, cg_id top, bool is_on)
{
    for (cg_id at = top; at != CG_NONE; at = e->pieces.items[at].below)
        e->is_on_path[e->pieces.items[at].node] = is_on;
}

/* Returns what is left: what no caller takes, and the shares that are too small to follow. */
static double share_among_callers(estimator *e, cg_id index)
{
    piece whole = e->pieces.items[index];
    const cg_edge *edges = e->all->edges.items;
    double pulls = 0, left = whole.cost;
    mark_path(e, index, true);
    for (cg_id i = e->first_in[whole.node]; i != CG_NONE; i = e->next_in[i])
        pulls += pull_of(e, &edges[i], whole.cost);
    /* No caller gets more than its edge's part of the stack cost. The rest of that came from
     * outside, as an entry's does, or round a cycle. */
    if (e->weighing != CG_BY_CHANGE)
        pulls = fmax(pulls, (double)e->all->graph->nodes.items[whole.node].stack.value);
    for (cg_id i = e->first_in[whole.node]; pulls > 0 && i != CG_NONE; i = e->next_in[i]) {
        double share = trunc(whole.cost * (pull_of(e, &edges[i], whole.cost) / pulls));
        if (fabs(share) <= e->grain)
            continue;
        CG_PUSH(e->pieces, (piece){edges[i].from, index, whole.depth + 1, share});
        left -= share;
    }
    mark_path(e, index, false);
    return left;
}

/* Ends the piece's way up by the heaviest path. */
static void settle(estimator *e, cg_id index, double cost)
{
    const piece *at = &e->pieces.items[index];
    cg_id frame = e->usual_frame[at->node];
    while (at->below != CG_NONE) {
        at = &e->pieces.items[at->below];
        frame = cg_stacks_enter(&e->builder, frame, at->node, 0);
    }
    cg_stacks_enter(&e->builder, frame, at->node, cost);
}

static void share_self_cost(estimator *e, cg_id node)
{
    e->pieces.count = 0;
    CG_PUSH(e->pieces, (piece){node, CG_NONE, 0, e->self[node]});
    for (cg_id i = 0; i < e->pieces.count; i++) {
        double left = e->pieces.items[i].cost;
        if (fabs(left) > e->grain && e->pieces.items[i].depth < MOST_SHARED_DEPTH)
            left = share_among_callers(e, i);
        if (left != 0)
            settle(e, i, left);
    }
}

cg_stacks cg_stacks_of(const cg_graph *graph, cg_weighing weighing)
{
    if (graph->tree)
        return cg_stacks_of_tree(graph, weighing);
    size_t count = graph->nodes.count;
    cg_view *all = cg_view_new(graph, NULL);
    cg_error ignored; /* past the limit on edges, every node is a stack by itself */
    cg_view_project(all, &ignored);
    estimator e = {.all = all,
                   .self = self_costs(all, weighing),
                   .weighing = weighing,
                   .first_in = cg_ids_new(count),
                   .next_in = cg_ids_new(all->edges.count),
                   .usual_frame = cg_ids_new(count),
                   .is_on_path = CG_NEW(bool, count)};
    for (cg_id node = 0; node < count; node++)
        e.grain += fabs(e.self[node]) / GRAINS;
    list_callers(&e);
    enter_heaviest_paths(&e);
    for (cg_id node = 0; node < count; node++)
        share_self_cost(&e, node);
    void *arrays[] = {e.self, e.first_in, e.next_in, e.usual_frame, e.is_on_path, e.pieces.items};
    cg_free_all(arrays, CG_COUNT(arrays));
    cg_view_free(all);
    return cg_stacks_finish(&e.builder);
}
