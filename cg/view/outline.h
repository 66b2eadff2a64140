/* cg/view/outline.h: choosing the nodes that best outline a call graph without costs. */
#ifndef CG_OUTLINE_H
#define CG_OUTLINE_H

#include "cg/view/budget.h"

/* From the entries down, those first that lead to the most functions; a library's come last. In a
 * comparison, what was added or removed and its callers come before all. O(n log n + arcs). */
void cg_outline_rank(const cg_view *selection, cg_ranking *ranking);

#endif
