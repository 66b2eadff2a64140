/* formats/dot/doxygen.h: joins Doxygen's graphs, of which each function has its own.
 *
 * A node's URL identifies its function. But the subject of a graph, the function whose callees or
 * callers it shows, has no URL, so it can be identified only once all the graphs have been read. */
#ifndef CG_DOT_DOXYGEN_H
#define CG_DOT_DOXYGEN_H

#include "cg/profile/profile.h"

/* Merges each subject into the function of its name that has the same calls. */
void cg_doxygen_join_subjects(cg_profile *profile);

#endif
