/* cg/view/estimate.h: stacks for any graph, estimated where the profile has only arcs. */
#ifndef CG_ESTIMATE_H
#define CG_ESTIMATE_H

#include "cg/view/stacks.h"

/* A tree family's own stacks. Otherwise each node's self cost is shared among its callers by the
 * strength of their edges, and so on upwards; so self costs are right, and the rest is a guess.
 * O(edges log edges). */
cg_stacks cg_stacks_of(const cg_graph *graph, cg_weighing weighing);

#endif
