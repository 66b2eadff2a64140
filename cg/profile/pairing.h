/* cg/profile/pairing.h: which functions of two builds are the same.
 *
 * Lines, addresses and directories move between builds, so none of them need agree. Functions pair
 * by name, and namesakes by as much of their file and module as has stayed, and then by their
 * order. */
#ifndef CG_PAIRING_H
#define CG_PAIRING_H

#include "cg/profile/profile.h"

/* By master of `other`: the master of `profile` that is the same function, or CG_NONE. The caller
 * frees the array. */
cg_id *cg_pair_masters(const cg_profile *profile, const cg_profile *other);

/* Whether, paired so, a function that matters is at another place in each: they are then of
 * different builds. */
bool cg_pairs_have_moved(const cg_profile *profile, const cg_profile *other, const cg_id *partners);

/* Adds to `profile` each master of `other` that has no partner, and notes it in `partners`. */
void cg_pair_add_leftovers(cg_profile *profile, const cg_profile *other, cg_id *partners);

#endif
