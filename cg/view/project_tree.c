/* The edges of a view of a tree. They are exact: once the dropped frames are taken out of a stack,
 * each pair of neighbouring frames is an edge, and the sample counts once for each distinct edge.
 */
#include "cg/view/project.h"

#include "cg/profile/tree.h"

/* The part of a stack that leads from a kept node to the next copy. */
typedef struct {
    cg_id from;   /* the nearest kept node; CG_NONE if there is none */
    unsigned way; /* a set of CG_WAY_ and of edge kinds; see project.h */
} partial_edge;

/* One place in the tree where an edge occurs. */
typedef struct {
    uint64_t ends; /* cg_pair(from, to) */
    cg_id position;
    unsigned way;
} occurrence;

/* Occurrences are first collected and then added up, a batch at a time. On a large tree, that
 * makes the whole run about 4% faster than a single loop does. */
enum { BATCH_SIZE = 256 };

/* Fills `batch` from the positions `start` to `end` - 1, and returns how many it found. `leaving`
 * is by depth: in depth-first order, a copy's parent is the last copy that was one level up. */
static size_t find_occurrences(const cg_view *view, partial_edge *leaving, cg_id start, cg_id end,
                               occurrence *batch)
{
    const cg_copy *copies = view->graph->profile->copies.items;
    const cg_tree tree = *view->graph->tree;
    const cg_id *node_of = view->graph->node_of;
    size_t count = 0;
    for (cg_id position = start; position < end; position++) {
        cg_id id = cg_tree_copy(&tree, position), node = node_of[id];
        cg_copy copy = copies[id];
        partial_edge edge = leaving[copy.depth - 1];
        edge.way |= 1U << copy.kind;
        if (view->kept[node]) {
            if (edge.from != CG_NONE)
                batch[count++] = (occurrence){cg_pair(edge.from, node), position, edge.way};
            leaving[copy.depth] = (partial_edge){node, CG_WAY_DIRECT | CG_WAY_WEIGHED};
        } else {
            edge.way = (edge.way & ~(unsigned)CG_WAY_DIRECT) | CG_WAY_ELIDED;
            leaving[copy.depth] = edge;
        }
    }
    return count;
}

static void add_occurrences(cg_projection *projection, const occurrence *batch, size_t count)
{
    const cg_graph *graph = projection->view->graph;
    const cg_tree tree = *graph->tree;
    const cg_column subtrees = *cg_tree_sum(graph->tree, graph->profile, &projection->metric->self);
    const cg_column calls = graph->profile->copy_calls;
    for (size_t i = 0; i < count; i++) {
        occurrence edge = batch[i];
        if (cg_projection_excludes(projection, edge.way))
            continue;
        cg_edge_sums *sums = cg_projection_rejoin(projection, edge.ends, edge.way);
        if (!sums)
            sums = cg_projection_join(projection, edge.ends, edge.way);
        if (!sums)
            continue;
        cg_id copy = cg_tree_copy(&tree, edge.position);
        /* Where an edge recurs in a stack, its outermost occurrence holds the whole cost. */
        bool is_outermost = cg_tree_enter(&tree, edge.position, &sums->open_end);
        cg_cost cost = subtrees.values[copy];
        sums->weight = cg_cost_saturating_add(sums->weight, is_outermost ? cost : 0);
        if (subtrees.marks)
            sums->weight_marks |= cg_column_marks(&subtrees, copy);
        if (calls.values && (edge.way & CG_WAY_DIRECT))
            sums->calls = cg_cost_saturating_add(sums->calls, cg_column_value(&calls, copy));
    }
}

void cg_project_tree(cg_projection *projection)
{
    const cg_view *view = projection->view;
    const cg_tree *tree = view->graph->tree;
    partial_edge *leaving = CG_NEW(partial_edge, tree->depth + 1);
    leaving[0].from = CG_NONE;
    occurrence batch[BATCH_SIZE];
    for (size_t start = 0; start < tree->count && !projection->too_many; start += BATCH_SIZE) {
        size_t end = CG_MIN(start + BATCH_SIZE, tree->count);
        size_t count = find_occurrences(view, leaving, (cg_id)start, (cg_id)end, batch);
        add_occurrences(projection, batch, count);
    }
    free(leaving);
}
