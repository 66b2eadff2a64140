#include "cg/profile/figures.h"

#include "cg/profile/links.h"

static cg_column new_sums(size_t count)
{
    return (cg_column){CG_NEW(cg_cost, count), CG_NEW(uint8_t, count), count, count};
}

static inline void add_cell(cg_column *sums, cg_id at, const cg_column *source, cg_id source_at)
{
    sums->values[at] = cg_cost_saturating_add(sums->values[at], cg_column_value(source, source_at));
    sums->marks[at] |= cg_column_marks(source, source_at);
}

static uint8_t *marks_by_class(const cg_classes *classes, const cg_column *by_copy)
{
    uint8_t *marks = CG_NEW(uint8_t, classes->count);
    for (size_t copy = 0; copy < CG_MIN(classes->profile->copies.count, by_copy->mark_count);
         copy++)
        marks[classes->of[copy]] |= by_copy->marks[copy];
    return marks;
}

/* By class: the sum over its copies, unless the file states the figure of a whole master. */
static cg_column sum_by_class(const cg_classes *classes, const cg_column *by_copy,
                              const cg_column *by_master)
{
    const cg_profile *profile = classes->profile;
    const cg_id *class_of = classes->of;
    const cg_column cells = *by_copy;
    size_t count = profile->copies.count;
    cg_column sums = {CG_NEW(cg_cost, classes->count), marks_by_class(classes, by_copy),
                      classes->count, classes->count};
    for (size_t copy = 0; cells.values && copy < CG_MIN(count, cells.value_count); copy++)
        sums.values[class_of[copy]] =
            cg_cost_saturating_add(sums.values[class_of[copy]], cells.values[copy]);
    for (size_t copy = 0; by_master->values && copy < count; copy++) {
        cg_id node = class_of[copy], master = profile->copies.items[copy].master;
        if (classes->is_master[node]) {
            sums.values[node] = cg_column_value(by_master, master);
            sums.marks[node] = cg_column_marks(by_master, master);
        }
    }
    return sums;
}

typedef struct {
    cg_cost self, stack;
    cg_id open_end;
    bool repeats;
} tree_sums;

/* A sample counts once, however often the node is on its stack. One walk computes all the sums,
 * because most of the time goes to reading the tree from memory. */
static tree_sums *sum_tree(const cg_classes *classes, const cg_metric *metric)
{
    const cg_cost *subtrees = cg_tree_sum(classes->tree, classes->profile, &metric->self)->values;
    const cg_column self = metric->self;
    const cg_tree tree = *classes->tree;
    const cg_id *class_of = classes->of;
    tree_sums *all = CG_NEW(tree_sums, classes->count);
    for (cg_id position = 0; position < tree.count; position++) {
        cg_id copy = cg_tree_copy(&tree, position);
        tree_sums *sums = &all[class_of[copy]];
        bool is_outermost = cg_tree_enter(&tree, position, &sums->open_end);
        sums->self = cg_cost_saturating_add(sums->self, cg_column_value(&self, copy));
        sums->stack = cg_cost_saturating_add(sums->stack, subtrees[copy] * is_outermost);
        sums->repeats |= !is_outermost;
    }
    return all;
}

static void measure_tree(const cg_classes *classes, const cg_metric *metric, cg_costs *costs)
{
    tree_sums *sums = sum_tree(classes, metric);
    uint8_t *self_marks = marks_by_class(classes, &metric->self);
    uint8_t *stack_marks =
        marks_by_class(classes, cg_tree_sum(classes->tree, classes->profile, &metric->self));
    for (cg_id node = 0; node < classes->count; node++) {
        costs[node].self = cg_figure_of_sum(sums[node].self, self_marks[node]);
        costs[node].stack = cg_figure_of_sum(sums[node].stack, stack_marks[node]);
        costs[node].repeats = sums[node].repeats;
    }
    free(sums);
    free(self_marks);
    free(stack_marks);
}

/* Stack cost is self cost plus outgoing calls. On a cycle that counts some cost several times, so
 * it is capped at the cost of the whole cycle. gprof gives calls within a cycle no cost at all, so
 * a member also gets at least the cost that enters the cycle through it. */
static cg_column stacks_from_arcs(const cg_classes *classes, const cg_metric *metric,
                                  const cg_column *self)
{
    size_t count = classes->count;
    cg_links links = cg_links_of_classes(classes->profile, classes->of, count, CG_TO_CALLEES);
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
            classes->profile->stack_rule == CG_STACK_GUESSED)
            sums.marks[node] = CG_MARK_ESTIMATE;
    }
    cg_column_free(&entering);
    cg_column_free(&cycle_sums);
    cg_components_free(&cycles);
    cg_links_free(&links);
    return sums;
}

/* Outermost activations never overlap, so their inclusive costs add up exactly. */
static cg_column stacks_from_outermost(const cg_classes *classes, const cg_metric *metric,
                                       const cg_column *self)
{
    const cg_profile *profile = classes->profile;
    const cg_copy *copies = profile->copies.items;
    cg_column sums = new_sums(classes->count), fallback = {0};
    bool *has_outermost = CG_NEW(bool, classes->count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        if (copies[copy].nested)
            continue;
        add_cell(&sums, classes->of[copy], &metric->self, copy);
        has_outermost[classes->of[copy]] = true;
    }
    for (cg_id id = 0; id < profile->arcs.count; id++) {
        const cg_arc *arc = &profile->arcs.items[id];
        cg_id node = classes->of[arc->from];
        bool is_counted_at_callee = classes->of[arc->to] == node && !copies[arc->to].nested;
        if (!copies[arc->from].nested && !is_counted_at_callee)
            add_cell(&sums, node, &metric->arc, id);
    }
    for (cg_id node = 0; node < classes->count; node++) {
        if (has_outermost[node])
            continue;
        if (!fallback.values)
            fallback = stacks_from_arcs(classes, metric, self);
        add_cell(&sums, node, &fallback, node);
    }
    cg_column_free(&fallback);
    free(has_outermost);
    return sums;
}

static cg_column sum_stacks(const cg_classes *classes, const cg_metric *metric,
                            const cg_column *self)
{
    if (classes->profile->stack_rule == CG_STACK_RECORDED)
        return sum_by_class(classes, &metric->stack, &metric->master_stack);
    if (classes->profile->stack_rule == CG_STACK_OUTERMOST)
        return stacks_from_outermost(classes, metric, self);
    return stacks_from_arcs(classes, metric, self);
}

static void measure_arcs(const cg_classes *classes, const cg_metric *metric, cg_costs *costs)
{
    cg_column self = sum_by_class(classes, &metric->self, &metric->master_self);
    bool is_summed = classes->has_stack && !classes->estimate_stacks;
    cg_column stack = is_summed ? sum_stacks(classes, metric, &self) : (cg_column){0};
    for (cg_id node = 0; node < classes->count; node++) {
        costs[node].self = cg_column_figure(&self, node);
        costs[node].stack = cg_column_figure(&stack, node);
    }
    cg_column_free(&self);
    cg_column_free(&stack);
}

cg_costs *cg_figures_of_classes(const cg_classes *classes, const cg_metric *metric)
{
    cg_costs *costs = CG_NEW(cg_costs, classes->count);
    if (classes->tree)
        measure_tree(classes, metric, costs);
    else
        measure_arcs(classes, metric, costs);
    cg_column gc =
        classes->has_gc ? sum_by_class(classes, &metric->gc, &metric->master_gc) : (cg_column){0};
    cg_cost ceiling = classes->profile->traits.stack_may_exceed_total ? UINT64_MAX : metric->total;
    for (cg_id node = 0; node < classes->count; node++) {
        costs[node].stack =
            classes->has_stack ? cg_figure_cap(costs[node].stack, ceiling) : (cg_figure){0};
        if (classes->has_gc)
            costs[node].gc = cg_column_figure(&gc, node);
    }
    cg_column_free(&gc);
    if (classes->estimate_stacks)
        classes->estimate_stacks(classes, metric, costs);
    return costs;
}

cg_column cg_calls_of_classes(const cg_classes *classes)
{
    return sum_by_class(classes, &classes->profile->copy_calls, &(cg_column){0});
}
