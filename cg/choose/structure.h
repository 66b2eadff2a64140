/* cg/choose/structure.h: choosing the nodes that best show the structure of a graph without costs.
 */
#ifndef CG_STRUCTURE_H
#define CG_STRUCTURE_H

#include "cg/view/view.h"

typedef struct {
    cg_id_list nodes;  /* every node of the selection, the most useful first */
    size_t worthwhile; /* how many of them are worth showing */
} cg_structure_order;

/* Ranks nodes by how many functions they lead to, so that entries come first; library functions
 * come last. In a comparison, added and removed functions and their callers come before all others.
 * O(n log n + arcs). Release the result with free(order.nodes.items). */
cg_structure_order cg_structure_rank(const cg_view *selection);

#endif
