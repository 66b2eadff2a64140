/* cg/profile/merge.h: adding one profile to another. */
#ifndef CG_MERGE_H
#define CG_MERGE_H

#include "cg/base/error.h"
#include "cg/profile/profile.h"

/* False, saying how they differ, unless the two share family, and name and unit of the default
 * metric. */
bool cg_profiles_agree(const cg_profile *first, const cg_profile *second, cg_error *err);

/* Makes what `sum` says of itself hold for a further run too, and leaves it only the metrics that
 * the run has. The two must agree. */
void cg_merge_descriptions(cg_profile *sum, const cg_profile *run);

/* Adds a further run of the same build: functions are the same only at the very same place. The two
 * must agree. After an overflow, which yields false, `sum` is fit only to be freed. */
bool cg_profile_merge(cg_profile *sum, const cg_profile *run);

/* Widens the rule for stack costs to one that holds for the run too. */
void cg_merge_stack_rules(cg_profile *sum, const cg_profile *run);

#endif
