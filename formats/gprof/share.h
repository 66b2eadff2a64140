/* formats/gprof/share.h: estimates the costs of arcs as gprof does, for reports of gprof -l, whose
 * own figures are wrong. */
#ifndef CG_GPROF_SHARE_H
#define CG_GPROF_SHARE_H

#include "cg/profile/profile.h"

/* Divides the cost of each function, or cycle, among the arcs and call sites that enter it, in
 * proportion to their calls. Their previous costs are replaced. */
void cg_gprof_share_costs(cg_profile *profile);

#endif
