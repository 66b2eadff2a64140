/* cg/graph/group_stacks.h: the stack costs of groups, in a profile without whole stacks. */
#ifndef CG_GROUP_STACKS_H
#define CG_GROUP_STACKS_H

#include "cg/profile/figures.h"

/* Sets each group's `stack`, and its `gc` if the groups have one, to an estimate. The costs of a
 * group's functions cannot simply be added up, since they overlap where one calls another. */
void cg_estimate_group_stacks(const cg_classes *groups, const cg_metric *metric, cg_costs *costs);

#endif
