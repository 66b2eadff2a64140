/* cg/graph/landmarks.h: the functions by which one that has no name of its own can be known.
 *
 * A lambda's line moves with every edit above it, and its number with every lambda inserted before
 * it. What surrounds it mostly stays. No cost has a say here. */
#ifndef CG_LANDMARKS_H
#define CG_LANDMARKS_H

#include "cg/profile/profile.h"

/* Names of masters; NULL where there is none. */
typedef struct {
    /* Only a compiler's graph has the same calls in every run. Of several, the user's own function
     * wins, then the name that sorts first. */
    const char *caller, *callee;
    /* Otherwise: the last named function that starts before it in its file, which mostly encloses
     * it. */
    const char *preceding;
} cg_landmarks;

/* Its name ends in MLton's "fn", or in brackets: "<lambda>", "{closure}", "f.<case nil>". */
bool cg_master_is_nameless(const cg_profile *profile, const cg_master *master);

/* By master. The caller frees the array. */
cg_landmarks *cg_landmarks_find(const cg_profile *profile);

#endif
