#include "cg/compare/compare.h"
#include "render/picture/words/parts.h"

static cg_culprit largest_self_change(const cg_view *view)
{
    cg_culprit largest = {CG_NONE, 0, false};
    for (cg_id i = 0; i < view->nodes.count; i++) {
        const cg_change *change = &view->graph->comparison->changes[view->nodes.items[i]];
        if (change->significant_self && fabs(change->self_percent) > fabs(largest.percent))
            largest = (cg_culprit){i, change->self_percent, false};
    }
    return largest;
}

/* To say that the whole run changed is to name nobody. */
static bool holds_the_run(const cg_graph *graph, cg_id node)
{
    return cg_graph_heat(graph, &graph->nodes.items[node]) >= 95;
}

cg_culprit cg_culprit_of(const cg_view *view)
{
    const cg_graph *graph = view->graph;
    if (!graph->comparison)
        return (cg_culprit){CG_NONE, 0, false};
    const cg_change *changes = graph->comparison->changes;
    cg_culprit culprit = largest_self_change(view);
    bool *kept = CG_NEW(bool, graph->nodes.count);
    for (size_t node = 0; graph->has_stack && node < graph->nodes.count; node++)
        kept[node] = view->kept[node] && changes[node].significant_stack;
    cg_view *suspects = cg_view_new(graph, kept);
    cg_error ignored; /* the picture is right without a culprit too */
    cg_id *causes = suspects->nodes.count ? cg_view_rank_causes(suspects, &ignored) : NULL;
    if (causes && fabs(changes[causes[0]].stack_percent) > 2 * fabs(culprit.percent) &&
        (culprit.node == CG_NONE || !holds_the_run(graph, causes[0])))
        culprit = (cg_culprit){view->position[causes[0]], changes[causes[0]].stack_percent, true};
    free(causes);
    cg_view_free(suspects);
    free(kept);
    return culprit;
}
