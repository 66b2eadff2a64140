/* formats/gprof/share.h: gprof's way of weighing arcs, for a report in which it could not. */
#ifndef CG_GPROF_SHARE_H
#define CG_GPROF_SHARE_H

#include "cg/profile/profile.h"

/* Shares the cost of each function, or cycle, among the arcs and call sites that enter it, by their
 * calls. The weights that they had are replaced. */
void cg_gprof_share_costs(cg_profile *profile);

#endif
