#include "cli/pipeline_state.h"

#include "cg/compare/compare.h"

bool cg_pipeline_has_destination(const cg_pipeline *run, bool is_export)
{
    for (size_t i = 0; i < run->request->destinations.count; i++) {
        if (run->request->destinations.items[i].writer->is_export == is_export)
            return true;
    }
    return false;
}

bool cg_pipeline_compares(const cg_pipeline *run, const cg_profile *profile)
{
    return run->runs.sum && profile == run->runs.sum;
}

bool cg_pipeline_groups_by_line(const cg_pipeline *run)
{
    return cg_span_is(cg_span_of(run->options->group), "line");
}

cg_graph *cg_pipeline_graph_of(cg_pipeline *run, const cg_profile *profile, const bool *split,
                               const char *group)
{
    cg_id metric = run->metric == CG_NONE ? profile->default_metric : run->metric;
    cg_graph_options options = {metric, split, group, run->request->asks_about_files,
                                .joins_thread_pools = !run->options->names};
    cg_graph *graph = cg_graph_new(profile, &options, run->err);
    if (!graph)
        return NULL;
    graph->has_stated_owner = run->request->own != NULL;
    if (cg_pipeline_compares(run, profile))
        cg_compare_measure(graph, &run->runs,
                           (cg_compare_options){run->options->normalize, !run->options->noise});
    return graph;
}
