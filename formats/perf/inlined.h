/* formats/perf/inlined.h: restores the object and the namespace, which perf omits from inlined
 * frames.
 *
 * perf prints "(inlined)" in place of the object even for a real frame, if its symbol differs from
 * its name in the debugging information, as for f.constprop.0. The same function often appears with
 * its object elsewhere in the file. */
#ifndef CG_PERF_INLINED_H
#define CG_PERF_INLINED_H

#include "cg/profile/profile.h"

/* Merges each function that has no module into the function of the same name that has one, if there
 * is exactly one such. The profile's ids and texts may all change. */
void cg_perf_restore_modules(cg_profile *profile);

/* When T is local to a file, members of templates such as std::map<T> are inlined under bare names
 * such as "operator[]". Marks these as library code if their caller or callee shows that they are.
 */
void cg_perf_mark_bare_library_members(cg_profile *profile);

#endif
