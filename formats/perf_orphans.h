/* formats/perf_orphans.h: frames for which perf names no object.
 *
 * perf prints "(inlined)" in place of the object even for a real frame, if its symbol differs from
 * its name in the debugging information, as for f.constprop.0. Elsewhere in the file the same
 * function may well come with its object. */
#ifndef CG_PERF_ORPHANS_H
#define CG_PERF_ORPHANS_H

#include "cg/profile.h"

/* Makes one function of each that has no module and its only namesake that has one. The profile
 * must hold only masters, frames and self costs so far; its ids and texts may all change. */
void cg_perf_adopt_orphans(cg_profile *profile);

#endif
