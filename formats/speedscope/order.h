/* formats/speedscope/order.h: the runs of a tree of stacks in depth-first order.
 *
 * Following the branches would wait for memory at each one. With the order known ahead, the stacks
 * can be fetched before they are needed. */
#ifndef CG_SPEEDSCOPE_ORDER_H
#define CG_SPEEDSCOPE_ORDER_H

#include "formats/speedscope/stacks.h"

/* As many as the stacks have. The caller frees the array. */
cg_scope_run *cg_scope_runs_depth_first(const cg_scope_stacks *stacks);

#endif
