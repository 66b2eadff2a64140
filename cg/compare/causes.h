/* cg/compare/causes.h: where a change arose. It shows in that function, in all its callers and in
 * many callees; the cause is the one that holds most of the change and least else. */
#ifndef CG_CAUSES_H
#define CG_CAUSES_H

#include "cg/compare/compare.h"

/* Among the nodes of a comparison that are `selected`, or all for NULL. A few passes over the
 * copies for each cause. Release the list with cg_causes_free. */
cg_causes cg_causes_find(const cg_graph *graph, const bool *selected);
void cg_causes_free(cg_causes *causes);

#endif
