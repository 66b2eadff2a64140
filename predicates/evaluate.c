/* The loop that runs an expression's steps, and the stack of sets that they work on. */
#include "predicates/program.h"

bool *cg_evaluation_push(cg_evaluation *evaluation)
{
    bool *set = CG_NEW(bool, evaluation->profile->copies.count);
    CG_PUSH(evaluation->sets, set);
    return set;
}

bool *cg_evaluation_top(const cg_evaluation *evaluation)
{
    return evaluation->sets.items[evaluation->sets.count - 1];
}

bool *cg_evaluation_pop(cg_evaluation *evaluation)
{
    return evaluation->sets.items[--evaluation->sets.count];
}

static bool run_step(cg_evaluation *evaluation, const cg_step *step, cg_error *err)
{
    const cg_operator *op = step->op;
    if (op->compares && !evaluation->graph->comparison)
        return cg_fail_usage(err, "(%s) compares two runs: name the earlier with -base", op->name);
    /* Without stack costs this would never select anything, so a -fail-if that used it would always
     * pass. */
    if (op->compares && op->figure == CG_OF_STACK && !evaluation->graph->has_stack)
        return cg_fail_usage(err, "(%s) needs stack costs, and there are none here; use (%s X)",
                             op->name, op->reversed ? "shrank" : "grew");
    op->apply(evaluation, step);
    if (evaluation->failure)
        *err = *evaluation->failure;
    return !evaluation->failure && (!step->pattern || cg_pattern_check(step->pattern, err));
}

bool *cg_predicate_select_copies(cg_predicate *predicate, const cg_graph *graph, const char *option,
                                 cg_notes *notes, cg_error *err)
{
    cg_evaluation evaluation = {
        .graph = graph, .profile = graph->profile, .notes = notes, .option = option};
    bool ok = true;
    for (size_t i = 0; ok && i < predicate->steps.count; i++)
        ok = run_step(&evaluation, &predicate->steps.items[i], err);
    bool *result = ok && evaluation.sets.count ? cg_evaluation_pop(&evaluation) : NULL;
    while (evaluation.sets.count)
        free(cg_evaluation_pop(&evaluation));
    free(evaluation.sets.items);
    cg_links_free(&evaluation.links[CG_TO_CALLEES]);
    cg_links_free(&evaluation.links[CG_TO_CALLERS]);
    return result;
}

bool *cg_predicate_select_nodes(cg_predicate *predicate, const cg_graph *graph, cg_notes *notes,
                                cg_error *err)
{
    bool *copies = cg_predicate_select_copies(predicate, graph, NULL, notes, err);
    if (!copies)
        return NULL;
    bool *nodes = CG_NEW(bool, graph->nodes.count);
    const cg_id *node_of = graph->node_of;
    for (size_t copy = 0, count = graph->profile->copies.count; copy < count; copy++)
        nodes[node_of[copy]] |= copies[copy];
    free(copies);
    return nodes;
}
