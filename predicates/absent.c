/* Finds out whether an expression must select nothing, because it names a function, file, module or
 * package that the profile does not have. */
#include "predicates/program.h"

static bool is_absent(const cg_step *step, const cg_graph *graph)
{
    if (step->op->apply == cg_select_place) {
        bool *matched = cg_masters_in_place(graph->profile, step), is_empty = !matched;
        free(matched);
        return is_empty;
    }
    if (step->op->apply != cg_select_named || cg_step_means_main(step))
        return false;
    cg_name_matches found = cg_lookup_functions(cg_step_query(step), graph->profile, graph);
    free(found.masters);
    return !found.count;
}

/* Runs the steps without computing any set. In place of each set, the stack holds the step whose
 * absent name makes that set empty, or CG_NONE if it may have members. */
static cg_id find_emptying_step(const cg_predicate *predicate, const cg_graph *graph)
{
    cg_id *causes = cg_ids_new(predicate->steps.count);
    size_t depth = 0;
    for (cg_id id = 0; id < predicate->steps.count; id++) {
        const cg_step *step = &predicate->steps.items[id];
        size_t operands = cg_step_operands(step);
        depth -= operands;
        cg_id first = causes[depth], second = operands == 2 ? causes[depth + 1] : CG_NONE;
        if (!operands)
            causes[depth] = step->op == &cg_operator_none || is_absent(step, graph) ? id : CG_NONE;
        else if (strcmp(step->op->name, "not") == 0)
            causes[depth] = CG_NONE;
        else if (strcmp(step->op->name, "or") == 0)
            causes[depth] = first == CG_NONE ? CG_NONE : second;
        else
            causes[depth] = CG_MIN(first, second);
        depth++;
    }
    cg_id cause = causes[0];
    free(causes);
    return cause;
}

bool cg_predicate_absent_name(const cg_predicate *predicate, const cg_graph *graph, cg_buffer *why)
{
    cg_id cause = find_emptying_step(predicate, graph);
    const cg_step *step = cause == CG_NONE ? NULL : &predicate->steps.items[cause];
    if (!step || step->op == &cg_operator_none)
        return false;
    if (step->op->apply == cg_select_place)
        cg_buffer_format(why, "\"%.200s\" matches no %s", cg_pattern_text(step->pattern),
                         step->op->name);
    else
        cg_step_explain_no_match(why, step, graph->profile);
    return true;
}
