/* cg/choose/split.h: a diagram's boxes: one for most functions, and one for each caller of those
 * that would otherwise join callers to callees that they never reach. */
#ifndef CG_SPLIT_H
#define CG_SPLIT_H

#include "cg/choose/diagram.h"

/* Adds the plan's boxes, with only `node` and `shown` set. Takes stacks of nodes, which may be
 * empty, and returns them as stacks of boxes. */
cg_stacks cg_split_into_boxes(cg_diagram *diagram, const cg_diagram_plan *plan,
                              const cg_stacks *stacks);

#endif
