/* The edges of a view of a tree, exactly: with the dropped frames taken out of each stack,
 * neighbours are edges, and a sample counts once for each edge. */
#include "cg/view/project.h"

#include "cg/profile/tree.h"

/* A kept copy, and the way to it from the nearest kept one above. */
typedef struct {
    uint64_t ends;
    cg_id position;
    unsigned way;
} arrival;

/* Finding a batch of arrivals and then adding them up takes no branch that a tree can surprise. */
enum { BATCH_SIZE = 256 };

typedef struct {
    const cg_graph *graph;
    const bool *kept; /* by node */
    /* In depth-first order a copy's parent is the last one seen a level up. Its anchor is cg_pair
     * of the nearest kept node at or above it, and the way from there so far. */
    uint64_t *anchors;
    arrival batch[BATCH_SIZE];
} walk;

static inline uint64_t anchor_below(uint64_t above, cg_id node, bool is_kept)
{
    uint64_t anchors = -(uint64_t)is_kept; /* a mask in place of a branch */
    uint64_t own = cg_pair(node, CG_WAY_DIRECT | CG_WAY_WEIGHED);
    return (above & ~(anchors | CG_WAY_DIRECT)) | (own & anchors) | (CG_WAY_ELIDED & ~anchors);
}

/* Among the positions from `start` up to `end`. Returns the end of the batch. */
static const arrival *find_arrivals(walk *state, cg_id start, cg_id end)
{
    const cg_copy *copies = state->graph->profile->copies.items;
    const cg_tree tree = *state->graph->tree;
    const cg_id *node_of = state->graph->node_of;
    const bool *kept = state->kept;
    uint64_t *anchors = state->anchors;
    arrival *next = state->batch;
    for (cg_id position = start; position < end; position++) {
        cg_id id = cg_tree_copy(&tree, position), node = node_of[id];
        cg_copy copy = copies[id];
        uint64_t *anchor = &anchors[copy.depth], above = anchor[-1] | 1U << copy.kind;
        *anchor = anchor_below(above, node, kept[node]);
        *next = (arrival){cg_pair((cg_id)(above >> 32), node), position, (unsigned)above};
        next += kept[node];
    }
    return next;
}

static void add_arrivals(cg_projection *projection, const arrival *next, const arrival *end)
{
    const cg_graph *graph = projection->view->graph;
    const cg_tree tree = *graph->tree;
    const cg_column subtrees = *cg_tree_sum(graph->tree, graph->profile, &projection->metric->self);
    const cg_column *calls = &graph->profile->copy_calls;
    bool has_more = subtrees.marks || calls->values;
    cg_projection known = *projection;
    for (; next < end; next++) {
        cg_edge_sums *sums = cg_projection_rejoin(&known, next->ends, next->way);
        if (!sums && next->ends >> 32 != CG_NONE) {
            sums = cg_projection_join(projection, next->ends, next->way);
            known = *projection;
        }
        if (!sums)
            continue;
        cg_id copy = cg_tree_copy(&tree, next->position);
        bool is_outermost = cg_tree_enter(&tree, next->position, &sums->open_end);
        sums->weight = cg_cost_saturating_add(sums->weight, subtrees.values[copy] * is_outermost);
        if (!has_more)
            continue;
        sums->weight_marks |= cg_column_marks(&subtrees, copy); /* an inner one adds none */
        if (next->way & CG_WAY_DIRECT)
            sums->calls = cg_cost_saturating_add(sums->calls, cg_column_value(calls, copy));
    }
}

void cg_project_tree(cg_projection *projection)
{
    const cg_view *view = projection->view;
    const cg_tree *tree = view->graph->tree;
    walk state = {view->graph, view->kept, CG_NEW(uint64_t, tree->depth + 1), {{0}}};
    state.anchors[0] = cg_pair(CG_NONE, 0);
    for (size_t start = 0; start < tree->count && !projection->too_many; start += BATCH_SIZE) {
        size_t end = CG_MIN(start + BATCH_SIZE, tree->count);
        add_arrivals(projection, state.batch, find_arrivals(&state, (cg_id)start, (cg_id)end));
    }
    free(state.anchors);
}
