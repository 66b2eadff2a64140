/* A breadth-first spanning forest gives each node a level and a direction. Each level then takes as
 * many rings as it needs, so the area grows only in step with the number of nodes. */
#include <math.h>

#include "cg/profile/entries.h"
#include "render/graphml/layout.h"

#define FULL_TURN (2 * M_PI)
static const double margin = 4;     /* kept free around every disc */
static const double level_gap = 36; /* room for the edges between two levels */

typedef struct {
    size_t first_edge, end_edge; /* its outgoing edges in the view */
    bool is_called, is_calling;  /* self-loops aside */
    bool is_reached;
    size_t search_position;
    cg_id parent, level;
    cg_cost parent_edge_strength;
    double leaves;     /* the number of leaves below it, at least 1; sets its share of the circle */
    double free_start; /* where in that share the next child goes */
    double direction;  /* its preferred angle */
    double half_angle; /* what it covers on its ring, to either side */
    double latest;     /* its angle if crowded nodes are all pushed forwards */
} radial_node;

typedef struct {
    const cg_view *view;
    const double *radii;
    bool by_cost;
    radial_node *nodes; /* by position */
    cg_id_list order;   /* parents before their children */
    cg_point *centres;
    double extent; /* how far out the nodes placed so far reach */
} layout;

static void index_edges(layout *l)
{
    const cg_view *view = l->view;
    for (size_t i = 0; i < view->edges.count; i++) {
        radial_node *from = &l->nodes[view->position[view->edges.items[i].from]];
        radial_node *to = &l->nodes[view->position[view->edges.items[i].to]];
        if (!from->end_edge)
            from->first_edge = i;
        from->end_edge = i + 1;
        if (from != to)
            from->is_calling = to->is_called = true;
    }
}

static void reach(layout *l, cg_id node, cg_id parent, cg_id level)
{
    l->nodes[node].is_reached = true;
    l->nodes[node].search_position = l->order.count;
    l->nodes[node].parent = parent;
    l->nodes[node].level = level;
    CG_PUSH(l->order, node);
}

/* Continues the breadth-first search from order.items[next]. */
static void search(layout *l, size_t next)
{
    for (; next < l->order.count; next++) {
        cg_id node = l->order.items[next];
        const radial_node *from = &l->nodes[node];
        for (size_t i = from->first_edge; i < from->end_edge; i++) {
            const cg_edge *edge = &l->view->edges.items[i];
            cg_id head = l->view->position[edge->to];
            radial_node *to = &l->nodes[head];
            if (!to->is_reached)
                reach(l, head, node, from->level + 1);
            bool is_waiting = to->search_position > next && to->level == from->level + 1;
            if (l->by_cost && is_waiting && edge->strength > to->parent_edge_strength) {
                to->parent = node;
                to->parent_edge_strength = edge->strength;
            }
        }
    }
}

/* The node under which most of the cost lies, or CG_NONE. */
static cg_id find_main_entry(const layout *l)
{
    cg_id entry = CG_NONE;
    cg_cost most = l->view->graph->total / 2;
    for (cg_id node = 0; l->by_cost && node < l->view->nodes.count; node++) {
        const radial_node *candidate = &l->nodes[node];
        cg_cost cost = cg_view_node(l->view, node)->stack.value;
        if (candidate->is_calling && (cost > most || (cost == most && !candidate->is_called))) {
            entry = node;
            most = cost;
        }
    }
    return entry;
}

/* By position: whether the node is an entry, or on a cycle that nothing outside it calls. */
static bool *find_entries(const cg_view *view)
{
    uint64_t *ends = CG_NEW(uint64_t, view->edges.count);
    for (size_t i = 0; i < view->edges.count; i++) {
        const cg_edge *edge = &view->edges.items[i];
        ends[i] = cg_pair(view->position[edge->from], view->position[edge->to]);
    }
    cg_links callees = cg_links_of_pairs(ends, view->edges.count, view->nodes.count);
    bool *is_entry = cg_entries_find(&callees, NULL, NULL);
    cg_links_free(&callees);
    free(ends);
    return is_entry;
}

static void grow_forest(layout *l)
{
    /* Truncated stacks leave many small entries. They must not crowd out a main one. */
    cg_id count = (cg_id)l->view->nodes.count, main_entry = find_main_entry(l), level = 0;
    if (main_entry != CG_NONE) {
        reach(l, main_entry, CG_NONE, 0);
        search(l, 0);
        level = l->nodes[l->order.items[l->order.count / 2]].level + 1;
    }
    size_t first = l->order.count;
    for (cg_id node = 0; node < count; node++) {
        const radial_node *entry = &l->nodes[node];
        if (entry->is_calling && !entry->is_called && !entry->is_reached)
            reach(l, node, CG_NONE, level);
    }
    search(l, first);
    /* The remaining nodes can be reached only from cycles that nothing else calls. */
    bool *is_entry = find_entries(l->view);
    for (cg_id node = 0; node < count; node++) {
        if (is_entry[node] && l->nodes[node].is_calling && !l->nodes[node].is_reached) {
            reach(l, node, CG_NONE, level);
            search(l, l->order.count - 1);
        }
    }
    free(is_entry);
}

/* Divides the circle among the leaves of the forest, and points each node towards the leaves below
 * it. */
static void choose_directions(layout *l)
{
    radial_node circle = {0};
    for (size_t i = l->order.count; i-- > 0;) {
        radial_node *node = &l->nodes[l->order.items[i]];
        node->leaves = fmax(node->leaves, 1);
        radial_node *parent = node->parent == CG_NONE ? &circle : &l->nodes[node->parent];
        parent->leaves += node->leaves;
    }
    for (size_t i = 0; i < l->order.count; i++) {
        radial_node *node = &l->nodes[l->order.items[i]];
        radial_node *parent = node->parent == CG_NONE ? &circle : &l->nodes[node->parent];
        node->free_start = parent->free_start;
        parent->free_start += node->leaves;
        node->direction = FULL_TURN * (node->free_start + node->leaves / 2) / circle.leaves;
    }
}

/* Nodes without edges go evenly around a level of their own. */
static void add_unconnected(layout *l)
{
    size_t first = l->order.count, count = l->view->nodes.count;
    for (cg_id node = 0; node < count; node++) {
        if (l->nodes[node].is_reached)
            continue;
        double place = (double)(l->order.count - first) + 0.5;
        l->nodes[node].direction = FULL_TURN * place / (double)(count - first);
        reach(l, node, CG_NONE, CG_NONE);
    }
}

static int by_level_and_direction(const void *context, cg_id a, cg_id b)
{
    const radial_node *nodes = context;
    return nodes[a].level != nodes[b].level ? CG_COMPARE(nodes[a].level, nodes[b].level)
                                            : CG_COMPARE(nodes[a].direction, nodes[b].direction);
}

/* The nodes on one ring: every `step`th element of `nodes`, `count` in all. */
typedef struct {
    const cg_id *nodes;
    size_t count, step;
} ring;

static cg_id ring_node(ring r, size_t index)
{
    return r.nodes[index * r.step];
}

/* Moves crowded nodes apart. It computes one arrangement that pushes them backwards and one that
 * pushes them forwards, and takes the mean. Neither has overlaps, so the mean has none. */
static void spread(layout *l, ring r, double distance)
{
    double needed = 0, before = 0, limit = 0;
    for (size_t i = 0; i < r.count; i++) {
        cg_id node = ring_node(r, i);
        l->nodes[node].half_angle = asin((l->radii[node] + margin) / distance);
        needed += 2 * l->nodes[node].half_angle;
    }
    double slack = FULL_TURN - needed;
    for (size_t i = 0; i < r.count; i++) {
        radial_node *node = &l->nodes[ring_node(r, i)];
        double packed = before + node->half_angle;
        limit = fmin(fmax(limit, node->direction - packed), slack);
        node->latest = packed + limit;
        before += 2 * node->half_angle;
    }
    limit = slack;
    for (size_t i = r.count; i-- > 0;) {
        radial_node *node = &l->nodes[ring_node(r, i)];
        double packed = before - node->half_angle;
        limit = fmax(fmin(limit, node->direction - packed), 0);
        double angle = (packed + limit + node->latest) / 2;
        l->centres[ring_node(r, i)] = (cg_point){distance * sin(angle), -distance * cos(angle)};
        before -= 2 * node->half_angle;
    }
}

/* A disc covers at most pi * radius / distance of the circle, so discs whose radii add up to `sum`
 * fit on a ring at this distance. */
static double distance_to_fit(double sum)
{
    return sum / 2;
}

static void place_ring(layout *l, ring r)
{
    double sum = 0, widest = 0;
    for (size_t i = 0; i < r.count; i++) {
        sum += l->radii[ring_node(r, i)] + margin;
        widest = fmax(widest, l->radii[ring_node(r, i)] + margin);
    }
    if (r.count == 1 && l->extent == 0) {
        l->centres[ring_node(r, 0)] = (cg_point){0, 0};
        l->extent = widest;
        return;
    }
    double distance = fmax(l->extent + widest, distance_to_fit(sum));
    spread(l, r, distance);
    l->extent = distance + widest;
}

/* Deals the nodes out to the rings in turn, so that neighbours stay neighbours. */
static void place_level(layout *l, const cg_id *nodes, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += l->radii[nodes[i]] + margin;
    double pitch = 2 * sum / (double)count;
    size_t rings = 1;
    while (distance_to_fit(sum / (double)rings) > l->extent + (double)rings * pitch)
        rings++;
    for (size_t i = 0; i < rings; i++)
        place_ring(l, (ring){nodes + i, (count - i + rings - 1) / rings, rings});
    l->extent += level_gap;
}

void cg_radial_place(const cg_view *view, const double *radii, bool by_cost, cg_point *centres)
{
    layout l = {.view = view, .radii = radii, .by_cost = by_cost, .centres = centres};
    l.nodes = CG_NEW(radial_node, view->nodes.count);
    index_edges(&l);
    grow_forest(&l);
    choose_directions(&l);
    add_unconnected(&l);
    cg_ids_sort(l.order.items, l.order.count, by_level_and_direction, l.nodes);
    const cg_id *order = l.order.items;
    for (size_t start = 0, end = 0; start < l.order.count; start = end) {
        while (end < l.order.count && l.nodes[order[end]].level == l.nodes[order[start]].level)
            end++;
        place_level(&l, order + start, end - start);
    }
    free(l.order.items);
    free(l.nodes);
}
