/* cg/profile/shape.h: -focus, -ignore and -fold, which change a profile's numbers. Totals stay, so
 * that percentages remain shares of the whole run. Costs by source line are dropped. */
#ifndef CG_SHAPE_H
#define CG_SHAPE_H

#include "cg/profile/profile.h"

/* Each is by copy, or NULL. */
typedef struct {
    const bool *focus;  /* keep only the samples whose stack holds one of these */
    const bool *ignore; /* drop the samples whose stack holds one of these */
    const bool *fold;   /* take these out of every stack, except as its outermost frame */
} cg_shaping;

/* For the stacks family. Exact; O(copies). */
void cg_shape_stacks(cg_profile *profile, const cg_shaping *shaping);

/* Whether the profile has arcs with costs to share out. */
bool cg_can_fold_arcs(const cg_profile *profile);

/* Removes the selected copies, and shares their cost among their callers in proportion, as an
 * estimate. The stack costs of the rest do not change. */
void cg_fold_arcs(cg_profile *profile, const bool *fold);

/* Moves the copies, arcs and sites, with all their columns, to a new profile, and leaves the
 * masters and texts. The new one is good only for reading those, and for cg_profile_free. */
cg_profile *cg_shape_detach(cg_profile *profile);

/* Adds to `profile` the like of a detached copy, with its calls and attributes but no costs. */
cg_id cg_shape_reattach(cg_profile *profile, const cg_profile *old, cg_id old_id, cg_copy copy);

#endif
