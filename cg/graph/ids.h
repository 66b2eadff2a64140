/* cg/graph/ids.h: the ids of nodes, which users commit and diff. They hold no rank and no address.
 */
#ifndef CG_IDS_H
#define CG_IDS_H

#include "cg/graph/graph.h"

/* By master, and fit for DOT: its name; where that repeats, with " (file)", then " [module]", then
 * a lambda's landmarks, then "#k". The texts belong to the graph; the caller frees the array. */
const char **cg_ids_of_masters(cg_graph *graph);

/* The id of a split node: its master's, "@" and a hash of the context. */
const char *cg_id_of_split(cg_graph *graph, const char *master_id, uint64_t context_hash);

/* Makes the ids of groups short and fit for DOT, and all ids unique, and renumbers the nodes in
 * their order. */
void cg_ids_settle(cg_graph *graph);

#endif
