/* cg/graph/measure.h: the figures of a graph's nodes. */
#ifndef CG_MEASURE_H
#define CG_MEASURE_H

#include "cg/graph/graph.h"

typedef struct {
    cg_figure self, stack, gc;
} cg_costs;

/* By node, for any metric of the graph's profile. O(copies + arcs). The caller frees the array. */
cg_costs *cg_measure_costs(const cg_graph *graph, cg_id metric);

/* Fills in each node's `calls` and `recursive`. */
void cg_measure_calls(cg_graph *graph);
void cg_measure_recursion(cg_graph *graph);

#endif
