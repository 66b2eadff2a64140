/* cg/view/outline.h: the call tree of a view's nodes, cut to what matters.
 *
 * With stacks it is exact: dropped frames are taken out, and a node that calls itself is one row.
 * With arcs a node's cost is taken to divide alike whoever called it, so most rows are estimates,
 * and no path takes an edge twice. */
#ifndef CG_OUTLINE_H
#define CG_OUTLINE_H

#include "cg/view/view.h"

/* A row holds at least this percentage of the cost of all the first rows, on one side or the other.
 */
enum { CG_OUTLINE_LEAST_PERCENT = 1, CG_OUTLINE_MOST_DEPTH = 256 };

typedef struct {
    cg_figure self, stack;
} cg_outline_costs;

typedef struct {
    cg_id node;     /* CG_NONE for the root, and for a last child that stands for those left out */
    cg_id left_out; /* how many those are */
    cg_id parent, depth;
    cg_id first_child, child_count; /* the costliest first */
    /* Now, and in any base. Inverted, `stack` is the self cost of the first row that came this way,
     * and `self` is unknown. */
    cg_outline_costs costs[2];
} cg_outline_row;

/* Row 0 is a root above the outermost nodes; or, inverted, below those with self cost. */
typedef CG_ARRAY(cg_outline_row) cg_outline;

/* Whether there are stacks, or arcs with costs between whole functions. */
bool cg_can_outline(const cg_graph *graph);

/* Without stacks, the view must be projected. Release the result with free(outline.items). */
cg_outline cg_outline_new(const cg_view *view, bool inverted);

#endif
