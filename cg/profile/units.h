/* cg/profile/units.h: metrics that measure the same thing in different units. */
#ifndef CG_UNITS_H
#define CG_UNITS_H

#include "cg/base/unit.h"
#include "cg/profile/profile.h"

typedef enum { CG_ANY_UNIT, CG_FINER_UNIT } cg_unit_choice;

/* Converts each metric that `model` has in another unit to that one. Metrics are alike if they have
 * one name, or are both named after their unit, in which case the name changes too. False on
 * overflow, which spoils the profile. */
bool cg_profile_adopt_units(cg_profile *profile, const cg_profile *model, cg_unit_choice choice);

/* -unit: gives this unit to the metrics whose weights the file does not explain. */
void cg_profile_state_unit(cg_profile *profile, const cg_unit *unit);

#endif
