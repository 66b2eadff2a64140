#include "cg/choose/structure.h"

#include "cg/profile/entries.h"

/* Nodes are ranked by these tiers first, in this order. */
typedef enum { CHANGED, AT_CHANGED_EDGE, ABOVE_CHANGE, OWN, LIBRARY, UNCONNECTED } tier;

typedef struct {
    cg_id parent;   /* its caller on a shortest path from an entry; CG_NONE for an entry */
    size_t covered; /* how many of the user's functions its subtree has, itself included */
    size_t links;   /* how many arcs start or end at it */
    tier tier;
    bool is_reached;
} node_rank;

typedef struct {
    const cg_graph *graph;
    cg_links callees;
    node_rank *of; /* by node */
    cg_id_list reached;
} structure;

static void reach(structure *work, cg_id node, cg_id parent)
{
    if (work->of[node].is_reached)
        return;
    work->of[node].is_reached = true;
    work->of[node].parent = parent;
    CG_PUSH(work->reached, node);
}

static void reach_all_below(structure *work, cg_id entry)
{
    size_t next = work->reached.count;
    for (reach(work, entry, CG_NONE); next < work->reached.count; next++) {
        cg_id node = work->reached.items[next];
        for (cg_id link = work->callees.first[node]; link < work->callees.first[node + 1]; link++)
            reach(work, work->callees.target[link], node);
    }
}

static int by_ascending_key(const void *keys, cg_id a, cg_id b)
{
    return CG_COMPARE(((const cg_id *)keys)[a], ((const cg_id *)keys)[b]);
}

/* A height is the length of the longest chain of calls from a component. */
typedef struct {
    cg_components cycles;
    cg_id *of; /* by component */
} heights;

static heights find_heights(const cg_links *callees)
{
    cg_components cycles = cg_components_of(callees);
    cg_id *from_the_leaves = cg_ids_in_order(callees->count, by_ascending_key, cycles.of);
    cg_id *height = CG_NEW(cg_id, cycles.count);
    for (size_t i = 0; i < callees->count; i++) {
        cg_id node = from_the_leaves[i], own = cycles.of[node];
        for (cg_id link = callees->first[node]; link < callees->first[node + 1]; link++) {
            cg_id below = cycles.of[callees->target[link]];
            if (below != own)
                height[own] = CG_MAX(height[own], height[below] + 1);
        }
    }
    free(from_the_leaves);
    return (heights){cycles, height};
}

static int tallest_first(const void *context, cg_id a, cg_id b)
{
    const heights *height = context;
    return CG_COMPARE(height->of[height->cycles.of[b]], height->of[height->cycles.of[a]]);
}

/* Builds a breadth-first tree from each entry. The entry with the longest chain of calls, usually
 * main, goes first, so its tree gets every function that it reaches. */
static void grow_trees(structure *work)
{
    heights height = find_heights(&work->callees);
    cg_id_list entries = cg_entries_find_ranked(&work->callees, tallest_first, &height);
    for (size_t i = 0; i < entries.count; i++)
        reach_all_below(work, entries.items[i]);
    free(entries.items);
    free(height.of);
    cg_components_free(&height.cycles);
}

static void raise_to(node_rank *node, tier level)
{
    node->tier = CG_MIN(node->tier, level);
}

static void set_tiers_from_arcs(structure *work)
{
    const cg_graph *graph = work->graph;
    for (size_t i = 0; i < graph->profile->arcs.count; i++) {
        const cg_arc *arc = &graph->profile->arcs.items[i];
        cg_id ends[] = {graph->node_of[arc->from], graph->node_of[arc->to]};
        for (size_t end = 0; end < CG_COUNT(ends); end++) {
            node_rank *node = &work->of[ends[end]];
            node->links++;
            raise_to(node, graph->nodes.items[ends[end]].library ? LIBRARY : OWN);
            if (arc->sides == CG_ONLY_NEW || arc->sides == CG_ONLY_BASE)
                raise_to(node, AT_CHANGED_EDGE);
        }
    }
}

static void sum_up_trees(structure *work)
{
    const cg_graph *graph = work->graph;
    for (size_t i = work->reached.count; i--;) {
        cg_id id = work->reached.items[i];
        node_rank *node = &work->of[id];
        node->covered += !graph->nodes.items[id].library;
        if (graph->comparison &&
            (graph->comparison->changes[id].added || graph->comparison->changes[id].removed))
            raise_to(node, CHANGED);
        if (node->parent == CG_NONE)
            continue;
        work->of[node->parent].covered += node->covered;
        if (node->tier <= ABOVE_CHANGE)
            raise_to(&work->of[node->parent], ABOVE_CHANGE);
    }
}

static int by_node_rank(const void *node_ranks, cg_id a, cg_id b)
{
    const node_rank *x = (const node_rank *)node_ranks + a, *y = (const node_rank *)node_ranks + b;
    int order = CG_COMPARE(x->tier, y->tier);
    order = order ? order : CG_COMPARE(y->covered, x->covered);
    return order ? order : CG_COMPARE(y->links, x->links);
}

/* The first few nodes are always worth showing. After those, a comparison shows only what changed
 * and its callers, and any other graph only the user's functions, if it has some. */
static size_t count_worthwhile(const structure *work, const cg_id_list *order)
{
    enum { FEW = 12 };
    tier first = order->count ? work->of[order->items[0]].tier : OWN;
    tier last = first <= ABOVE_CHANGE ? ABOVE_CHANGE : CG_MAX(first, OWN);
    size_t count = CG_MIN(order->count, FEW);
    while (count < order->count && work->of[order->items[count]].tier <= last)
        count++;
    return count;
}

cg_structure_order cg_structure_rank(const cg_view *selection)
{
    const cg_graph *graph = selection->graph;
    size_t count = graph->nodes.count;
    structure work = {graph,
                      cg_links_of_classes(graph->profile, graph->node_of, count, CG_TO_CALLEES),
                      .of = CG_NEW(node_rank, count)};
    for (size_t i = 0; i < count; i++)
        work.of[i].tier = UNCONNECTED;
    grow_trees(&work);
    set_tiers_from_arcs(&work);
    sum_up_trees(&work);
    cg_structure_order order = {0};
    for (size_t i = 0; i < selection->nodes.count; i++)
        CG_PUSH(order.nodes, selection->nodes.items[i]);
    cg_ids_sort(order.nodes.items, order.nodes.count, by_node_rank, work.of);
    order.worthwhile = count_worthwhile(&work, &order.nodes);
    cg_links_free(&work.callees);
    free(work.of);
    free(work.reached.items);
    return order;
}
