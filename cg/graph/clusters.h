/* cg/graph/clusters.h: for -cluster, the sets of nodes that a drawing frames together. */
#ifndef CG_CLUSTERS_H
#define CG_CLUSTERS_H

#include "cg/graph/keys.h"

struct cg_clusters {
    /* The same profile grouped by the key. A cluster is a node of this graph, so it has the name
     * and figures that -group would give it. */
    cg_graph *groups;
    /* By node of the clustered graph. CG_NONE where a node has no value, or its copies disagree. */
    cg_id *of_node;
};

/* Takes over `groups`, which must be the graph's profile grouped by `key`. O(copies). */
cg_clusters *cg_clusters_new(const cg_graph *graph, cg_key key, cg_graph *groups);
void cg_clusters_free(cg_clusters *clusters);

/* The node's cluster, or CG_NONE. The graph need not have clusters. */
static inline cg_id cg_cluster_of(const cg_graph *graph, cg_id node)
{
    return graph->clusters ? graph->clusters->of_node[node] : CG_NONE;
}

static inline const cg_node *cg_cluster_group(const cg_graph *graph, cg_id cluster)
{
    return &graph->clusters->groups->nodes.items[cluster];
}

#endif
