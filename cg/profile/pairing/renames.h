/* cg/profile/pairing/renames.h: pairs the functions that were renamed, after pairing by name has
 * left each of them on one side. Costs are not compared, so a regression cannot be paired away. */
#ifndef CG_RENAMES_H
#define CG_RENAMES_H

#include "cg/profile/pairing/surroundings.h"

/* Whether each side has a function that the other lacks. */
bool cg_renames_are_possible(const cg_profile *functions);

/* `functions` has the masters that cg_pair_functions made, and `sides` is by side. Returns, by
 * function, what it is on the other side: itself, the function that it was renamed from or to, or
 * CG_NONE. Near-linear in the functions and calls. The caller frees the array. */
cg_id *cg_find_renames(const cg_profile *functions, cg_surroundings *sides);

#endif
