/* The edges of a view of a tree, exactly: with the dropped frames taken out of each stack,
 * neighbours are edges, and a sample counts once for each edge. */
#include "cg/view/project.h"

#include "cg/profile/tree.h"

/* The nearest kept node at or above a copy, and the first kind of edge on the way from there. */
typedef struct {
    cg_id node;
    uint8_t kind;
    bool is_kept; /* the copy itself */
} anchor;

void cg_project_tree(cg_projection *projection)
{
    const cg_view *view = projection->view;
    const cg_graph *graph = view->graph;
    const cg_profile *profile = graph->profile;
    const cg_tree *tree = graph->tree;
    const cg_column *subtrees = cg_tree_sum(graph->tree, profile, &projection->metric->self);
    /* In depth-first order a copy's parent is the last one seen a level up. */
    CG_ARRAY(anchor) by_depth = {0};
    CG_PUSH(by_depth, (anchor){CG_NONE, CG_EDGE_CONTAINS, false});

    for (cg_id position = 0; position < tree->count && !projection->too_many; position++) {
        cg_id id = tree->copy[position], node = graph->node_of[id];
        const cg_copy *copy = &profile->copies.items[id];
        by_depth.count = copy->depth;
        anchor above = by_depth.items[by_depth.count - 1];
        uint8_t kind = CG_MIN(above.kind, copy->kind);
        if (view->kept[node] && !cg_view_bypasses(view, node))
            CG_PUSH(by_depth, (anchor){node, CG_EDGE_CONTAINS, true});
        else
            CG_PUSH(by_depth, (anchor){above.node, kind, false});
        if (!view->kept[node] || above.node == CG_NONE)
            continue;
        cg_edge_sums *sums = cg_projection_join(projection, above.node, node, kind, above.is_kept);
        if (!sums)
            continue;
        sums->has_weight = true;
        if (cg_tree_enter(tree, position, &sums->open_end)) {
            sums->weight = cg_cost_saturating_add(sums->weight, subtrees->values[id]);
            sums->weight_marks |= cg_column_marks(subtrees, id);
        }
        if (above.is_kept)
            sums->calls =
                cg_cost_saturating_add(sums->calls, cg_column_value(&profile->copy_calls, id));
    }
    free(by_depth.items);
}
