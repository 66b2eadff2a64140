/* render/callgrind/flat.h: any profile, converted to the functions and cost lines of a callgrind
 * file. */
#ifndef CG_CALLGRIND_FLAT_H
#define CG_CALLGRIND_FLAT_H

#include "cg/profile/links.h"

typedef struct {
    /* A caller/callee profile (CG_FAMILY_ARCS) with clean texts and the source's metric ids. Each
     * copy is one function of the file and each site is one cost line; together the sites hold all
     * of the cost. The `self` columns are filled, and so is `stack` if the rule is
     * CG_STACK_RECORDED. */
    cg_profile *profile;
    cg_id_list kinds; /* by site: the cg_edge_kind of a call */
    /* By metric, then site: the part of a call's cost that is not already counted by an enclosing
     * call of the same function, as far as the source tells. */
    cg_column *uncounted;
    /* By metric, then copy: an upper bound on the inclusive cost, or 0 if `stack` has the exact
     * figure. */
    cg_column *ceilings;
    cg_components cycles; /* of copies */
    bool has_calls;
    bool has_lines; /* otherwise all of a function's sites are on its first line */
} cg_flat;

/* Converts the profile in O(metrics * (copies + arcs + sites)). Sums over recursive calls can
 * exceed 2^64 - 1; they are capped there and marked as estimates. */
cg_flat cg_flat_new(const cg_profile *source);
void cg_flat_free(cg_flat *flat);

#endif
