/* cg/graph/likely_stacks.h: likely stacks for a profile that has only callers and callees.
 *
 * Each copy's self cost is shared among its callers by the flows along their arcs, and so on
 * upwards. Self costs are therefore right, and the rest is an estimate. Recursive calls are not
 * followed, so a stack holds each copy once. Garbage collection that the profile keeps apart is
 * charged to the copies that caused it, and not to the collector. */
#ifndef CG_LIKELY_STACKS_H
#define CG_LIKELY_STACKS_H

#include "cg/graph/flows.h"

/* Receives the stacks as a tree of frames, which it numbers itself. Frame 0 is the root. */
typedef struct {
    void *context;
    /* Returns the frame in which the node runs when `parent` calls it. */
    cg_id (*enter)(void *context, cg_id parent, cg_id node);
    /* Adds a whole number to the frame's cost; `node` is the one that incurred it. */
    void (*charge)(void *context, cg_id frame, cg_id node, double cost, bool is_gc);
} cg_stack_receiver;

/* Hands over the metric's costs times `unit_value`. `node_of` is by copy, and the flows are the
 * metric's. */
void cg_likely_stacks(const cg_profile *profile, const cg_id *node_of, const cg_metric *metric,
                      const cg_flows *flows, double unit_value, cg_stack_receiver receiver);

#endif
