/* cg/profile/shape.h: shaping, which means applying -focus, -ignore and -fold. These change a
 * profile's figures. Totals stay the same, so that percentages remain shares of the whole run,
 * unless -relative is given. */
#ifndef CG_SHAPE_H
#define CG_SHAPE_H

#include "cg/profile/profile.h"

/* Each set is by copy, or NULL. */
typedef struct {
    const bool *focus;  /* keep only the samples whose stack holds one of these */
    const bool *ignore; /* drop the samples whose stack holds one of these */
    const bool *fold;   /* take these out of every stack, except as its outermost frame */
    bool relative;      /* totals become what these filters, or -time, have left */
    bool by_line;       /* arcs: last of all, each line becomes a copy (cg/profile/line_copies.h) */
} cg_shaping;

/* Whether the profile has stacks, or arcs with costs to share out. */
bool cg_can_fold(const cg_profile *profile);

/* With stacks this is exact, and O(copies). Arcs can only be folded, as an estimate. The masters
 * keep their ids; all other ids, and all texts, change. */
void cg_shape(cg_profile *profile, const cg_shaping *shaping);

#endif
