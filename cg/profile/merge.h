/* cg/profile/merge.h: adding one profile to another. */
#ifndef CG_MERGE_H
#define CG_MERGE_H

#include "cg/base/error.h"
#include "cg/profile/profile.h"

/* Checks that two profiles can be added or compared: they must have the same family, and a default
 * metric of the same name and unit. If not, the error says how they differ. */
bool cg_profiles_agree(const cg_profile *first, const cg_profile *second, cg_error *err);

/* Updates the description of `sum` (its format, title, caveats and so on) to cover one more run,
 * and drops the metrics that the run lacks. The two must agree. */
void cg_merge_descriptions(cg_profile *sum, const cg_profile *run);

/* Adds a further run of the same build: functions are the same only at the very same place. The two
 * must agree. After an overflow, which yields false, `sum` is fit only to be freed. */
bool cg_profile_merge(cg_profile *sum, const cg_profile *run);

/* Widens the rule for stack costs to one that holds for the run too. */
void cg_merge_stack_rules(cg_profile *sum, const cg_profile *run);

#endif
