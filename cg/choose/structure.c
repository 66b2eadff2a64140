#include "cg/choose/structure.h"

#include "cg/profile/links.h"

typedef enum { CHANGED, AT_CHANGED_EDGE, ABOVE_CHANGE, OWN, LIBRARY, UNCONNECTED } tier;

typedef struct {
    cg_id parent;   /* on a shortest way from an entry; CG_NONE for an entry */
    size_t covered; /* the user's functions in its part of that tree, itself included */
    size_t links;
    tier tier;
    bool is_reached;
} standing;

typedef struct {
    const cg_graph *graph;
    cg_links callees;
    standing *of; /* by node */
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

/* By component: the length of the longest chain of calls from it. The caller frees the array. */
static cg_id *find_heights(const cg_links *callees, const cg_components *cycles,
                           const cg_id *from_the_leaves)
{
    cg_id *heights = CG_NEW(cg_id, cycles->count);
    for (size_t i = 0; i < callees->count; i++) {
        cg_id node = from_the_leaves[i], own = cycles->of[node];
        for (cg_id link = callees->first[node]; link < callees->first[node + 1]; link++) {
            cg_id below = cycles->of[callees->target[link]];
            if (below != own)
                heights[own] = CG_MAX(heights[own], heights[below] + 1);
        }
    }
    return heights;
}

static int by_ascending_key(const void *keys, cg_id a, cg_id b)
{
    return CG_COMPARE(((const cg_id *)keys)[a], ((const cg_id *)keys)[b]);
}

/* The entry with the longest chains, mostly main, goes first and takes all that it reaches. */
static void grow_trees(structure *work)
{
    size_t count = work->graph->nodes.count;
    cg_components cycles = cg_components_of(&work->callees);
    cg_id *order = cg_ids_in_order(count, by_ascending_key, cycles.of);
    cg_id *heights = find_heights(&work->callees, &cycles, order), *depths = CG_NEW(cg_id, count);
    for (cg_id node = 0; node < count; node++)
        depths[node] = CG_NONE - heights[cycles.of[node]];
    cg_id *tallest_first = cg_ids_in_order(count, by_ascending_key, depths);
    for (size_t i = 0; i < count; i++)
        reach_all_below(work, tallest_first[i]);
    cg_free_all((void *[]){order, heights, depths, tallest_first}, 4);
    cg_components_free(&cycles);
}

static void raise_to(standing *node, tier level)
{
    node->tier = CG_MIN(node->tier, level);
}

static void study_arcs(structure *work)
{
    const cg_graph *graph = work->graph;
    for (size_t i = 0; i < graph->profile->arcs.count; i++) {
        const cg_arc *arc = &graph->profile->arcs.items[i];
        cg_id ends[] = {graph->node_of[arc->from], graph->node_of[arc->to]};
        for (size_t end = 0; end < CG_COUNT(ends); end++) {
            standing *node = &work->of[ends[end]];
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
        standing *node = &work->of[id];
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

static int by_standing(const void *standings, cg_id a, cg_id b)
{
    const standing *x = (const standing *)standings + a, *y = (const standing *)standings + b;
    int order = CG_COMPARE(x->tier, y->tier);
    order = order ? order : CG_COMPARE(y->covered, x->covered);
    return order ? order : CG_COMPARE(y->links, x->links);
}

/* Few nodes are all worth showing. Of many, those at the end add nothing to the structure. */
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
                      .of = CG_NEW(standing, count)};
    for (size_t i = 0; i < count; i++)
        work.of[i].tier = UNCONNECTED;
    grow_trees(&work);
    study_arcs(&work);
    sum_up_trees(&work);
    cg_structure_order order = {0};
    for (size_t i = 0; i < selection->nodes.count; i++)
        CG_PUSH(order.nodes, selection->nodes.items[i]);
    cg_ids_sort(order.nodes.items, order.nodes.count, by_standing, work.of);
    order.worthwhile = count_worthwhile(&work, &order.nodes);
    cg_links_free(&work.callees);
    free(work.of);
    free(work.reached.items);
    return order;
}
