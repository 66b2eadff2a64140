/* render/dot/clusters.h: the subgraphs of -cluster. They follow the edges and only list ids, so the
 * lines of nodes and edges are the same with and without them. */
#ifndef CG_DOT_CLUSTERS_H
#define CG_DOT_CLUSTERS_H

#include "render/writer.h"

#define CG_DOT_CLUSTER_PREFIX "cluster_"

typedef struct {
    const char *cluster, *node; /* ids */
    const cg_node *group;       /* the cluster's figures, or NULL to give none */
} cg_dot_member;
typedef CG_ARRAY(cg_dot_member) cg_dot_members;

/* Adds the node to the list if it is in a cluster. */
void cg_dot_members_add(cg_dot_members *members, const cg_writing *writing, cg_id node);

/* Sorts the members, and appends a subgraph for each of their clusters. */
void cg_dot_add_clusters(cg_buffer *out, const cg_writing *writing, cg_dot_members *members);

#endif
