/* cg/tree/call_tree.h: the frames of a view (frames.h) with their costs, in the profile's own unit.
 * This is what -T tree, the flame graph and the HTML page show. */
#ifndef CG_CALL_TREE_H
#define CG_CALL_TREE_H

#include "cg/tree/frames.h"
#include "cg/view/view.h"

/* `before` is the base's cost, and 0 outside a comparison. The marks are sets of CG_MARK_. */
typedef struct {
    cg_cost before, after;
    uint8_t before_marks, after_marks;
} cg_call_cost;

typedef struct {
    cg_id node;                      /* of the graph; CG_NONE for the root and for a subset */
    cg_id parent;                    /* a smaller frame; CG_NONE for the root */
    cg_id first_child, next_sibling; /* in no particular order; CG_NONE if there is none */
    /* `total` is `self`, plus the children's totals, plus the cost of callees that are not kept. */
    cg_call_cost self, total;
} cg_call_frame;

/* Frame 0 is the root. Its total is that of its children, so it leaves out the stacks that have no
 * kept node. Release with free(tree.items). */
typedef CG_ARRAY(cg_call_frame) cg_call_tree;

/* How far to follow a tree that could be much larger than the profile. A frame gets no children if
 * it is at `most_depth`, or if its cg_call_tree_percent is below `least_percent`. */
typedef struct {
    double least_percent;
    size_t most_depth;
} cg_call_tree_limits;

/* The graph must have a tree. O(copies). */
cg_call_tree cg_call_tree_of(const cg_view *view);

/* The same for frames that the caller entered; `frame_of_copy` is from cg_frames_enter_copies. */
cg_call_tree cg_call_tree_of_frames(const cg_graph *graph, const cg_frames *frames,
                                    const cg_id *frame_of_copy);

/* The same stacks, read from the innermost frame outwards. The total of a child of the root is a
 * node's self cost, and the frames below it share that among its callers. No frame has `self`. */
cg_call_tree cg_call_tree_invert(const cg_call_tree *tree, cg_call_tree_limits limits);

/* For those who fill a tree in. The first frame to add is the root, with CG_NONE for both ids. */
cg_id cg_call_tree_add(cg_call_tree *tree, cg_id parent, cg_id node);

/* A cost as a percentage of the root's total; in a comparison, on the side where that is larger. */
double cg_call_tree_percent(const cg_call_tree *tree, cg_call_cost cost);

static inline void cg_call_cost_add(cg_call_cost *sum, cg_call_cost part)
{
    sum->before = cg_cost_saturating_add(sum->before, part.before);
    sum->after = cg_cost_saturating_add(sum->after, part.after);
    sum->before_marks |= part.before_marks;
    sum->after_marks |= part.after_marks;
}

static inline cg_figure cg_call_cost_before(cg_call_cost cost)
{
    return cg_figure_of_sum(cost.before, cost.before_marks);
}

static inline cg_figure cg_call_cost_after(cg_call_cost cost)
{
    return cg_figure_of_sum(cost.after, cost.after_marks);
}

#endif
