/* cg/graph/landmarks.h: named functions near a lambda, which identify it in its node id.
 *
 * A lambda's line changes with every edit above it, and its number with every lambda inserted
 * before it, but the functions around it usually stay. Costs are not used, since they vary between
 * runs. */
#ifndef CG_LANDMARKS_H
#define CG_LANDMARKS_H

#include "cg/profile/profile.h"

/* Names of masters; NULL where there is none. */
typedef struct {
    /* Set only if the arcs come from a compiler, because only those are the same in every run. Of
     * several, the user's own function is preferred, and then the name that sorts first. */
    const char *caller, *callee;
    /* Otherwise: the last named function that starts before it in its file. That is usually the
     * function that encloses it. */
    const char *preceding;
} cg_landmarks;

/* cg_name_is_lambda, with the keyword that this profile's language uses for lambdas. */
bool cg_master_is_lambda(const cg_profile *profile, const cg_master *master);

/* By master. The caller frees the array. */
cg_landmarks *cg_landmarks_find(const cg_profile *profile);

#endif
