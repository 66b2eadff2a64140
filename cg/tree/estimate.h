/* cg/tree/estimate.h: likely stacks for a profile that has only callers and callees.
 *
 * Each copy's self cost is shared among its callers by the flows along their arcs, and so on
 * upwards. Self costs are therefore right, and the rest is an estimate. Recursive calls are not
 * followed, so a stack holds each copy once. Garbage collection that the profile keeps apart is
 * charged to the copies that caused it, and not to the collector. */
#ifndef CG_ESTIMATE_H
#define CG_ESTIMATE_H

#include "cg/tree/builder.h"

/* Adds the costs of the graph's own metric, or its base's, times `unit_value`. Only the `kept`
 * nodes get frames. */
void cg_stacks_estimate(cg_stacks_builder *builder, const cg_graph *graph, const cg_metric *metric,
                        double unit_value, const bool *kept);

#endif
