#include "cg/compare/compare.h"

#include <math.h>

#include "cg/compare/noise.h"
#include "cg/graph/measure.h"

/* The chance of any false alarm in one comparison. */
#define FALSE_ALARM_RATE 0.05

/* Both sides' costs and sample counts, by node. */
typedef struct {
    cg_costs *base, *base_samples, *new_samples;
    cg_noise_test test;
} evidence;

double cg_change_percent(const cg_graph *graph, cg_figure before, cg_figure after)
{
    const cg_comparison *comparison = graph->comparison;
    if (!before.known || !after.known)
        return 0;
    long double old = cg_amount_value(before.value, comparison->scale);
    long double change = cg_amount_value(after.value, graph->scale) - old;
    /* Scaling leaves a rounding error, which must not pass for a change. */
    if (fabsl(change) <= old * 1e-15L &&
        (comparison->scale.factor != 1 || graph->scale.factor != 1))
        return 0;
    return (double)(100 * change / cg_amount_value(comparison->base_total, comparison->scale));
}

static bool is_significant(cg_noise_test test, double percent, cg_figure before, cg_figure after)
{
    return percent > 0   ? cg_noise_grew(test, (double)before.value, (double)after.value)
           : percent < 0 ? cg_noise_shrank(test, (double)before.value, (double)after.value)
                         : false;
}

static bool has_cost(cg_figure self, cg_figure stack)
{
    return self.value || stack.value;
}

/* A whole function is on a side if that side lists it; anything else, if it has cost there. */
static unsigned sides_of(const cg_graph *graph, cg_id id, const cg_change *change)
{
    const cg_node *node = &graph->nodes.items[id];
    if (graph->is_master[id])
        return graph->profile->masters.items[node->master].sides;
    return (has_cost(node->self, node->stack) ? CG_SIDE_NEW : 0U) |
           (has_cost(change->base_self, change->base_stack) ? CG_SIDE_BASE : 0U);
}

static cg_change measure_change(const cg_graph *graph, const evidence *seen, cg_id id)
{
    const cg_node *node = &graph->nodes.items[id];
    cg_change change = {.base_self = seen->base[id].self, .base_stack = seen->base[id].stack};
    change.self_percent = cg_change_percent(graph, change.base_self, node->self);
    change.stack_percent = cg_change_percent(graph, change.base_stack, node->stack);
    change.significant_self = change.self_percent != 0;
    change.significant_stack = change.stack_percent != 0;
    if (graph->comparison->tested) {
        const cg_costs *before = &seen->base_samples[id], *after = &seen->new_samples[id];
        change.significant_self =
            is_significant(seen->test, change.self_percent, before->self, after->self);
        change.significant_stack =
            is_significant(seen->test, change.stack_percent, before->stack, after->stack);
    }
    bool passes = !graph->comparison->tested || change.significant_self || change.significant_stack;
    change.added = passes && sides_of(graph, id, &change) == CG_SIDE_NEW;
    change.removed = passes && sides_of(graph, id, &change) == CG_SIDE_BASE;
    return change;
}

static double detectable_percent(cg_noise_test test, double before, cg_cost base_samples)
{
    double as_if_base = cg_noise_least_growth(test, before) * (1 - test.new_share) / test.new_share;
    return 100 * (as_if_base - before) / (double)base_samples;
}

/* The new side's share of a function's samples if it costs the same on both: that of the runs, if
 * the two were sampled at the same rate. */
static double expected_new_share(const cg_graph *graph)
{
    const cg_comparison *comparison = graph->comparison;
    long double ours = comparison->new_samples / cg_amount_value(graph->total, graph->scale);
    long double theirs =
        comparison->base_samples / cg_amount_value(comparison->base_total, comparison->scale);
    return fmax(fmin((double)(ours / (ours + theirs)), 1 - 1e-12), 1e-12);
}

/* Adds a run's samples to those of its side. False if it has no count of them. */
static bool count_samples(const cg_graph *graph, cg_runs *runs, size_t index, evidence *seen)
{
    const cg_run *run = &runs->each.items[index];
    const cg_metric *metrics = run->profile->metrics.items;
    cg_id samples = metrics[run->profile->default_metric].samples;
    if (samples == CG_NONE || metrics[samples].fractional)
        return false;
    bool is_base = run->side == CG_SIDE_BASE;
    cg_cost *total = is_base ? &graph->comparison->base_samples : &graph->comparison->new_samples;
    *total = cg_cost_saturating_add(*total, metrics[samples].total);
    cg_classes nodes = cg_graph_classes(graph);
    cg_costs *counts = cg_runs_measure(runs, index, &nodes, samples);
    cg_costs *sums = is_base ? seen->base_samples : seen->new_samples;
    for (size_t i = 0; i < nodes.count; i++) {
        sums[i].self.value = cg_cost_saturating_add(sums[i].self.value, counts[i].self.value);
        sums[i].stack.value = cg_cost_saturating_add(sums[i].stack.value, counts[i].stack.value);
    }
    free(counts);
    return true;
}

static void prepare_test(cg_graph *graph, cg_runs *runs, evidence *seen)
{
    cg_comparison *comparison = graph->comparison;
    seen->base_samples = CG_NEW(cg_costs, graph->nodes.count);
    seen->new_samples = CG_NEW(cg_costs, graph->nodes.count);
    for (size_t i = 0; i < runs->each.count; i++) {
        if (!count_samples(graph, runs, i, seen))
            return;
    }
    comparison->tested = comparison->base_samples && comparison->new_samples;
    if (!comparison->tested)
        return;

    size_t compared = 0;
    for (size_t i = 0; i < graph->nodes.count; i++)
        compared += has_cost(seen->new_samples[i].self, seen->new_samples[i].stack) ||
                    has_cost(seen->base_samples[i].self, seen->base_samples[i].stack);
    seen->test =
        (cg_noise_test){expected_new_share(graph), FALSE_ALARM_RATE / (double)CG_MAX(compared, 1)};
    comparison->detectable_percent = detectable_percent(seen->test, 0, comparison->base_samples);
    comparison->detectable_at_tenth_percent = detectable_percent(
        seen->test, round((double)comparison->base_samples / 10), comparison->base_samples);
}

void cg_compare_measure(cg_graph *graph, cg_runs *runs, cg_compare_options options)
{
    const cg_metric *base = &runs->base;
    cg_comparison *comparison = graph->comparison =
        cg_allocate(1, sizeof *comparison + graph->nodes.count * sizeof(cg_change));
    *comparison = (cg_comparison){.base = base,
                                  .base_total = base->total,
                                  .scale = {base->fractional, 1.0L / runs->base_count},
                                  .base_runs = runs->base_count,
                                  .new_runs = graph->profile->runs,
                                  .normalized = options.normalize};
    graph->scale.factor = 1.0L / comparison->new_runs;
    if (options.normalize)
        comparison->scale.factor = cg_amount_value(graph->total, graph->scale) /
                                   cg_amount_value(base->total, (cg_scale){base->fractional, 1});
    comparison->total_percent =
        cg_change_percent(graph, cg_exact(base->total), cg_exact(graph->total));

    cg_classes nodes = cg_graph_classes(graph);
    evidence seen = {.base = cg_figures_of_classes(&nodes, base)};
    if (options.test_noise)
        prepare_test(graph, runs, &seen);
    for (cg_id node = 0; node < graph->nodes.count; node++)
        comparison->changes[node] = measure_change(graph, &seen, node);
    for (size_t i = 0; graph->has_calls && i < graph->nodes.count; i++)
        graph->nodes.items[i].calls = cg_graph_calls_per_run(graph, graph->nodes.items[i].calls);
    free(seen.base);
    free(seen.base_samples);
    free(seen.new_samples);
}
