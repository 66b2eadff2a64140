#include "cg/choose/connect.h"

#include "cg/profile/links.h"

/* A call is followed only if it has this share of the strongest call to the same function. */
static const double LEAST_CALL_SHARE = 0.5;

typedef struct {
    const cg_graph *graph;
    cg_links callers;
    bool *drawn;
    cg_id *callee_on_path; /* by node; CG_NONE between searches */
    size_t *depth;         /* by drawn node: the length of the chain that ends in it */
    size_t room, longest_chain;
} connector;

static cg_links main_callers(const cg_view *view)
{
    const cg_edge *first = view->edges.items;
    cg_cost *strongest = CG_NEW(cg_cost, view->graph->nodes.count);
    for (size_t i = 0; i < view->edges.count; i++) {
        if (first[i].from != first[i].to)
            strongest[first[i].to] = CG_MAX(strongest[first[i].to], first[i].strength);
    }
    uint64_t *ends = CG_NEW(uint64_t, view->edges.count);
    size_t count = 0;
    for (size_t i = 0; i < view->edges.count; i++) {
        if ((double)first[i].strength >= LEAST_CALL_SHARE * (double)strongest[first[i].to])
            ends[count++] = cg_pair(first[i].to, first[i].from);
    }
    cg_links callers = cg_links_of_pairs(ends, count, view->graph->nodes.count);
    free(ends);
    free(strongest);
    return callers;
}

/* Searches upwards, breadth first, and returns the nearest drawn caller or CG_NONE. */
static cg_id find_drawn_caller(connector *c, cg_id node, cg_id_list *reached)
{
    c->callee_on_path[node] = node;
    CG_PUSH(*reached, node);
    for (size_t i = 0; i < reached->count; i++) {
        cg_id callee = reached->items[i];
        if (c->drawn[callee])
            return callee;
        for (cg_id link = c->callers.first[callee]; link < c->callers.first[callee + 1]; link++) {
            cg_id caller = c->callers.target[link];
            if (c->callee_on_path[caller] != CG_NONE)
                continue;
            c->callee_on_path[caller] = callee;
            CG_PUSH(*reached, caller);
        }
    }
    return CG_NONE;
}

/* Draws all of a path, which starts below a node at `depth`, or nothing. */
static bool try_path(connector *c, const cg_id *path, size_t count, size_t depth)
{
    if (count > c->room || depth + count > c->longest_chain)
        return false;
    c->room -= count;
    for (size_t i = 0; i < count; i++) {
        c->drawn[path[i]] = true;
        c->depth[path[i]] = ++depth;
    }
    return true;
}

/* Draws the node with the path to it, if there is room for both. If the path is too deep, only its
 * last call is drawn, as a new part of the picture. A node stands alone only if no drawn one leads
 * to it, or if it is highlighted. */
static void draw_with_path(connector *c, cg_id node)
{
    cg_id_list reached = {0}, path = {0};
    cg_id top = find_drawn_caller(c, node, &reached);
    for (cg_id at = top; at != CG_NONE && at != node; at = c->callee_on_path[at])
        CG_PUSH(path, c->callee_on_path[at]);
    bool is_drawn = top != CG_NONE && try_path(c, path.items, path.count, c->depth[top]);
    if (!is_drawn && path.count > 2 && c->depth[top] + path.count > c->longest_chain)
        is_drawn = try_path(c, &path.items[path.count - 2], 2, 0);
    if (!is_drawn && (top == CG_NONE || cg_node_is_highlighted(c->graph, node)))
        try_path(c, &node, 1, 0);
    for (size_t i = 0; i < reached.count; i++)
        c->callee_on_path[reached.items[i]] = CG_NONE;
    free(reached.items);
    free(path.items);
}

/* Highlighted nodes come first. Callers then tend to come before their callees. */
static int most_wanted_first(const void *context, cg_id a, cg_id b)
{
    const cg_graph *graph = context;
    int order = CG_COMPARE(cg_node_is_highlighted(graph, b), cg_node_is_highlighted(graph, a));
    return order ? order
                 : CG_COMPARE(cg_graph_heat(graph, &graph->nodes.items[b]),
                              cg_graph_heat(graph, &graph->nodes.items[a]));
}

size_t cg_connect_by_calls(const cg_view *view, bool *drawn, size_t most, size_t longest_chain)
{
    const cg_graph *graph = view->graph;
    cg_id_list wanted = {0};
    for (cg_id node = 0; node < graph->nodes.count; node++) {
        if (drawn[node])
            CG_PUSH(wanted, node);
        drawn[node] = false;
    }
    cg_ids_sort(wanted.items, wanted.count, most_wanted_first, graph);
    connector c = {graph,
                   main_callers(view),
                   drawn,
                   cg_ids_new(graph->nodes.count),
                   CG_NEW(size_t, graph->nodes.count),
                   most,
                   longest_chain};
    for (size_t i = 0; i < wanted.count; i++)
        draw_with_path(&c, wanted.items[i]);
    cg_links_free(&c.callers);
    free(c.callee_on_path);
    free(c.depth);
    free(wanted.items);
    return most - c.room;
}
