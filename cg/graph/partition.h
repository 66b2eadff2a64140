/* cg/graph/partition.h: giving each copy its node. Both fill graph->nodes, without figures, and
 * graph->node_of. */
#ifndef CG_PARTITION_H
#define CG_PARTITION_H

#include "cg/graph/graph.h"

/* A node for each master, or several where graph->is_split says so. */
void cg_partition_by_master(cg_graph *graph);

/* A node for each value of a key. Fails, with a usage error, if the profile has no such key. */
bool cg_partition_by_group(cg_graph *graph, const cg_graph_options *options, cg_error *err);

#endif
