/* cg/profile/recursion.h: which functions are recursive, and which arcs count some cost twice as a
 * result. */
#ifndef CG_RECURSION_H
#define CG_RECURSION_H

#include "cg/profile/tree.h"

/* By master: it is twice in some stack, or else on a cycle. The tree is needed only for stacks. The
 * caller frees the array. */
bool *cg_find_recursion(const cg_profile *profile, const cg_tree *tree);

/* Under recursion the calls along an arc run inside one another, and their costs overlap. */
bool cg_arc_is_overcounted(const cg_profile *profile, const bool *is_recursive, const cg_arc *arc);

#endif
