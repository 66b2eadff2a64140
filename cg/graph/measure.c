#include "cg/graph/measure.h"

#include "cg/graph/group_stacks.h"
#include "cg/profile/recursion.h"

cg_classes cg_graph_classes(const cg_graph *graph)
{
    return (cg_classes){.profile = graph->profile,
                        .tree = graph->tree,
                        .of = graph->node_of,
                        .count = graph->nodes.count,
                        .is_master = graph->is_master,
                        .has_stack = graph->has_stack,
                        .has_gc = graph->has_gc,
                        .estimate_stacks =
                            graph->estimates_stacks ? cg_estimate_group_stacks : NULL};
}

cg_costs *cg_measure_costs(const cg_graph *graph, cg_id metric)
{
    cg_classes classes = cg_graph_classes(graph);
    return cg_figures_of_classes(&classes, &graph->profile->metrics.items[metric]);
}

static void measure_calls(cg_graph *graph)
{
    cg_classes classes = cg_graph_classes(graph);
    cg_column calls = cg_calls_of_classes(&classes);
    for (cg_id node = 0; node < graph->nodes.count; node++)
        graph->nodes.items[node].calls = cg_column_figure(&calls, node);
    cg_column_free(&calls);
}

/* Returns whether each master is recursive. If nodes and masters correspond one to one, measuring
 * the stack costs has already found that out. */
static bool *find_recursion(const cg_graph *graph, const cg_costs *costs)
{
    const cg_profile *profile = graph->profile;
    if (profile->family != CG_FAMILY_STACKS || graph->grouped || graph->is_split)
        return cg_find_recursion(profile, graph->tree);
    bool *is_recursive = CG_NEW(bool, profile->masters.count);
    for (size_t node = 0; node < graph->nodes.count; node++)
        is_recursive[graph->nodes.items[node].master] = costs[node].repeats;
    return is_recursive;
}

void cg_measure_nodes(cg_graph *graph)
{
    cg_node *nodes = graph->nodes.items;
    graph->is_master = CG_NEW(bool, graph->nodes.count);
    for (size_t i = 0; i < graph->nodes.count; i++)
        graph->is_master[i] = nodes[i].master != CG_NONE && !cg_node_is_split(graph, &nodes[i]);
    cg_costs *costs = cg_measure_costs(graph, graph->metric);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        nodes[i].self = costs[i].self;
        nodes[i].stack = costs[i].stack;
        nodes[i].gc = costs[i].gc;
    }
    graph->is_recursive = find_recursion(graph, costs);
    free(costs);
    if (graph->has_calls)
        measure_calls(graph);
    for (size_t i = 0; i < graph->nodes.count; i++)
        nodes[i].recursive = nodes[i].master != CG_NONE && graph->is_recursive[nodes[i].master];
}
