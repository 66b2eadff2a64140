#include "cg/compare/compare.h"

#include <math.h>

#include "cg/compare/evidence.h"
#include "cg/compare/moved_cost.h"
#include "cg/compare/speed.h"
#include "cg/graph/measure.h"
#include "cg/profile/sampling.h"

/* Without a test for noise, a relative change below this is not reported as general, or as standing
 * out. */
#define NOTABLE_CHANGE 0.05

typedef struct {
    cg_comparison *comparison;
    cg_evidence evidence;
    bool program_changed_speed; /* most functions changed by more than the machine explains */
} judging;

typedef struct {
    cg_interval interval;
    bool significant, stands_out;
} finding;

double cg_change_percent(const cg_graph *graph, cg_figure before, cg_figure after)
{
    const cg_comparison *comparison = graph->comparison;
    if (!before.known || !after.known || !comparison->base_total)
        return 0;
    long double old = cg_amount_value(before.value, comparison->scale);
    long double change = cg_amount_value(after.value, graph->scale) - old;
    /* Scaling leaves a rounding error, which must not pass for a change. */
    if (fabsl(change) <= old * 1e-15L &&
        (comparison->scale.factor != 1 || graph->scale.factor != 1))
        return 0;
    return (double)(100 * change / cg_amount_value(comparison->base_total, comparison->scale));
}

/* A change is significant if it stands out from the other functions' changes, or if it is too large
 * for a different machine speed to explain. Margins are shares of the base total. */
static finding judge_with_margin(const judging *work, const cg_observation *seen, double percent,
                                 double with_machine)
{
    const cg_noise *noise = &work->comparison->noise;
    double sign = percent < 0 ? -1 : 1, size = fabs(percent) / 100;
    double beyond_others =
        sign * (seen->cost[CG_SIDE_NEW] - noise->speed * seen->cost[CG_SIDE_BASE]);
    double among_functions = cg_noise_margin_among_functions(noise, seen);
    bool stands_out = beyond_others > among_functions;
    /* If the whole program slowed down, a function that slowed less has not improved; and likewise
     * if it sped up. */
    bool only_lags = work->program_changed_speed && sign * (noise->speed - 1) < 0;
    /* The change that all functions share may come from the program and not from the machine. So
     * the interval allows for the machine's noise, and is narrowed only if the function stands out
     * from the others. */
    double margin = work->comparison->normalized ? among_functions : with_machine;
    double least = size - margin, most = size + margin;
    if (stands_out && !only_lags)
        least = fmax(least, fmin(beyond_others - among_functions, size));
    cg_interval interval = {100 * least, 100 * most};
    if (sign < 0)
        interval = (cg_interval){-interval.high, -interval.low};
    /* Nothing can save more than it cost. */
    interval.low = fmax(interval.low, fmin(-100 * seen->cost[CG_SIDE_BASE], percent));
    return (finding){interval, least > 0, stands_out};
}

static finding judge_without_test(const judging *work, const cg_observation *seen, double percent)
{
    double expected = work->comparison->noise.speed * seen->cost[CG_SIDE_BASE];
    return (finding){{percent, percent},
                     percent != 0,
                     fabs(seen->cost[CG_SIDE_NEW] - expected) > NOTABLE_CHANGE * expected};
}

static finding judge_total(const judging *work)
{
    const cg_comparison *comparison = work->comparison;
    const cg_observation *total = &work->evidence.total;
    if (!comparison->tested || comparison->normalized)
        return judge_without_test(work, total, comparison->total_percent);
    return judge_with_margin(work, total, comparison->total_percent,
                             cg_noise_margin_of_total(&comparison->noise, total));
}

static finding judge(const judging *work, const cg_observation *seen, cg_figure before,
                     cg_figure after, double percent)
{
    const cg_observation *total = &work->evidence.total;
    double share = (seen->cost[CG_SIDE_BASE] + seen->cost[CG_SIDE_NEW]) /
                   (total->cost[CG_SIDE_BASE] + total->cost[CG_SIDE_NEW]);
    if (!before.known || !after.known || share == 0)
        return (finding){0};
    if (!work->comparison->tested)
        return judge_without_test(work, seen, percent);
    /* A figure that is the whole total, such as the stack cost of main, must get the same verdict
     * as the total. */
    if (share > 1 - 1e-12)
        return judge_total(work);
    return judge_with_margin(work, seen, percent,
                             cg_noise_margin_with_machine(&work->comparison->noise, seen, share));
}

static bool has_cost(cg_figure self, cg_figure stack)
{
    return self.value || stack.value;
}

/* A whole function is on a side if a run of that side lists it. A group or a split node is on a
 * side if it has cost there. */
static unsigned sides_of(const cg_graph *graph, cg_id id, const cg_change *change)
{
    const cg_node *node = &graph->nodes.items[id];
    if (graph->is_master[id])
        return graph->profile->masters.items[node->master].sides;
    return (has_cost(node->self, node->stack) ? CG_ONLY_NEW : 0U) |
           (has_cost(change->base_self, change->base_stack) ? CG_ONLY_BASE : 0U);
}

static void measure_change(const cg_graph *graph, const judging *work, cg_id id)
{
    const cg_node *node = &graph->nodes.items[id];
    cg_change *change = &graph->comparison->changes[id];
    change->self_percent = cg_change_percent(graph, change->base_self, node->self);
    change->stack_percent = cg_change_percent(graph, change->base_stack, node->stack);
    finding self =
        judge(work, &work->evidence.self[id], change->base_self, node->self, change->self_percent);
    finding stack = judge(work, &work->evidence.stack[id], change->base_stack, node->stack,
                          change->stack_percent);
    change->self_interval = self.interval;
    change->stack_interval = stack.interval;
    change->significant_self = self.significant;
    change->significant_stack = stack.significant;
    change->stands_out = self.stands_out || stack.stands_out;
}

static void set_sides(const cg_graph *graph, cg_id id)
{
    cg_change *change = &graph->comparison->changes[id];
    bool passes =
        !graph->comparison->tested || change->significant_self || change->significant_stack;
    /* A stack that costs nothing is there for another metric's sake, and a folded export omits it.
     */
    if (graph->profile->family == CG_FAMILY_STACKS && !graph->nodes.items[id].stack.value &&
        !change->base_stack.value)
        return;
    change->added = passes && sides_of(graph, id, change) == CG_ONLY_NEW;
    change->removed = passes && sides_of(graph, id, change) == CG_ONLY_BASE;
}

static bool has_program_changed_speed(const judging *work)
{
    const cg_comparison *comparison = work->comparison;
    double speed = comparison->noise.speed, total = work->evidence.total.cost[CG_SIDE_NEW];
    if ((speed - 1) * (total - 1) <= 0)
        return false;
    if (!comparison->tested)
        return fabs(speed - 1) > NOTABLE_CHANGE;
    cg_observation of_most = {.cost = {1, speed}};
    return fabs(speed - 1) > cg_noise_margin_of_total(&comparison->noise, &of_most) &&
           fabs(total - 1) > cg_noise_margin_of_total(&comparison->noise, &work->evidence.total);
}

/* Decides whether the change that most functions share comes from the machine or from the program.
 */
static void judge_speed(const cg_graph *graph, judging *work)
{
    cg_comparison *comparison = graph->comparison;
    cg_noise *noise = &comparison->noise;
    const cg_evidence *evidence = &work->evidence;
    cg_speed_estimate(noise, evidence->pieces.items, evidence->pieces.count, &evidence->total);
    work->program_changed_speed = !comparison->normalized && has_program_changed_speed(work);
    if (comparison->normalized ||
        (comparison->tested && noise->is_memory && !work->program_changed_speed)) {
        noise->speed = 1;
        noise->speed_variance = 0;
        return;
    }
    if (work->program_changed_speed &&
        (cg_speed_is_general(noise->speed, evidence->self, graph->nodes.count) ||
         cg_speed_is_general(noise->speed, evidence->pieces.items, evidence->pieces.count)))
        comparison->overall_percent = 100 * (noise->speed - 1);
    else if (comparison->tested && !work->program_changed_speed)
        comparison->machine_percent = 100 * (noise->speed - 1);
}

static bool is_measured(const cg_runs *runs)
{
    for (size_t i = 0; i < runs->each.count; i++) {
        const cg_profile *run = runs->each.items[i].profile;
        if (cg_metric_is_measured(&run->metrics.items[run->default_metric]))
            return true;
    }
    return false;
}

static void set_base_figures(const cg_graph *graph)
{
    cg_classes nodes = cg_graph_classes(graph);
    cg_costs *costs = cg_figures_of_classes(&nodes, graph->comparison->base);
    for (size_t i = 0; i < nodes.count; i++) {
        graph->comparison->changes[i].base_self = costs[i].self;
        graph->comparison->changes[i].base_stack = costs[i].stack;
    }
    free(costs);
}

static void set_former_names(cg_graph *graph, const cg_runs *runs)
{
    for (size_t i = 0; runs->former_names && i < graph->nodes.count; i++) {
        cg_id master = graph->nodes.items[i].master;
        if (master != CG_NONE)
            graph->comparison->changes[i].renamed_from =
                cg_graph_clean(graph, runs->former_names[master]);
    }
}

static void judge_changes(cg_graph *graph, cg_runs *runs)
{
    judging work = {.comparison = graph->comparison, .evidence = cg_evidence_gather(graph, runs)};
    judge_speed(graph, &work);
    finding total = judge_total(&work);
    graph->comparison->total_interval = total.interval;
    graph->comparison->significant_total = total.significant;
    for (cg_id node = 0; node < graph->nodes.count; node++) {
        measure_change(graph, &work, node);
        set_sides(graph, node);
    }
    cg_set_net_changes(graph, &work.evidence);
    cg_evidence_free(&work.evidence);
}

void cg_compare_measure(cg_graph *graph, cg_runs *runs, cg_compare_options options)
{
    const cg_metric *base = &runs->base;
    cg_comparison *comparison = graph->comparison =
        cg_allocate(1, sizeof *comparison + graph->nodes.count * sizeof(cg_change));
    *comparison =
        (cg_comparison){.base = base,
                        .base_total = base->total,
                        .scale = {base->fractional, 1.0L / runs->base_count, base->tick_ns},
                        .base_runs = runs->base_count,
                        .new_runs = graph->profile->runs,
                        .normalized = options.normalize,
                        .is_measured = is_measured(runs)};
    comparison->tested = options.test_noise && comparison->is_measured && base->total;
    graph->scale.factor = 1.0L / comparison->new_runs;
    if (options.normalize && base->total)
        comparison->scale.factor = cg_amount_value(graph->total, graph->scale) /
                                   cg_amount_value(base->total, cg_metric_scale(base));
    comparison->total_percent =
        cg_change_percent(graph, cg_exact(base->total), cg_exact(graph->total));

    set_base_figures(graph);
    if (base->total)
        judge_changes(graph, runs);
    for (cg_id node = 0; !base->total && node < graph->nodes.count; node++)
        set_sides(graph, node);
    set_former_names(graph, runs);
    for (size_t i = 0; graph->has_calls && i < graph->nodes.count; i++)
        graph->nodes.items[i].calls = cg_graph_calls_per_run(graph, graph->nodes.items[i].calls);
}
