#include "cg/graph/measure.h"

#include "cg/profile/links.h"
#include "cg/profile/tree.h"

static cg_column new_sums(size_t count)
{
    return (cg_column){CG_NEW(cg_cost, count), CG_NEW(uint8_t, count), count, count};
}

static inline void add_cell(cg_column *sums, cg_id at, const cg_column *source, cg_id source_at)
{
    sums->values[at] = cg_cost_saturating_add(sums->values[at], cg_column_value(source, source_at));
    sums->marks[at] |= cg_column_marks(source, source_at);
}

/* By node: the sum over its copies, unless the file states the figure of a whole master. */
static cg_column sum_by_node(const cg_graph *graph, const cg_column *by_copy,
                             const cg_column *by_master)
{
    cg_column sums = new_sums(graph->nodes.count);
    for (cg_id copy = 0; copy < graph->profile->copies.count; copy++)
        add_cell(&sums, graph->node_of[copy], by_copy, copy);
    for (cg_id id = 0; by_master && by_master->values && id < graph->nodes.count; id++) {
        const cg_node *node = &graph->nodes.items[id];
        if (node->master != CG_NONE && !cg_node_is_split(graph, node)) {
            sums.values[id] = cg_column_value(by_master, node->master);
            sums.marks[id] = cg_column_marks(by_master, node->master);
        }
    }
    return sums;
}

/* A sample counts once, however often the node is on its stack. */
static cg_column stacks_from_tree(const cg_graph *graph, const cg_metric *metric)
{
    const cg_tree *tree = graph->tree;
    const cg_column *subtrees = cg_tree_sum(graph->tree, graph->profile, &metric->self);
    cg_column sums = new_sums(graph->nodes.count);
    cg_id *open_end = CG_NEW(cg_id, graph->nodes.count);
    for (cg_id position = 0; position < tree->count; position++) {
        cg_id copy = tree->copy[position], node = graph->node_of[copy];
        if (cg_tree_enter(tree, position, &open_end[node]))
            add_cell(&sums, node, subtrees, copy);
    }
    free(open_end);
    return sums;
}

/* Self plus outgoing calls. On a cycle that counts some cost several times, so it is capped at what
 * the whole cycle costs. gprof, in turn, gives the calls within a cycle no cost at all, so a member
 * has at least what enters the cycle through it. */
static cg_column stacks_from_arcs(const cg_graph *graph, const cg_metric *metric,
                                  const cg_column *self)
{
    size_t count = graph->nodes.count;
    cg_links links = cg_links_of_classes(graph->profile, graph->node_of, count, CG_TO_CALLEES);
    cg_components cycles = cg_components_of(&links);
    cg_column sums = new_sums(count), cycle_sums = new_sums(cycles.count),
              entering = new_sums(count);
    for (cg_id node = 0; node < count; node++) {
        add_cell(&sums, node, self, node);
        add_cell(&cycle_sums, cycles.of[node], self, node);
        for (cg_id link = links.first[node]; link < links.first[node + 1]; link++) {
            if (links.target[link] != node)
                add_cell(&sums, node, &metric->arc, links.arc[link]);
            if (cycles.of[links.target[link]] == cycles.of[node])
                continue;
            add_cell(&cycle_sums, cycles.of[node], &metric->arc, links.arc[link]);
            if (cycles.is_cycle[cycles.of[links.target[link]]])
                add_cell(&entering, links.target[link], &metric->arc, links.arc[link]);
        }
    }
    for (cg_id node = 0; node < count; node++) {
        sums.values[node] = CG_MAX(sums.values[node], entering.values[node]);
        sums.values[node] = CG_MIN(sums.values[node], cycle_sums.values[cycles.of[node]]);
        if (sums.marks[node] || cycles.is_cycle[cycles.of[node]] ||
            graph->profile->stack_rule == CG_STACK_GUESSED)
            sums.marks[node] = CG_MARK_ESTIMATE;
    }
    cg_column_free(&entering);
    cg_column_free(&cycle_sums);
    cg_components_free(&cycles);
    cg_links_free(&links);
    return sums;
}

/* Outermost activations never overlap, so their inclusive costs add up exactly. */
static cg_column stacks_from_outermost(const cg_graph *graph, const cg_metric *metric,
                                       const cg_column *self)
{
    const cg_profile *profile = graph->profile;
    const cg_copy *copies = profile->copies.items;
    cg_column sums = new_sums(graph->nodes.count), fallback = {0};
    bool *has_outermost = CG_NEW(bool, graph->nodes.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        if (copies[copy].nested)
            continue;
        add_cell(&sums, graph->node_of[copy], &metric->self, copy);
        has_outermost[graph->node_of[copy]] = true;
    }
    for (cg_id id = 0; id < profile->arcs.count; id++) {
        const cg_arc *arc = &profile->arcs.items[id];
        cg_id node = graph->node_of[arc->from];
        bool is_counted_at_callee = graph->node_of[arc->to] == node && !copies[arc->to].nested;
        if (!copies[arc->from].nested && !is_counted_at_callee)
            add_cell(&sums, node, &metric->arc, id);
    }
    for (cg_id node = 0; node < graph->nodes.count; node++) {
        if (has_outermost[node])
            continue;
        if (!fallback.values)
            fallback = stacks_from_arcs(graph, metric, self);
        add_cell(&sums, node, &fallback, node);
    }
    cg_column_free(&fallback);
    free(has_outermost);
    return sums;
}

static cg_column sum_stacks(const cg_graph *graph, const cg_metric *metric, const cg_column *self)
{
    if (graph->tree)
        return stacks_from_tree(graph, metric);
    if (graph->profile->stack_rule == CG_STACK_RECORDED)
        return sum_by_node(graph, &metric->stack, &metric->master_stack);
    if (graph->profile->stack_rule == CG_STACK_OUTERMOST)
        return stacks_from_outermost(graph, metric, self);
    return stacks_from_arcs(graph, metric, self);
}

cg_costs *cg_measure_costs(const cg_graph *graph, cg_id metric_id)
{
    const cg_metric *metric = &graph->profile->metrics.items[metric_id];
    cg_column self = sum_by_node(graph, &metric->self, &metric->master_self), stack = {0}, gc = {0};
    if (graph->has_stack)
        stack = sum_stacks(graph, metric, &self);
    if (graph->has_gc)
        gc = sum_by_node(graph, &metric->gc, &metric->master_gc);
    /* mlprof prints its counters as they are, and so do we. */
    bool is_capped = !graph->profile->traits.follows_mlprof;
    cg_costs *costs = CG_NEW(cg_costs, graph->nodes.count);
    for (cg_id node = 0; node < graph->nodes.count; node++) {
        costs[node].self = cg_column_figure(&self, node);
        if (graph->has_stack)
            costs[node].stack = cg_figure_cap(cg_column_figure(&stack, node),
                                              is_capped ? metric->total : UINT64_MAX);
        if (graph->has_gc)
            costs[node].gc = cg_column_figure(&gc, node);
    }
    cg_column_free(&self);
    cg_column_free(&stack);
    cg_column_free(&gc);
    return costs;
}

void cg_measure_calls(cg_graph *graph)
{
    cg_column calls = sum_by_node(graph, &graph->profile->copy_calls, NULL);
    for (cg_id node = 0; node < graph->nodes.count; node++)
        graph->nodes.items[node].calls = cg_column_figure(&calls, node);
    cg_column_free(&calls);
}

static void find_repeats_on_stacks(const cg_graph *graph, bool *recursive)
{
    const cg_tree *tree = graph->tree;
    cg_id *open_end = CG_NEW(cg_id, graph->profile->masters.count);
    for (cg_id position = 0; position < tree->count; position++) {
        cg_id master = graph->profile->copies.items[tree->copy[position]].master;
        recursive[master] |= !cg_tree_enter(tree, position, &open_end[master]);
    }
    free(open_end);
}

/* In a static graph one copy may call another of its master without any recursion, so there the
 * cycle must be one of copies. */
static void find_cycles(const cg_profile *profile, bool *recursive)
{
    bool by_copy = profile->traits.edges_are_possible;
    cg_id *class_of = CG_NEW(cg_id, profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        class_of[copy] = by_copy ? copy : profile->copies.items[copy].master;
    cg_links links = cg_links_of_classes(
        profile, class_of, by_copy ? profile->copies.count : profile->masters.count, CG_TO_CALLEES);
    cg_components cycles = cg_components_of(&links);
    for (cg_id id = 0; id < profile->copies.count; id++) {
        const cg_copy *copy = &profile->copies.items[id];
        recursive[copy->master] |= copy->nested || cycles.is_cycle[cycles.of[class_of[id]]];
    }
    cg_components_free(&cycles);
    cg_links_free(&links);
    free(class_of);
}

void cg_measure_recursion(cg_graph *graph)
{
    const cg_profile *profile = graph->profile;
    graph->is_recursive = CG_NEW(bool, profile->masters.count);
    if (profile->family == CG_FAMILY_STACKS)
        find_repeats_on_stacks(graph, graph->is_recursive);
    else if (profile->family != CG_FAMILY_CONTAINMENT)
        find_cycles(profile, graph->is_recursive);
    for (cg_id id = 0; id < graph->nodes.count; id++) {
        cg_node *node = &graph->nodes.items[id];
        node->recursive = node->master != CG_NONE && graph->is_recursive[node->master];
    }
}
