/* The table of operators, the ones of set algebra, and the loop that runs them. */
#include "predicates/program.h"

bool *cg_evaluation_push(cg_evaluation *evaluation)
{
    bool *set = CG_NEW(bool, evaluation->profile->copies.count);
    CG_PUSH(evaluation->sets, set);
    return set;
}

const cg_links *cg_evaluation_links(cg_evaluation *evaluation, cg_direction direction)
{
    if (!evaluation->links[direction].first)
        evaluation->links[direction] = cg_links_of_copies(evaluation->profile, direction);
    return &evaluation->links[direction];
}

static void select_constant(cg_evaluation *evaluation, const cg_step *step)
{
    memset(cg_evaluation_push(evaluation), !step->op->reversed, evaluation->profile->copies.count);
}

static void select_complement(cg_evaluation *evaluation, const cg_step *step)
{
    (void)step;
    bool *set = evaluation->sets.items[evaluation->sets.count - 1];
    for (size_t copy = 0, count = evaluation->profile->copies.count; copy < count; copy++)
        set[copy] = !set[copy];
}

static void select_combination(cg_evaluation *evaluation, const cg_step *step)
{
    bool *second = evaluation->sets.items[--evaluation->sets.count];
    bool *first = evaluation->sets.items[evaluation->sets.count - 1];
    bool is_union = step->op->reversed;
    for (size_t copy = 0, count = evaluation->profile->copies.count; copy < count; copy++)
        first[copy] = is_union ? first[copy] | second[copy] : first[copy] & second[copy];
    free(second);
}

const cg_operator cg_operator_pattern = {"a pattern", "P", .apply = cg_select_pattern};
const cg_operator cg_operator_all = {"all", "", .apply = select_constant};
const cg_operator cg_operator_none = {"none", "", select_constant, .reversed = true};

static const cg_operator operators[] = {
    {"and", "*", .apply = select_combination},
    {"or", "*", select_combination, .reversed = true},
    {"not", "E", .apply = select_complement},
    {"from", "En", .apply = cg_select_reachable},
    {"to", "En", cg_select_reachable, .reversed = true},
    {"succ", "E", .apply = cg_select_neighbours},
    {"pred", "E", cg_select_neighbours, .reversed = true},
    {"between", "EE", .apply = cg_select_between},
    {"is", "T", .apply = cg_select_is},
    {"file", "P", .apply = cg_select_file},
    {"module", "P", .apply = cg_select_module},
    {"attr", "KP", .apply = cg_select_attribute},
    {"library", "", .apply = cg_select_library},
    {"recursive", "", .apply = cg_select_recursive},
    {"thresh", "X", cg_select_threshold, .figure = CG_OF_SELF},
    {"thresh-stack", "X", cg_select_threshold, .figure = CG_OF_STACK},
    {"thresh-gc", "X", cg_select_threshold, .figure = CG_OF_GC},
    {"top", "N", cg_select_top, .figure = CG_OF_SELF},
    {"top-stack", "N", cg_select_top, .figure = CG_OF_STACK},
    {"calls", "N", .apply = cg_select_calls},
    {"grew", "C", cg_select_changed, CG_OF_SELF, .compares = true},
    {"shrank", "C", cg_select_changed, CG_OF_SELF, .compares = true, .reversed = true},
    {"grew-stack", "C", cg_select_changed, CG_OF_STACK, .compares = true},
    {"shrank-stack", "C", cg_select_changed, CG_OF_STACK, .compares = true, .reversed = true},
    {"added", "", cg_select_one_sided, .compares = true},
    {"removed", "", cg_select_one_sided, .compares = true, .reversed = true},
};

const cg_operator *cg_operator_at(size_t index)
{
    return index < CG_COUNT(operators) ? &operators[index] : NULL;
}

bool cg_predicate_is_negation(const cg_predicate *predicate)
{
    return predicate->steps.items[predicate->steps.count - 1].op->apply == select_complement;
}

const char *cg_predicate_comparing_operator(const cg_predicate *predicate)
{
    for (size_t i = 0; i < predicate->steps.count; i++) {
        if (predicate->steps.items[i].op->compares)
            return predicate->steps.items[i].op->name;
    }
    return NULL;
}

static bool run_step(cg_evaluation *evaluation, const cg_step *step, cg_error *err)
{
    const cg_operator *op = step->op;
    if (op->compares && !evaluation->graph->comparison)
        return cg_fail_usage(err, "(%s) compares two runs: name the earlier with -base", op->name);
    /* A gate that can never fail is worse than none. */
    if (op->compares && op->figure == CG_OF_STACK && !evaluation->graph->has_stack)
        return cg_fail_usage(err, "(%s) needs stack costs, and there are none here; use (%s X)",
                             op->name, op->reversed ? "shrank" : "grew");
    op->apply(evaluation, step);
    return !step->pattern || cg_pattern_check(step->pattern, err);
}

bool *cg_predicate_select_copies(cg_predicate *predicate, const cg_graph *graph, cg_notes *notes,
                                 cg_error *err)
{
    cg_evaluation evaluation = {.graph = graph, .profile = graph->profile, .notes = notes};
    bool ok = true;
    for (size_t i = 0; ok && i < predicate->steps.count; i++)
        ok = run_step(&evaluation, &predicate->steps.items[i], err);
    bool *result =
        ok && evaluation.sets.count ? evaluation.sets.items[--evaluation.sets.count] : NULL;
    while (evaluation.sets.count)
        free(evaluation.sets.items[--evaluation.sets.count]);
    free(evaluation.sets.items);
    cg_links_free(&evaluation.links[CG_TO_CALLEES]);
    cg_links_free(&evaluation.links[CG_TO_CALLERS]);
    return result;
}

bool *cg_predicate_select_nodes(cg_predicate *predicate, const cg_graph *graph, cg_notes *notes,
                                cg_error *err)
{
    bool *copies = cg_predicate_select_copies(predicate, graph, notes, err);
    if (!copies)
        return NULL;
    bool *nodes = CG_NEW(bool, graph->nodes.count);
    for (size_t copy = 0; copy < graph->profile->copies.count; copy++)
        nodes[graph->node_of[copy]] |= copies[copy];
    free(copies);
    return nodes;
}
