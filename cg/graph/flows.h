/* cg/graph/flows.h: the cost that flows along each arc of a profile without whole stacks.
 *
 * Where arcs have costs, those are the flows. A compiler's arcs have none, and are estimated from
 * the copies at their ends: what enters a copy is its stack cost, and what leaves it is that less
 * its self cost. */
#ifndef CG_FLOWS_H
#define CG_FLOWS_H

#include "cg/graph/graph.h"

/* Costs are in the units in which the metric stores them. */
struct cg_flows {
    cg_id *place;     /* by copy: its place in an order with callers first (call_order.h) */
    double *along;    /* by arc */
    double *gc_along; /* by arc: the garbage collection that was caused below it */
    double *own_gc;   /* by copy: the garbage collection that it caused, and no callee did */
};

/* `node_of` is by copy, and only breaks ties. O((copies + arcs) log copies). */
cg_flows *cg_flows_new(const cg_profile *profile, const cg_id *node_of, const cg_metric *metric);
void cg_flows_free(cg_flows *flows);

/* The flows of the graph's own metric, for a graph that has `flows`. The first call computes them,
 * since a table needs none. They belong to the graph. */
const cg_flows *cg_graph_flows(const cg_graph *graph);

/* False for a recursive call. The other arcs form no cycle. */
static inline bool cg_flows_lead_down(const cg_flows *flows, const cg_arc *arc)
{
    return flows->place[arc->from] < flows->place[arc->to];
}

#endif
