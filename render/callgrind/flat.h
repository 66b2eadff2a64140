/* render/callgrind/flat.h: a profile of any family, recast in the terms of a callgrind file. */
#ifndef CG_CALLGRIND_FLAT_H
#define CG_CALLGRIND_FLAT_H

#include "cg/profile/links.h"

typedef struct {
    /* Of the arcs family, with clean texts and the source's metric ids. Each copy is one function
     * of the file and each site one cost line: together the sites hold all of the cost. The `self`
     * columns are filled, and so is `stack` if the rule is CG_STACK_RECORDED. */
    cg_profile *profile;
    cg_id_list kinds; /* by site: the cg_edge_kind of a call */
    /* By metric, then site: the part of a call's cost that no enclosing call of the same function
     * holds already, as far as the source tells. */
    cg_column *fresh;
    /* By metric, then copy: the most that it can have cost. 0 where `stack` says how much. */
    cg_column *ceilings;
    cg_components cycles; /* of copies */
    bool has_calls;
    bool has_lines; /* otherwise all of a function's sites are on its first line */
} cg_flat;

/* O(metrics * (copies + arcs + sites)). Sums that would pass 2^64 - 1, as only those of recursive
 * calls can, stop there and become estimates. */
cg_flat cg_flat_new(const cg_profile *source);
void cg_flat_free(cg_flat *flat);

#endif
