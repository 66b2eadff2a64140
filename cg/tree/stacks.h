/* cg/tree/stacks.h: the frames of a view (frames.h), weighted for choosing a picture's boxes.
 *
 * Unlike a call tree (call_tree.h), a frame has a single signed weight, as a share of the run, also
 * in a comparison. It is exact for a profile with whole stacks, and otherwise an estimate
 * (estimate.h). */
#ifndef CG_STACKS_H
#define CG_STACKS_H

#include "cg/base/hash.h"
#include "cg/compare/compare.h"

/* Costs here are whole numbers, so that sums do not depend on the order of addition. This much is
 * 1% of the total. */
#define CG_STACKS_PERCENT 1e10

typedef enum {
    CG_BY_COST,  /* in a comparison, the mean of the shares before and after */
    CG_BY_CHANGE /* new minus base, as a share of the base total; it may be negative */
} cg_weighing;

/* The cost of the stacks that end in a frame. */
typedef struct {
    double all;
    /* These two are parts of `all`: the self cost of the frame's node, and garbage collection if
     * the profile records that separately. The rest was spent in callees that the tree leaves
     * out. */
    double self, gc;
} cg_frame_cost;

typedef struct {
    cg_id node;   /* of the graph */
    cg_id parent; /* a smaller frame */
    cg_id end;    /* its subtree is the frames from itself to the one before this */
    cg_frame_cost cost;
    double total; /* of its subtree */
} cg_stack_frame;

/* In depth-first order. Frame 0 is the root; its node and parent are CG_NONE.
 * Release with free(stacks.items). */
typedef CG_ARRAY(cg_stack_frame) cg_stacks;

/* `kept` is by node. */
cg_stacks cg_stacks_of(const cg_graph *graph, cg_weighing weighing, const bool *kept);

/* The same stacks with each frame's node replaced by that in `labels`, which is by frame. Frames
 * labelled CG_NONE are left out, and stacks that are then alike are merged. */
cg_stacks cg_stacks_relabel(const cg_stacks *stacks, const cg_id *labels);

/* Like cg_stacks_relabel, but `label_of_node` gives one label for all the frames of a node. */
cg_stacks cg_stacks_rename(const cg_stacks *stacks, const cg_id *label_of_node);

typedef struct {
    cg_frame_cost cost; /* of the stacks that end in the node */
    double stack;       /* of those that hold it */
    double outermost;   /* of those that start with it */
} cg_node_totals;

/* By node, for nodes below `count`. The caller frees the array. */
cg_node_totals *cg_stacks_totals(const cg_stacks *stacks, size_t count);

/* The cost of the stacks in which `to` directly follows `from`. */
typedef struct {
    cg_id from, to;
    double cost;
} cg_stack_link;
typedef CG_ARRAY(cg_stack_link) cg_stack_links;

/* Returns the links whose cost is at least `least` in magnitude, sorted by `from` and then `to`. */
cg_stack_links cg_stacks_links(const cg_stacks *stacks, double least);

/* Use this to count a stack once for a key, such as a node, that occurs in it several times. Keep
 * one *open_end for each key, starting at 0, and pass the key's frames in rising order. Returns
 * true for a frame that has no earlier frame of the key above it. */
static inline bool cg_stacks_is_outermost(const cg_stacks *stacks, cg_id frame, cg_id *open_end)
{
    if (frame < *open_end)
        return false;
    *open_end = stacks->items[frame].end;
    return true;
}

#endif
