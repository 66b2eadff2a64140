/* cg/view/ownership.h: how the nodes of a view account for the run.
 *
 * A sample is owned by the deepest node of the view on its stack. So a node's stack cost has three
 * parts: its self cost; what is hidden in callees that the view leaves out; and the rest, which
 * goes on along its edges. Self and hidden costs, with what no node owns, add up to the run. */
#ifndef CG_OWNERSHIP_H
#define CG_OWNERSHIP_H

#include "cg/view/stacks.h"
#include "cg/view/view.h"

/* By position in the view: the hidden cost, in percent of the total. The stacks are by cost. An
 * estimate unless the graph has a tree. O(frames). The caller frees the array. */
double *cg_ownership_hidden(const cg_view *view, const cg_stacks *stacks);

#endif
