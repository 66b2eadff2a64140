#include "cg/compare/compare.h"

#include <math.h>

#include "cg/compare/noise.h"
#include "cg/graph/measure.h"
#include "cg/profile/merge.h"
#include "cg/profile/pairing.h"

/* The chance of any false alarm in one comparison. */
#define FALSE_ALARM_RATE 0.05

static cg_id *unite_masters(cg_profile *profile, const cg_profile *base)
{
    cg_id *masters = cg_pair_masters(profile, base);
    for (size_t i = 0; i < profile->masters.count; i++)
        profile->masters.items[i].sides = CG_SIDE_NEW;
    cg_pair_add_leftovers(profile, base, masters);
    for (size_t i = 0; i < base->masters.count; i++)
        profile->masters.items[masters[i]].sides |= CG_SIDE_BASE;
    return masters;
}

static cg_id add_hidden_metric(cg_profile *profile)
{
    CG_PUSH(profile->metrics,
            (cg_metric){.name = "(base)", .unit = "", .hidden = true, .samples = CG_NONE});
    return (cg_id)profile->metrics.count - 1;
}

/* By the base's metric: the default one and its samples get new places, the rest none. */
static cg_id *place_base_metrics(cg_profile *profile, const cg_profile *base)
{
    cg_id *metrics = cg_ids_new(base->metrics.count);
    cg_id cost = base->default_metric, samples = base->metrics.items[cost].samples;
    metrics[cost] = add_hidden_metric(profile);
    if (samples != CG_NONE) {
        if (samples != cost)
            metrics[samples] = add_hidden_metric(profile);
        profile->metrics.items[metrics[cost]].samples = metrics[samples];
    }
    return metrics;
}

bool cg_compare_unite(cg_profile *profile, cg_profile *base, cg_sides *sides, cg_error *err)
{
    if (!base->metrics.items[base->default_metric].total)
        return cg_fail(err, NULL, 0, "it is empty: its total is 0");
    if (!profile->metrics.items[profile->default_metric].total)
        return cg_fail(err, NULL, 0, "the new profile is empty: its total is 0");
    if (!cg_profiles_agree(profile, base, err))
        return false;
    cg_id *masters = unite_masters(profile, base), *metrics = place_base_metrics(profile, base);
    *sides = (cg_sides){metrics[base->default_metric], base->runs};
    bool ok = cg_profile_absorb(profile, base, &(cg_merge_plan){masters, metrics, true});
    free(masters);
    free(metrics);
    return ok || cg_fail(err, NULL, 0, CG_COST_OVERFLOW);
}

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
static unsigned sides_of(const cg_graph *graph, const cg_node *node, const cg_change *change)
{
    if (node->master != CG_NONE && !cg_node_is_split(graph, node))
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
    if (seen->base_samples && seen->new_samples) {
        const cg_costs *before = &seen->base_samples[id], *after = &seen->new_samples[id];
        change.significant_self =
            is_significant(seen->test, change.self_percent, before->self, after->self);
        change.significant_stack =
            is_significant(seen->test, change.stack_percent, before->stack, after->stack);
    }
    bool passes = !graph->comparison->tested || change.significant_self || change.significant_stack;
    change.added = passes && sides_of(graph, node, &change) == CG_SIDE_NEW;
    change.removed = passes && sides_of(graph, node, &change) == CG_SIDE_BASE;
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

static void prepare_test(cg_graph *graph, evidence *seen)
{
    cg_comparison *comparison = graph->comparison;
    const cg_metric *metrics = graph->profile->metrics.items;
    cg_id new = metrics[graph->metric].samples, base = metrics[comparison->base_metric].samples;
    if (new == CG_NONE || base == CG_NONE || !metrics[new].total || !metrics[base].total ||
        metrics[new].fractional || metrics[base].fractional)
        return;
    comparison->tested = true;
    comparison->new_samples = metrics[new].total;
    comparison->base_samples = metrics[base].total;
    seen->new_samples = cg_measure_costs(graph, new);
    seen->base_samples = cg_measure_costs(graph, base);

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

void cg_compare_measure(cg_graph *graph, const cg_sides *sides, bool normalize, bool test_noise)
{
    const cg_metric *base = &graph->profile->metrics.items[sides->base_metric];
    cg_comparison *comparison = graph->comparison = CG_NEW(cg_comparison, 1);
    *comparison = (cg_comparison){.base_metric = sides->base_metric,
                                  .base_total = base->total,
                                  .scale = {base->fractional, 1.0L / sides->base_runs},
                                  .base_runs = sides->base_runs,
                                  .new_runs = graph->profile->runs,
                                  .normalized = normalize,
                                  .changes = CG_NEW(cg_change, graph->nodes.count)};
    graph->scale.factor = 1.0L / comparison->new_runs;
    if (normalize)
        comparison->scale.factor = cg_amount_value(graph->total, graph->scale) /
                                   cg_amount_value(base->total, (cg_scale){base->fractional, 1});
    comparison->total_percent =
        cg_change_percent(graph, cg_exact(base->total), cg_exact(graph->total));

    evidence seen = {.base = cg_measure_costs(graph, sides->base_metric)};
    if (test_noise)
        prepare_test(graph, &seen);
    for (cg_id node = 0; node < graph->nodes.count; node++)
        comparison->changes[node] = measure_change(graph, &seen, node);
    for (size_t i = 0; graph->has_calls && i < graph->nodes.count; i++)
        graph->nodes.items[i].calls = cg_graph_calls_per_run(graph, graph->nodes.items[i].calls);
    free(seen.base);
    free(seen.base_samples);
    free(seen.new_samples);
}
