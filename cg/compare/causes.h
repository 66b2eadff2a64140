/* cg/compare/causes.h: finds the functions in which a change arose.
 *
 * A change shows in one function, in all its callers and in many of its callees. The cause is the
 * function that contains most of the change and the least other cost. */
#ifndef CG_CAUSES_H
#define CG_CAUSES_H

#include "cg/compare/compare.h"

/* Searches the `selected` nodes of a comparison, or all nodes if that is NULL. Each cause takes a
 * few passes over the copies. Release the list with cg_causes_free. */
cg_causes cg_causes_find(const cg_graph *graph, const bool *selected);
void cg_causes_free(cg_causes *causes);

#endif
