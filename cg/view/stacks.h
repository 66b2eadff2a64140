/* cg/view/stacks.h: the run as a tree of nodes with costs, whatever the profile's family.
 *
 * A tree family has one. For the others it is an estimate: see cg/view/estimate.h. */
#ifndef CG_STACKS_H
#define CG_STACKS_H

#include <math.h>

#include "cg/base/hash.h"
#include "cg/compare/compare.h"

/* Costs here are whole numbers, so that no sum depends on its order. This is 1% of the total. */
#define CG_STACKS_PERCENT 1e10

typedef enum {
    CG_BY_COST,
    CG_BY_COST_AND_GC,
    CG_BY_CHANGE,     /* of self cost, new minus base; it may be negative */
    CG_BY_LARGER_SIDE /* for a tree: the cost, or that in the base if it was more */
} cg_weighing;

typedef struct {
    cg_id node;   /* of the graph */
    cg_id parent; /* a smaller frame */
    cg_id end;    /* its subtree is the frames from itself to the one before this */
    double cost;  /* of the stacks that end here */
    double total; /* of its subtree */
} cg_stack_frame;

/* In depth-first order. Frame 0 stands above all stacks; its node and parent are CG_NONE. Release
 * with free(stacks.items). */
typedef CG_ARRAY(cg_stack_frame) cg_stacks;

static inline double cg_stacks_units(double percent)
{
    return round(percent * CG_STACKS_PERCENT);
}

/* Of a graph that has a tree. O(copies). */
cg_stacks cg_stacks_of_tree(const cg_graph *graph, cg_weighing weighing);

/* Without the frames of nodes that are not kept, whose cost goes to the frame above. Stacks that
 * are then alike are merged. */
cg_stacks cg_stacks_keep(const cg_stacks *stacks, const bool *kept);

/* Start from all zeros. Frames are numbered from 1, below frame 0. */
typedef struct {
    cg_numbering frames; /* by parent and node */
    CG_ARRAY(double) costs;
} cg_stacks_builder;

/* Finds or adds a frame, and adds to its cost. A node that calls itself stays in its frame. */
cg_id cg_stacks_enter(cg_stacks_builder *builder, cg_id parent, cg_id node, double cost);
/* Releases the builder. */
cg_stacks cg_stacks_finish(cg_stacks_builder *builder);

/* The cost of the stacks in which `to` directly follows `from`. */
typedef struct {
    cg_id from, to;
    double cost;
} cg_stack_link;
typedef CG_ARRAY(cg_stack_link) cg_stack_links;

/* Those with at least this much, either way from 0; sorted by `from`, then `to`. */
cg_stack_links cg_stacks_links(const cg_stacks *stacks, double least);

/* To count a stack once for a key that recurs in it, as cg_tree_enter does. */
static inline bool cg_stacks_is_outermost(const cg_stacks *stacks, cg_id frame, cg_id *open_end)
{
    if (frame < *open_end)
        return false;
    *open_end = stacks->items[frame].end;
    return true;
}

#endif
