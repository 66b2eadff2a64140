/* The operators that follow edges. They work on copies: merging those into nodes first would invent
 * paths. */
#include "predicates/program.h"

#include "cg/profile/entries.h"
#include "cg/profile/remap.h"

/* Extends the set to the copies that differ from a member only in the calling line or the samples'
 * labels. Otherwise a selection would depend on whether some output had asked the readers to keep
 * those apart. */
static void spread_over_contexts(const cg_profile *profile, bool *set)
{
    cg_profile *frames = cg_profile_new_like(profile);
    cg_remap map = cg_remap_new(frames, profile, (cg_remap_plan){.without_contexts = true});
    bool *has_frame = CG_NEW(bool, frames->copies.count);
    for (size_t copy = 0; copy < profile->copies.count; copy++)
        has_frame[map.copy[copy]] |= set[copy];
    for (size_t copy = 0; copy < profile->copies.count; copy++)
        set[copy] = has_frame[map.copy[copy]];
    free(has_frame);
    cg_remap_free(&map);
    cg_profile_free(frames);
}

static const cg_links *links_of(cg_evaluation *evaluation, cg_direction direction)
{
    if (!evaluation->links[direction].first)
        evaluation->links[direction] = cg_links_of_copies(evaluation->profile, direction);
    return &evaluation->links[direction];
}

static void spread_top(cg_evaluation *evaluation, cg_direction direction, uint64_t steps)
{
    cg_links_spread(links_of(evaluation, direction), cg_evaluation_top(evaluation), steps);
    const cg_profile *profile = evaluation->profile;
    if (direction == CG_TO_CALLERS && profile->family == CG_FAMILY_STACKS &&
        profile->contexts.count)
        spread_over_contexts(profile, cg_evaluation_top(evaluation));
}

void cg_select_reachable(cg_evaluation *evaluation, const cg_step *step)
{
    bool takes_depth = strchr(step->op->arguments, 'n'); /* succ and pred go one step */
    spread_top(evaluation, step->op->reversed ? CG_TO_CALLERS : CG_TO_CALLEES,
               takes_depth ? step->count : 1);
}

void cg_select_between(cg_evaluation *evaluation, const cg_step *step)
{
    (void)step;
    spread_top(evaluation, CG_TO_CALLERS, UINT64_MAX);
    bool *callers = cg_evaluation_pop(evaluation);
    spread_top(evaluation, CG_TO_CALLEES, UINT64_MAX);
    bool *callees = cg_evaluation_top(evaluation);
    for (size_t copy = 0; copy < evaluation->profile->copies.count; copy++)
        callees[copy] &= callers[copy];
    free(callers);
}

/* Marks the copies that have a cost, and says whether there are any. */
static bool mark_costly(const cg_profile *profile, const cg_metric *metric, bool *set)
{
    bool any = false;
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        set[copy] |= cg_column_value(&metric->self, copy) ||
                     cg_column_value(&metric->stack, copy) || cg_column_value(&metric->gc, copy);
        any |= set[copy];
    }
    return any;
}

void cg_select_entries(cg_evaluation *evaluation)
{
    const cg_graph *graph = evaluation->graph;
    size_t count = evaluation->profile->copies.count;
    bool *set = cg_evaluation_push(evaluation);
    bool has_cost = mark_costly(graph->profile, &graph->profile->metrics.items[graph->metric], set);
    if (graph->comparison)
        has_cost = mark_costly(graph->profile, graph->comparison->base, set);
    if (has_cost)
        spread_top(evaluation, CG_TO_CALLERS, UINT64_MAX);

    bool *is_entry = cg_entries_find(links_of(evaluation, CG_TO_CALLEES), NULL, NULL);
    for (size_t copy = 0; copy < count; copy++)
        set[copy] = (set[copy] || !has_cost) && is_entry[copy];
    free(is_entry);
}
