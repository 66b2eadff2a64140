/* cg/tree/from_arcs.h: a call tree for a profile that has only caller and callee pairs.
 *
 * Each frame's cost is divided among the edges of its node, on the assumption that a node behaves
 * alike whoever called it. No path takes an edge twice, or a node's edge to itself. Working down
 * from the entries keeps the measured cost of a call wherever nothing had to be divided, and all
 * other costs are marked as estimates. The price is that small frames must be cut off, so the
 * choice of boxes, which needs every node's cost, has an estimate of its own (estimate.h). */
#ifndef CG_FROM_ARCS_H
#define CG_FROM_ARCS_H

#include "cg/tree/call_tree.h"

/* Whether the graph's edges have costs, and join functions rather than groups. */
bool cg_can_divide_arcs(const cg_graph *graph);

/* The view must be projected. For `inverted`, see cg_call_tree_invert. */
cg_call_tree cg_call_tree_from_arcs(const cg_view *view, bool inverted, cg_call_tree_limits limits);

#endif
