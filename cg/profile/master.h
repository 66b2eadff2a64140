/* cg/profile/master.h: ordering, renaming and marking a profile's functions. */
#ifndef CG_MASTER_H
#define CG_MASTER_H

#include "cg/profile/profile.h"

/* -long-name false: drops the scope from every master's name. Functions that then look alike stay
 * apart, so nothing can be merged into the profile afterwards. */
void cg_profile_shorten_names(cg_profile *profile);

/* -own: a function is the user's if any of its copies is in the set, and otherwise is library
 * code. */
void cg_profile_set_own_code(cg_profile *profile, const bool *copies);

/* Orders masters by line, variant, file, module and name, so that different masters never compare
 * equal. */
int cg_master_compare_position(const cg_master *a, const cg_master *b);

#endif
