/* The table of all operators, and the set operators: and, or, not, all and none. */
#include "predicates/program.h"

static void select_constant(cg_evaluation *evaluation, const cg_step *step)
{
    memset(cg_evaluation_push(evaluation), !step->op->reversed, evaluation->profile->copies.count);
}

static void select_complement(cg_evaluation *evaluation, const cg_step *step)
{
    (void)step;
    bool *set = cg_evaluation_top(evaluation);
    for (size_t copy = 0, count = evaluation->profile->copies.count; copy < count; copy++)
        set[copy] = !set[copy];
}

static void select_combination(cg_evaluation *evaluation, const cg_step *step)
{
    bool *second = cg_evaluation_pop(evaluation);
    bool *first = cg_evaluation_top(evaluation);
    bool is_union = step->op->reversed;
    for (size_t copy = 0, count = evaluation->profile->copies.count; copy < count; copy++)
        first[copy] = is_union ? first[copy] | second[copy] : first[copy] & second[copy];
    free(second);
}

const cg_operator cg_operator_pattern = {"a pattern", "P", .apply = cg_select_named};
const cg_operator cg_operator_all = {"all", "", .apply = select_constant};
const cg_operator cg_operator_none = {"none", "", select_constant, .reversed = true};

const cg_operator cg_operators[] = {
    {"and", "*", .apply = select_combination},
    {"or", "*", select_combination, .reversed = true},
    {"not", "E", .apply = select_complement},
    {"from", "En", .apply = cg_select_reachable},
    {"to", "En", cg_select_reachable, .reversed = true},
    {"succ", "E", .apply = cg_select_reachable},
    {"pred", "E", cg_select_reachable, .reversed = true},
    {"between", "EE", .apply = cg_select_between},
    {"is", "T", .apply = cg_select_named},
    {"file", "P", .apply = cg_select_place},
    {"module", "P", cg_select_place, .reversed = true},
    {"package", "P", cg_select_place, .reversed = true},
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
    {0},
};

cg_predicate_traits cg_predicate_traits_of(const cg_predicate *predicate)
{
    cg_predicate_traits traits = {0};
    for (size_t i = 0; predicate && i < predicate->steps.count; i++) {
        const cg_operator *op = predicate->steps.items[i].op;
        if (op->compares && !traits.comparing_operator)
            traits.comparing_operator = op->name;
        traits.reads_costs |= op->figure != CG_OF_NOTHING;
        traits.reads_attributes |= op->apply == cg_select_attribute;
        if (op->apply == cg_select_attribute)
            traits.reads_threads |= cg_is_thread_key(cg_span_of(predicate->steps.items[i].text));
        traits.reads_files |=
            op->apply == cg_select_library || (op->apply == cg_select_place && !op->reversed);
        traits.is_negation = op->apply == select_complement; /* the last step is the outermost */
    }
    return traits;
}
