/* cg/choose/structure.h: choosing the nodes that best show the structure of a graph without costs.
 */
#ifndef CG_STRUCTURE_H
#define CG_STRUCTURE_H

#include "cg/view/view.h"

typedef struct {
    cg_id_list nodes;  /* every node of the selection, the most telling first */
    size_t worthwhile; /* those after this many add next to nothing */
} cg_structure_order;

/* From the entries down, those first that lead to the most functions; a library's come last. In a
 * comparison, what was added or removed and its callers come before all. O(n log n + arcs). Release
 * the result with free(order.nodes.items). */
cg_structure_order cg_structure_rank(const cg_view *selection);

#endif
