#include "cg/tree/estimate.h"

#include "cg/graph/likely_stacks.h"

typedef struct {
    cg_stacks_builder *builder;
    const bool *kept;
} receiving;

static cg_id enter(void *context, cg_id parent, cg_id node)
{
    receiving *work = context;
    return work->kept[node] ? cg_frames_enter(&work->builder->frames, parent, node) : parent;
}

static void charge(void *context, cg_id frame, cg_id node, double cost, bool is_gc)
{
    receiving *work = context;
    cg_frame_cost parts = {cost, is_gc ? 0 : cost, is_gc ? cost : 0};
    cg_stacks_charge(work->builder, frame, node, parts);
}

void cg_stacks_estimate(cg_stacks_builder *builder, const cg_graph *graph, const cg_metric *metric,
                        double unit_value, const bool *kept)
{
    const cg_profile *profile = graph->profile;
    bool is_known = graph->flows && metric == &profile->metrics.items[graph->metric];
    cg_flows *own_flows = is_known ? NULL : cg_flows_new(profile, graph->node_of, metric);
    receiving work = {builder, kept};
    cg_likely_stacks(profile, graph->node_of, metric, is_known ? cg_graph_flows(graph) : own_flows,
                     unit_value, (cg_stack_receiver){&work, enter, charge});
    cg_flows_free(own_flows);
}
