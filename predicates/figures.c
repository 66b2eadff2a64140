/* The operators that test a node's figures. When a node passes, all of its copies are selected. */
#include "predicates/program.h"

static void push_nodes(cg_evaluation *evaluation, const bool *nodes)
{
    bool *set = cg_evaluation_push(evaluation);
    const cg_id *node_of = evaluation->graph->node_of;
    for (size_t copy = 0, count = evaluation->profile->copies.count; copy < count; copy++)
        set[copy] = nodes[node_of[copy]];
}

typedef bool node_test(const cg_graph *graph, cg_id node, const cg_step *step);

static void push_nodes_that(cg_evaluation *evaluation, const cg_step *step, node_test *passes)
{
    const cg_graph *graph = evaluation->graph;
    bool *nodes = CG_NEW(bool, graph->nodes.count);
    for (cg_id node = 0; node < graph->nodes.count; node++)
        nodes[node] = passes(graph, node, step);
    push_nodes(evaluation, nodes);
    free(nodes);
}

static cg_figure tested_figure(const cg_graph *graph, cg_id id, const cg_step *step)
{
    const cg_node *node = &graph->nodes.items[id];
    if (step->op->figure == CG_OF_SELF)
        return node->self;
    if (graph->profile->traits.missing_costs_are_zero &&
        graph->profile->stack_rule == CG_STACK_NONE)
        return cg_exact(0);
    return step->op->figure == CG_OF_STACK ? node->stack : node->gc;
}

static void explain_missing_figure(cg_evaluation *evaluation, const cg_step *step)
{
    const cg_graph *graph = evaluation->graph;
    bool is_stack = step->op->figure == CG_OF_STACK;
    if (step->op->figure == CG_OF_SELF || (is_stack ? graph->has_stack : graph->has_gc))
        return;
    bool is_lost = is_stack ? graph->profile->stack_rule != CG_STACK_NONE : graph->profile->has_gc;
    const char *advice = is_lost ? NULL : graph->profile->traits.stack_advice;
    cg_warn(evaluation->notes, "(%s) tests %s costs, and %s%s%s", step->op->name,
            is_stack ? "stack" : "GC",
            is_lost ? "this profile cannot give them for groups" : "this profile has none",
            advice ? ": " : "", advice ? advice : "");
}

static bool reaches_threshold(const cg_graph *graph, cg_id node, const cg_step *step)
{
    cg_figure figure = tested_figure(graph, node, step);
    return figure.known && cg_percent(figure.value, graph->total) >= step->percent + step->shift;
}

void cg_predicate_shift_thresholds(cg_predicate *predicate, double points)
{
    for (size_t i = 0; i < predicate->steps.count; i++)
        predicate->steps.items[i].shift = points;
}

void cg_select_threshold(cg_evaluation *evaluation, const cg_step *step)
{
    explain_missing_figure(evaluation, step);
    push_nodes_that(evaluation, step, reaches_threshold);
}

static int compare_falling(const void *context, cg_id a, cg_id b)
{
    const cg_cost *costs = context;
    return CG_COMPARE(costs[b], costs[a]);
}

void cg_select_top(cg_evaluation *evaluation, const cg_step *step)
{
    const cg_graph *graph = evaluation->graph;
    explain_missing_figure(evaluation, step);
    cg_cost *costs = CG_NEW(cg_cost, graph->nodes.count);
    for (cg_id node = 0; node < graph->nodes.count; node++)
        costs[node] = tested_figure(graph, node, step).value;
    /* The sort is stable and the nodes are in order of id, so ties are broken by id. */
    cg_id *ranked = cg_ids_in_order(graph->nodes.count, compare_falling, costs);
    bool *nodes = CG_NEW(bool, graph->nodes.count);
    for (size_t rank = 0; rank < graph->nodes.count && rank < step->count; rank++)
        nodes[ranked[rank]] = costs[ranked[rank]] > 0;
    push_nodes(evaluation, nodes);
    free(nodes);
    free(ranked);
    free(costs);
}

static bool is_called_enough(const cg_graph *graph, cg_id node, const cg_step *step)
{
    cg_figure calls = graph->nodes.items[node].calls;
    return calls.known && calls.value >= step->count;
}

void cg_select_calls(cg_evaluation *evaluation, const cg_step *step)
{
    if (!evaluation->graph->has_calls)
        cg_warn(evaluation->notes, "(calls) tests call counts, and this profile has none");
    push_nodes_that(evaluation, step, is_called_enough);
}

static bool has_changed(const cg_graph *graph, cg_id node, const cg_step *step)
{
    const cg_change *change = &graph->comparison->changes[node];
    bool of_self = step->op->figure == CG_OF_SELF || cg_graph_change_goes_by_self(graph, node);
    double percent = (of_self ? change->net_self_percent : change->net_stack_percent) *
                     (step->op->reversed ? -1 : 1);
    return percent > 0 && percent >= step->percent;
}

void cg_select_changed(cg_evaluation *evaluation, const cg_step *step)
{
    push_nodes_that(evaluation, step, has_changed);
}

static bool is_one_sided(const cg_graph *graph, cg_id node, const cg_step *step)
{
    const cg_change *change = &graph->comparison->changes[node];
    return step->op->reversed ? change->removed : change->added;
}

void cg_select_one_sided(cg_evaluation *evaluation, const cg_step *step)
{
    push_nodes_that(evaluation, step, is_one_sided);
}
