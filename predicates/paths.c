/* The operators that follow edges. They work on copies: merging those into nodes first would invent
 * paths. */
#include "predicates/program.h"

static void spread_top(cg_evaluation *evaluation, bool to_callers, uint64_t steps)
{
    cg_links_spread(cg_evaluation_links(evaluation, to_callers ? CG_TO_CALLERS : CG_TO_CALLEES),
                    evaluation->sets.items[evaluation->sets.count - 1], steps);
}

void cg_select_reachable(cg_evaluation *evaluation, const cg_step *step)
{
    spread_top(evaluation, step->op->reversed, step->count);
}

void cg_select_neighbours(cg_evaluation *evaluation, const cg_step *step)
{
    spread_top(evaluation, step->op->reversed, 1);
}

void cg_select_between(cg_evaluation *evaluation, const cg_step *step)
{
    (void)step;
    spread_top(evaluation, true, UINT64_MAX);
    bool *callers = evaluation->sets.items[--evaluation->sets.count];
    spread_top(evaluation, false, UINT64_MAX);
    bool *callees = evaluation->sets.items[evaluation->sets.count - 1];
    for (size_t copy = 0; copy < evaluation->profile->copies.count; copy++)
        callees[copy] &= callers[copy];
    free(callers);
}

/* Marks the copies that have a cost, and says whether there are any. */
static bool mark_costly(const cg_profile *profile, cg_id metric_id, bool *set)
{
    const cg_metric *metric = &profile->metrics.items[metric_id];
    bool any = false;
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        any |= set[copy] |= cg_column_value(&metric->self, copy) ||
                            cg_column_value(&metric->stack, copy) ||
                            cg_column_value(&metric->gc, copy);
    }
    return any;
}

void cg_select_entries(cg_evaluation *evaluation)
{
    const cg_graph *graph = evaluation->graph;
    size_t count = evaluation->profile->copies.count;
    bool *set = cg_evaluation_push(evaluation);
    bool has_cost = mark_costly(graph->profile, graph->metric, set);
    if (graph->comparison)
        has_cost = mark_costly(graph->profile, graph->comparison->base_metric, set);
    if (has_cost)
        spread_top(evaluation, true, UINT64_MAX);

    const cg_links *links = cg_evaluation_links(evaluation, CG_TO_CALLEES);
    cg_components cycles = cg_components_of(links);
    bool *is_entered = cg_components_entered(&cycles, links);
    for (size_t copy = 0; copy < count; copy++)
        set[copy] = (set[copy] || !has_cost) && !is_entered[cycles.of[copy]];
    free(is_entered);
    cg_components_free(&cycles);
}
