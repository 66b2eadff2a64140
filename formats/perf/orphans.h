/* formats/perf/orphans.h: what perf leaves out of inlined frames: the object, the namespace.
 *
 * perf prints "(inlined)" in place of the object even for a real frame, if its symbol differs from
 * its name in the debugging information, as for f.constprop.0. Elsewhere in the file the same
 * function may well come with its object. */
#ifndef CG_PERF_ORPHANS_H
#define CG_PERF_ORPHANS_H

#include "cg/profile/profile.h"

/* Makes one function of each that has no module and its only namesake that has one. The profile's
 * ids and texts may all change. */
void cg_perf_adopt_orphans(cg_profile *profile);

/* Members of std::map<T> and its like are inlined under bare names such as "operator[]" when T is
 * local to a file. Marks as library code those whose neighbours in a stack give them away. */
void cg_perf_mark_bare_library_members(cg_profile *profile);

#endif
