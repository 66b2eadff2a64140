#include "cg/graph/graph.h"

#include "cg/graph/flows.h"
#include "cg/graph/ids.h"
#include "cg/graph/measure.h"
#include "cg/graph/partition.h"
#include "cg/names/kind.h"
#include "cg/profile/tree.h"

static cg_graph *new_empty_graph(const cg_profile *profile, const cg_graph_options *options)
{
    const cg_metric *metric = &profile->metrics.items[options->metric];
    cg_graph *graph = CG_NEW(cg_graph, 1);
    graph->profile = profile;
    graph->metric = options->metric;
    graph->metric_name = cg_graph_clean(graph, metric->name);
    graph->unit = cg_graph_clean(graph, metric->unit);
    graph->title = cg_graph_clean(graph, profile->title);
    graph->noun = profile->noun;
    graph->shows_found_files = options->shows_found_files;
    graph->total = metric->total;
    graph->scale = cg_metric_scale(metric);
    graph->node_of = cg_resize(NULL, profile->copies.count, sizeof(cg_id));
    if (cg_profile_is_tree(profile))
        graph->tree = cg_tree_new(profile);
    if (options->split) {
        graph->is_split = CG_NEW(bool, profile->masters.count);
        memcpy(graph->is_split, options->split, profile->masters.count * sizeof(bool));
    }
    graph->has_stack = graph->tree || profile->stack_rule != CG_STACK_NONE;
    graph->estimates_stacks = options->group && graph->has_stack && !graph->tree;
    graph->has_gc = profile->has_gc && (!options->group || graph->estimates_stacks);
    graph->has_calls = profile->copy_calls.values != NULL;
    return graph;
}

cg_graph *cg_graph_new(const cg_profile *profile, const cg_graph_options *options, cg_error *err)
{
    cg_graph *graph = new_empty_graph(profile, options);
    if (!options->group) {
        cg_partition_by_master(graph);
    } else if (!cg_partition_by_group(graph, options, err)) {
        cg_graph_free(graph);
        return NULL;
    }
    cg_ids_settle(graph);
    cg_measure_nodes(graph);
    if (profile->family == CG_FAMILY_STATIC && graph->total)
        graph->flows = CG_NEW(cg_flows, 1);
    return graph;
}

void cg_graph_free(cg_graph *graph)
{
    if (!graph)
        return;
    free(graph->is_master);
    free(graph->comparison);
    free(graph->nodes.items);
    free(graph->node_of);
    free(graph->is_split);
    free(graph->is_recursive);
    cg_flows_free(graph->flows);
    cg_tree_free(graph->tree);
    cg_pool_free(&graph->texts);
    free(graph);
}

bool cg_node_is_many_functions(const cg_graph *graph, cg_id node)
{
    return graph->tree && !graph->grouped && cg_name_is_unknown(graph->nodes.items[node].name);
}

double cg_graph_percent_of_a_sample(const cg_graph *graph)
{
    const cg_metric *metrics = graph->profile->metrics.items;
    cg_id samples = metrics[graph->metric].samples;
    return samples == CG_NONE ? 0 : cg_percent(1, metrics[samples].total);
}
