#include "cg/compare/evidence.h"

#include <math.h>

#include "cg/base/hash.h"
#include "cg/graph/measure.h"
#include "cg/profile/same_stacks.h"
#include "cg/profile/sampling.h"

/* In a profile that was timed and not sampled, small costs still vary far more than large ones. We
 * model that by assuming that each run took this many samples. */
#define UNSAMPLED_RESOLUTION 2000.0

#define MINOR_SHARE 0.01

/* When we estimate the speed of one run, each function's deviation from its mean is limited to so
 * many standard deviations, with this much variation assumed. */
#define STEADY_DEVIATIONS 1.5
#define STEADY_VARIATION 0.05

enum { FEWEST_USER_FUNCTIONS = 3, LOPSIDED_PIECE = 3, STEADYING_STEPS = 5 };

typedef struct {
    const cg_graph *graph;
    cg_runs *runs;
    cg_evidence *evidence;
    cg_side side;
} gathering;

static cg_scale scale_of(const cg_graph *graph, cg_side side)
{
    return side == CG_SIDE_BASE ? graph->comparison->scale : graph->scale;
}

/* The share of the base total that one stored unit of a side's sum stands for. */
static double share_of_unit(const cg_graph *graph, cg_side side)
{
    const cg_comparison *comparison = graph->comparison;
    return (double)(cg_amount_value(1, scale_of(graph, side)) /
                    cg_amount_value(comparison->base_total, comparison->scale));
}

static void observe_means(const cg_graph *graph, cg_evidence *evidence)
{
    double before = share_of_unit(graph, CG_SIDE_BASE), after = share_of_unit(graph, CG_SIDE_NEW);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const cg_change *change = &graph->comparison->changes[i];
        const cg_node *node = &graph->nodes.items[i];
        evidence->self[i].cost[CG_SIDE_BASE] = before * (double)change->base_self.value;
        evidence->self[i].cost[CG_SIDE_NEW] = after * (double)node->self.value;
        evidence->stack[i].cost[CG_SIDE_BASE] = before * (double)change->base_stack.value;
        evidence->stack[i].cost[CG_SIDE_NEW] = after * (double)node->stack.value;
    }
    evidence->total.cost[CG_SIDE_BASE] = 1;
    evidence->total.cost[CG_SIDE_NEW] = after * (double)graph->total;
}

/* NULL for a run of the other side, or an empty one. */
static const cg_profile *run_at(const gathering *work, size_t index)
{
    const cg_run *run = &work->runs->each.items[index];
    bool is_ours = run->side == work->side;
    return is_ours && run->profile->metrics.items[run->profile->default_metric].total ? run->profile
                                                                                      : NULL;
}

static const cg_metric *metric_of(const cg_profile *run)
{
    return &run->metrics.items[run->default_metric];
}

static double amount_of(const cg_metric *metric)
{
    return (double)cg_amount_value(metric->total, cg_metric_scale(metric));
}

/* 0 unless every run of the side was sampled. */
static double count_samples(const gathering *work)
{
    double samples = 0;
    for (size_t i = 0; i < work->runs->each.count; i++) {
        const cg_profile *run = run_at(work, i);
        if (run && cg_profile_sample_count(run) == 0)
            return 0;
        samples += run ? cg_profile_sample_count(run) : 0;
    }
    return samples;
}

static void set_sample_size(cg_observation *seen, cg_side side, double runs, double samples)
{
    if (samples > 0)
        seen->sample_size[side] = seen->cost[side] * runs / samples;
}

/* Where samples differ in weight, a node's cost may rest on a few heavy ones. */
static void weigh_samples(const gathering *work)
{
    cg_classes nodes = cg_graph_classes(work->graph);
    double(*samples)[2] = cg_allocate(nodes.count, sizeof *samples);
    for (size_t i = 0; i < work->runs->each.count; i++) {
        const cg_profile *run = run_at(work, i);
        if (!run)
            continue;
        cg_id counter = metric_of(run)->samples;
        if (counter == CG_NONE || counter == run->default_metric) {
            free(samples);
            return;
        }
        cg_run_costs counts = cg_runs_measure(work->runs, i, &nodes, counter);
        for (size_t at = 0; at < counts.count; at++) {
            samples[counts.classes[at]][0] += (double)counts.costs[at].self.value;
            samples[counts.classes[at]][1] += (double)counts.costs[at].stack.value;
        }
        cg_run_costs_free(&counts);
    }
    double runs = work->graph->comparison->noise.runs[work->side];
    for (size_t node = 0; node < nodes.count; node++) {
        set_sample_size(&work->evidence->self[node], work->side, runs, samples[node][0]);
        set_sample_size(&work->evidence->stack[node], work->side, runs, samples[node][1]);
    }
    free(samples);
}

static void add_deviation(cg_observation *seen, cg_side side, double cost, double weight)
{
    seen->scatter[side] += weight * pow(cost - seen->cost[side], 2);
}

/* How far a function's self cost in one run lies beyond the limit on its deviation from its mean.
 */
static double excess_of(const gathering *work, cg_id node, double cost)
{
    double sample_size = work->graph->comparison->noise.sample_size[work->side];
    double mean = work->evidence->self[node].cost[work->side], departure = cost - mean;
    if (mean < CG_FEWEST_SAMPLES * sample_size)
        return 0;
    double most = STEADY_DEVIATIONS * sqrt(sample_size * mean + pow(STEADY_VARIATION * mean, 2));
    return departure - fmax(fmin(departure, most), -most);
}

/* Each run is visited only for the nodes that it has, so that the time does not grow with the runs
 * times the nodes. This accounts for the others. */
typedef struct {
    double excess_of_empty_run;
    double *runs_with; /* by node: how many runs have it */
} absences;

/* The run's total, with each function's deviation from its mean limited. Otherwise one erratic
 * function would look like a change in the machine's speed, and its callers would look steady. */
static double steady_total(const gathering *work, const absences *absent, const cg_run_costs *run,
                           double total)
{
    double excess_of_absent = absent->excess_of_empty_run, steady = total;
    for (size_t at = 0; at < run->count; at++)
        excess_of_absent -= excess_of(work, run->classes[at], 0);
    for (int step = 0; step < STEADYING_STEPS; step++) {
        double unit = work->evidence->total.cost[work->side] / steady, excess = excess_of_absent;
        for (size_t at = 0; at < run->count; at++)
            excess += excess_of(work, run->classes[at], unit * (double)run->costs[at].self.value);
        steady = fmax(total - excess / unit, total / 2);
    }
    return steady;
}

/* Adds one run's deviations from the mean. The run is first scaled to its side's mean total, which
 * removes the machine's speed. An input that holds several runs counts as one observation of their
 * mean. */
static void add_scatter_of_run(const gathering *work, const absences *absent, size_t index)
{
    cg_evidence *evidence = work->evidence;
    const cg_profile *run = run_at(work, index);
    cg_classes nodes = cg_graph_classes(work->graph);
    cg_run_costs measured = cg_runs_measure(work->runs, index, &nodes, run->default_metric);
    double total = (double)metric_of(run)->total, weight = (double)run->runs;
    double unit =
        evidence->total.cost[work->side] / (work->graph->comparison->normalized
                                                ? total
                                                : steady_total(work, absent, &measured, total));
    add_deviation(&evidence->total, work->side, unit * total, weight);
    for (size_t at = 0; at < measured.count; at++) {
        cg_id node = measured.classes[at];
        const cg_costs *costs = &measured.costs[at];
        add_deviation(&evidence->self[node], work->side, unit * (double)costs->self.value, weight);
        add_deviation(&evidence->stack[node], work->side, unit * (double)costs->stack.value,
                      weight);
        absent->runs_with[node] += weight;
    }
    cg_run_costs_free(&measured);
}

static void add_scatter(const gathering *work, double runs)
{
    size_t nodes = work->graph->nodes.count;
    absences absent = {.runs_with = CG_NEW(double, nodes)};
    for (cg_id node = 0; node < nodes; node++)
        absent.excess_of_empty_run += excess_of(work, node, 0);
    for (size_t i = 0; i < work->runs->each.count; i++) {
        if (run_at(work, i))
            add_scatter_of_run(work, &absent, i);
    }
    for (cg_id node = 0; node < nodes; node++) {
        add_deviation(&work->evidence->self[node], work->side, 0, runs - absent.runs_with[node]);
        add_deviation(&work->evidence->stack[node], work->side, 0, runs - absent.runs_with[node]);
    }
    free(absent.runs_with);
}

/* Gathers how the runs of one side differ. Returns the sum of the squared deviations of the
 * logarithms of their totals. */
static double compare_runs_of_side(const gathering *work)
{
    double inputs = 0, runs = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < work->runs->each.count; i++) {
        const cg_profile *run = run_at(work, i);
        if (!run)
            continue;
        double logarithm = log(amount_of(metric_of(run)) / (double)run->runs);
        inputs++;
        runs += (double)run->runs;
        sum += (double)run->runs * logarithm;
        squares += (double)run->runs * logarithm * logarithm;
    }
    work->graph->comparison->noise.repeats[work->side] = inputs - 1;
    if (inputs > 1)
        add_scatter(work, runs);
    return squares - sum * sum / runs;
}

static bool has_enough_samples(const cg_noise *noise, const cg_observation *seen)
{
    double samples = 0;
    for (cg_side side = 0; side < CG_SIDE_COUNT; side++)
        samples += seen->cost[side] * noise->runs[side] / noise->sample_size[side];
    return samples > CG_FEWEST_SAMPLES - 0.5;
}

static bool is_minor(const cg_evidence *evidence, const cg_observation *seen)
{
    return seen->cost[CG_SIDE_BASE] + seen->cost[CG_SIDE_NEW] <
           MINOR_SHARE * (1 + evidence->total.cost[CG_SIDE_NEW]);
}

/* If the program was installed as a package, all of it looks like library code, and the distinction
 * is useless. */
static bool has_user_code(const cg_graph *graph, const cg_evidence *evidence)
{
    size_t count = 0;
    for (size_t i = 0; i < graph->nodes.count; i++)
        count += !graph->nodes.items[i].library && !(is_minor(evidence, &evidence->stack[i]) &&
                                                     is_minor(evidence, &evidence->self[i]));
    return count >= FEWEST_USER_FUNCTIONS;
}

static void classify(const cg_graph *graph, const cg_evidence *evidence)
{
    bool tells_libraries = has_user_code(graph, evidence);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        cg_test_class class =
            tells_libraries && graph->nodes.items[i].library ? CG_TEST_LIBRARY : CG_TEST_USER;
        evidence->self[i].class = is_minor(evidence, &evidence->self[i]) ? CG_TEST_MINOR : class;
        evidence->stack[i].class = is_minor(evidence, &evidence->stack[i]) ? CG_TEST_MINOR : class;
    }
}

/* How many independent tests a class has. A chain of callers that all have the same stack costs
 * counts as one. */
static double count_tests(const cg_graph *graph, const cg_evidence *evidence, cg_test_class class)
{
    const cg_comparison *comparison = graph->comparison;
    cg_numbering stacks = {0};
    size_t of_self = 0, of_stack = 0;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const cg_observation *self = &evidence->self[i], *stack = &evidence->stack[i];
        of_self += self->class == class && has_enough_samples(&comparison->noise, self);
        if (stack->class != class || !has_enough_samples(&comparison->noise, stack))
            continue;
        cg_cost before = comparison->changes[i].base_stack.value;
        uint64_t figures = (before << 32 | before >> 32) ^ graph->nodes.items[i].stack.value;
        of_stack += cg_numbering_add(&stacks, figures) == of_stack;
    }
    cg_numbering_free(&stacks);
    return (double)CG_MAX(of_self, of_stack);
}

static void describe_sampling(const gathering sides[CG_SIDE_COUNT])
{
    cg_comparison *comparison = sides->graph->comparison;
    cg_noise *noise = &comparison->noise;
    double samples[] = {count_samples(&sides[CG_SIDE_BASE]), count_samples(&sides[CG_SIDE_NEW])};
    noise->is_sampled = samples[CG_SIDE_BASE] > 0 && samples[CG_SIDE_NEW] > 0;
    for (cg_side side = 0; side < CG_SIDE_COUNT; side++) {
        double of_one_run =
            noise->is_sampled ? samples[side] / noise->runs[side] : UNSAMPLED_RESOLUTION;
        noise->sample_size[side] = sides->evidence->total.cost[side] / of_one_run;
    }
    if (!noise->is_sampled)
        return;
    const double most = 1e19; /* about the largest cg_cost */
    comparison->base_samples = (cg_cost)fmin(round(samples[CG_SIDE_BASE]), most);
    comparison->new_samples = (cg_cost)fmin(round(samples[CG_SIDE_NEW]), most);
}

static bool is_large_enough(const cg_observation *piece, double least)
{
    return fmin(piece->cost[CG_SIDE_BASE], piece->cost[CG_SIDE_NEW]) >= least ||
           fmax(piece->cost[CG_SIDE_BASE], piece->cost[CG_SIDE_NEW]) >= LOPSIDED_PIECE * least;
}

/* By copy: its nearest ancestor whose function both sides have. With these as parents, a stack that
 * now passes through an extracted helper is the one that it was before. The caller frees the array.
 */
static cg_id *nearest_common_callers(const cg_profile *sum)
{
    cg_id *callers = CG_NEW(cg_id, sum->copies.count);
    for (size_t copy = 0; copy < sum->copies.count; copy++) {
        cg_id parent = sum->copies.items[copy].parent;
        bool is_skipped =
            parent != CG_NONE &&
            sum->masters.items[sum->copies.items[parent].master].sides != CG_BOTH_SIDES;
        callers[copy] = is_skipped ? callers[parent] : parent;
    }
    return callers;
}

/* Divides the tree into subtrees that can change independently. Self costs would not do: a shared
 * helper such as malloc grows with whichever caller changed, so one change would look like many.
 * Working up from the leaves, a subtree is cut off as soon as it holds enough cost. */
static void cut_tree(const cg_graph *graph, cg_evidence *evidence)
{
    const cg_noise *noise = &graph->comparison->noise;
    const cg_column *selves[] = {&graph->comparison->base->self,
                                 &graph->profile->metrics.items[graph->metric].self};
    double units[] = {share_of_unit(graph, CG_SIDE_BASE), share_of_unit(graph, CG_SIDE_NEW)};
    double least = MINOR_SHARE * fmin(evidence->total.cost[CG_SIDE_NEW], 1);
    for (cg_side side = 0; side < CG_SIDE_COUNT; side++)
        least = fmax(least, CG_FEWEST_SAMPLES * noise->sample_size[side] / noise->runs[side]);
    cg_cost(*gathered)[CG_SIDE_COUNT] = cg_allocate(graph->tree->count, sizeof *gathered);
    cg_id *parents = nearest_common_callers(graph->profile);
    cg_id *first_copy = cg_first_copies_under(graph->profile, parents);
    for (cg_id copy = (cg_id)graph->tree->count; copy-- > 0;) {
        cg_observation piece = {0};
        for (cg_side side = 0; side < CG_SIDE_COUNT; side++) {
            gathered[copy][side] += cg_column_value(selves[side], copy);
            piece.cost[side] = units[side] * (double)gathered[copy][side];
        }
        /* The copies of one stack are judged together, when the loop reaches the first of them. */
        bool is_first = first_copy[copy] == copy;
        if (is_first && is_large_enough(&piece, least)) {
            CG_PUSH(evidence->pieces, piece);
            continue;
        }
        cg_id receiver = is_first ? parents[copy] : first_copy[copy];
        for (cg_side side = 0; receiver != CG_NONE && side < CG_SIDE_COUNT; side++)
            gathered[receiver][side] += gathered[copy][side];
    }
    free(first_copy);
    free(parents);
    free(gathered);
}

static void find_independent_costs(const cg_graph *graph, cg_evidence *evidence)
{
    if (graph->tree) {
        cut_tree(graph, evidence);
        return;
    }
    for (size_t i = 0; i < graph->nodes.count; i++)
        CG_PUSH(evidence->pieces, evidence->self[i]);
}

cg_evidence cg_evidence_gather(const cg_graph *graph, cg_runs *runs)
{
    cg_comparison *comparison = graph->comparison;
    cg_noise *noise = &comparison->noise;
    cg_evidence evidence = {.self = CG_NEW(cg_observation, graph->nodes.count),
                            .stack = CG_NEW(cg_observation, graph->nodes.count)};
    gathering sides[] = {{graph, runs, &evidence, CG_SIDE_BASE},
                         {graph, runs, &evidence, CG_SIDE_NEW}};
    noise->runs[CG_SIDE_BASE] = (double)comparison->base_runs;
    noise->runs[CG_SIDE_NEW] = (double)comparison->new_runs;
    noise->is_memory = cg_metric_is_memory(metric_of(runs->each.items[0].profile));
    observe_means(graph, &evidence);
    describe_sampling(sides);
    find_independent_costs(graph, &evidence);
    if (!comparison->tested)
        return evidence;
    double scatter = 0;
    for (cg_side side = 0; side < CG_SIDE_COUNT; side++) {
        if (noise->is_sampled)
            weigh_samples(&sides[side]);
        scatter += compare_runs_of_side(&sides[side]);
    }
    cg_noise_set_machine(noise, scatter);
    classify(graph, &evidence);
    for (cg_test_class class = 0; class < CG_TEST_CLASSES; class ++)
        noise->tests[class] = count_tests(graph, &evidence, class);
    cg_noise_set_bounds(noise);
    return evidence;
}

void cg_evidence_free(cg_evidence *evidence)
{
    free(evidence->self);
    free(evidence->pieces.items);
    free(evidence->stack);
}
