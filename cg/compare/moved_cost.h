/* cg/compare/moved_cost.h: tells cost that only moved between functions from growth and savings.
 *
 * A helper that was extracted has all its cost as growth, and so has the caller of one that was
 * inlined, yet nothing became slower. So the functions that one side lacks are judged together with
 * their nearest callers that both sides have. */
#ifndef CG_MOVED_COST_H
#define CG_MOVED_COST_H

#include "cg/compare/evidence.h"

/* Sets the net changes of every node, from the rest of its cg_change. O(copies + arcs). */
void cg_set_net_changes(const cg_graph *graph, const cg_evidence *evidence);

#endif
