/* cg/tree/estimate.h: a tree of stacks for a profile that has only callers and callees.
 * cg/graph/likely_stacks.h says how they are estimated. */
#ifndef CG_ESTIMATE_H
#define CG_ESTIMATE_H

#include "cg/tree/builder.h"

/* Adds the costs of the graph's own metric, or its base's, times `unit_value`. Only the `kept`
 * nodes get frames. */
void cg_stacks_estimate(cg_stacks_builder *builder, const cg_graph *graph, const cg_metric *metric,
                        double unit_value, const bool *kept);

#endif
