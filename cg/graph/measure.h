/* cg/graph/measure.h: the figures of a graph's nodes. */
#ifndef CG_MEASURE_H
#define CG_MEASURE_H

#include "cg/graph/graph.h"
#include "cg/profile/figures.h"

/* The nodes as classes of copies. Borrows from the graph. */
cg_classes cg_graph_classes(const cg_graph *graph);

/* By node, for any metric of the graph's profile. O(copies + arcs). The caller frees the array. */
cg_costs *cg_measure_costs(const cg_graph *graph, cg_id metric);

/* Fills in each node's figures, and whether it is recursive. */
void cg_measure_nodes(cg_graph *graph);

#endif
