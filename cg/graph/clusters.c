#include "cg/graph/clusters.h"

cg_clusters *cg_clusters_new(const cg_graph *graph, cg_key key, cg_graph *groups)
{
    cg_clusters *clusters = CG_NEW(cg_clusters, 1);
    *clusters = (cg_clusters){groups, cg_ids_new(graph->nodes.count)};
    cg_pool texts = {0};
    const char **values = cg_key_values_of_nodes(key, graph, &texts);
    for (cg_id copy = 0; copy < graph->profile->copies.count; copy++) {
        if (values[graph->node_of[copy]])
            clusters->of_node[graph->node_of[copy]] = groups->node_of[copy];
    }
    free(values);
    cg_pool_free(&texts);
    return clusters;
}

void cg_clusters_free(cg_clusters *clusters)
{
    if (!clusters)
        return;
    cg_graph_free(clusters->groups);
    free(clusters->of_node);
    free(clusters);
}
