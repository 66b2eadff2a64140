#include "predicates/gate.h"

#include "predicates/program.h"

cg_gate_traits cg_gate_traits_of(const cg_predicate *predicate)
{
    cg_gate_traits traits = {0};
    bool has_growth = false;
    for (size_t i = 0; i < predicate->steps.count; i++) {
        const cg_step *step = &predicate->steps.items[i];
        traits.tests_figure |=
            step->op->figure != CG_OF_NOTHING || step->op->apply == cg_select_calls;
        if (step->op->apply != cg_select_changed)
            continue;
        traits.tests_change = true;
        if (!step->op->reversed && (!has_growth || step->percent < traits.least_growth))
            traits.least_growth = step->percent;
        has_growth |= !step->op->reversed;
    }
    return traits;
}

/* Names the kind of figure that the operator tests and the graph lacks. Returns NULL if the graph
 * has it. */
static const char *missing_figure(const cg_operator *op, const cg_graph *graph)
{
    if (op->apply == cg_select_calls)
        return graph->has_calls ? NULL : "call counts";
    if (op->figure != CG_OF_NOTHING && graph->profile->traits.has_no_costs)
        return "costs";
    if (op->figure == CG_OF_STACK && !graph->has_stack)
        return "stack costs";
    return op->figure == CG_OF_GC && !graph->has_gc ? "GC costs" : NULL;
}

bool cg_gate_check_figures(const cg_predicate *predicate, const cg_graph *graph, cg_error *err)
{
    for (size_t i = 0; i < predicate->steps.count; i++) {
        const cg_operator *op = predicate->steps.items[i].op;
        const char *missing = missing_figure(op, graph);
        if (!missing)
            continue;
        cg_span of_self = cg_span_of(op->name);
        if (cg_span_take_suffix(&of_self, "-stack") && !graph->profile->traits.has_no_costs)
            return cg_fail_usage(err, "(%s) tests %s, and there are none here; use (%.*s X)",
                                 op->name, missing, (int)of_self.length, of_self.data);
        return cg_fail_usage(err, "(%s) tests %s, and there are none here", op->name, missing);
    }
    return true;
}

/* Whether one step would select the program as a whole. The whole program is treated as a node
 * whose stack cost is the total, or whose self cost is if the graph has no stack costs. */
static bool step_selects_whole(const cg_step *step, const cg_graph *graph, double change)
{
    const cg_operator *op = step->op;
    bool is_its_figure = op->figure == (graph->has_stack ? CG_OF_STACK : CG_OF_SELF);
    if (op->apply != cg_select_changed)
        return is_its_figure || op == &cg_operator_all;
    double size = op->reversed ? -change : change;
    return is_its_figure && size > 0 && size >= step->percent;
}

static bool selects_whole_at(const cg_predicate *predicate, const cg_graph *graph, double change)
{
    bool *stack = CG_NEW(bool, predicate->steps.count + 1);
    size_t depth = 0;
    for (size_t i = 0; i < predicate->steps.count; i++) {
        const cg_step *step = &predicate->steps.items[i];
        depth -= cg_step_operands(step);
        bool *top = &stack[depth++];
        if (strcmp(step->op->name, "and") == 0)
            *top = top[0] && top[1];
        else if (strcmp(step->op->name, "or") == 0)
            *top = top[0] || top[1];
        else if (strcmp(step->op->name, "not") == 0)
            *top = !*top;
        else
            *top = step_selects_whole(step, graph, change);
    }
    bool result = stack[0];
    free(stack);
    return result;
}

bool cg_gate_selects_whole(const cg_predicate *predicate, const cg_graph *graph)
{
    const cg_comparison *comparison = graph->comparison;
    /* A filtered profile's total still includes what the user left out, so a change in that total
     * says nothing about the rest. */
    return comparison && comparison->overall_percent != 0 && !graph->profile->filtered &&
           selects_whole_at(predicate, graph, comparison->total_percent) &&
           !selects_whole_at(predicate, graph, 0);
}
