/* cg/graph/ids.h: the ids of nodes. Users commit and diff them, so they depend on neither costs nor
 * addresses, and must not change between releases. */
#ifndef CG_IDS_H
#define CG_IDS_H

#include "cg/graph/graph.h"

/* Returns an id for each master, which DOT can quote. It is the name, and for as long as that is
 * ambiguous, " (file)", " [module]", a lambda's landmarks and "#k" are appended in turn. The texts
 * belong to the graph; the caller frees the array. */
const char **cg_ids_of_masters(cg_graph *graph);

/* The id of a split node: its master's, "@" and a hash of the context. */
const char *cg_id_of_split(cg_graph *graph, const char *master_id, uint64_t context_hash);

/* Shortens the ids of groups so that DOT can quote them, makes all ids unique, and then sorts and
 * renumbers the nodes by id. */
void cg_ids_settle(cg_graph *graph);

#endif
