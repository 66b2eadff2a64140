#include "cg/profile/sampling.h"

#include <math.h>

#include "cg/base/unit.h"
#include "cg/profile/same_stacks.h"

enum {
    FEWEST_STACKS = 20,       /* fewer weights may share a pattern by chance */
    LEAST_PERIOD = 10000,     /* in ns or cycles: no profiler samples faster */
    LEAST_HEAP_PERIOD = 4096, /* in bytes */
    FEWEST_SAMPLES = 100      /* assumed for a file that has few stacks */
};

bool cg_metric_is_measured(const cg_metric *metric)
{
    if (metric->noise != CG_NOISE_BY_UNIT)
        return metric->noise == CG_NOISE_MEASURED;
    const cg_unit *unit = cg_unit_find(cg_span_of(metric->unit));
    if (unit && unit->dimension != CG_DIMENSION_MEMORY)
        return true;
    return metric->samples != CG_NONE || metric->sample_size > 0 || metric->fractional;
}

double cg_profile_sample_count(const cg_profile *profile)
{
    const cg_metric *metric = &profile->metrics.items[profile->default_metric];
    if (metric->sample_size > 0)
        return (double)cg_amount_value(metric->total, cg_metric_scale(metric)) /
               metric->sample_size;
    if (metric->samples == CG_NONE || profile->metrics.items[metric->samples].fractional)
        return 0;
    return (double)profile->metrics.items[metric->samples].total;
}

bool cg_metric_is_memory(const cg_metric *metric)
{
    const cg_unit *unit = cg_unit_find(cg_span_of(metric->unit));
    if (unit)
        return unit->dimension == CG_DIMENSION_MEMORY;
    return cg_span_ends(cg_span_of(metric->name), "objects") ||
           cg_span_is(cg_span_of(metric->alias), "objects");
}

static int compare_costs(const void *a, const void *b)
{
    return CG_COMPARE(*(const cg_cost *)a, *(const cg_cost *)b);
}

static cg_cost common_divisor(const cg_cost *weights, size_t count)
{
    cg_cost divisor = 0;
    for (size_t i = 0; i < count && divisor != 1; i++)
        divisor = cg_cost_common_divisor(weights[i], divisor);
    return divisor;
}

static bool is_within_a_hundredth(double value, double target, double of)
{
    return fabs(value - target) <= of / 100;
}

/* Heap profilers sample every 512 KiB by default, or at another power of two. */
static bool is_usual_heap_period(cg_cost bytes)
{
    double power = exp2(round(log2((double)bytes)));
    return bytes >= LEAST_HEAP_PERIOD && is_within_a_hundredth((double)bytes, power, power);
}

/* A heap profiler scales a sample of a small object up to slightly more than its period. So if the
 * lightest stack was sampled once, most weights lie close to multiples of it. Returns 0 if the
 * sorted weights show no such period. */
static cg_cost heap_period_of(const cg_cost *rising, size_t count)
{
    cg_cost divisor = common_divisor(rising, count);
    if (is_usual_heap_period(divisor))
        return divisor;
    double lightest = (double)rising[0];
    size_t singles = 0, multiples = 0;
    for (size_t i = 0; i < count; i++) {
        double samples = round((double)rising[i] / lightest);
        bool fits = is_within_a_hundredth((double)rising[i], samples * lightest, lightest);
        singles += fits && samples == 1;
        multiples += fits && samples > 1;
    }
    bool is_plausible = is_usual_heap_period(rising[0]) ||
                        (rising[0] >= LEAST_HEAP_PERIOD && singles > 1 && multiples > 1);
    return is_plausible && 2 * (singles + multiples) > count ? rising[0] : 0;
}

/* Guesses the sampling period from the sorted weights of the stacks. A fixed period divides all the
 * weights. If the period varies, the lightest weights cluster around it, because many stacks are
 * sampled only once. Returns 0 if the weights look like counts of samples. */
static cg_cost period_of(const cg_cost *rising, size_t count, cg_cost total)
{
    cg_cost divisor = common_divisor(rising, count), light = rising[count / 4];
    bool is_fixed = divisor > 1 && divisor >= rising[0] / 100;
    cg_cost period = is_fixed ? divisor : light;
    if (count < FEWEST_STACKS || rising[count - 1] / 3 < period)
        return period >= LEAST_PERIOD ? CG_MIN(period, total / FEWEST_SAMPLES) : 0;
    bool is_crowded = light >= 50 && light / 3 <= rising[count / 10] / 2;
    return is_fixed || is_crowded || light >= LEAST_PERIOD ? period : 0;
}

static cg_cost guess_period(const cg_metric *metric, const cg_cost *rising, size_t count)
{
    if (strcmp(metric->unit, "bytes") == 0)
        return heap_period_of(rising, count);
    /* Weights without a unit may be bytes too. */
    if (cg_unit_is_count(metric->unit) && rising[0] >= LEAST_PERIOD &&
        is_usual_heap_period(rising[0]) && heap_period_of(rising, count))
        return rising[0];
    return period_of(rising, count, metric->total);
}

void cg_profile_infer_sample_size(cg_profile *profile, cg_id id)
{
    cg_metric *metric = &profile->metrics.items[id];
    if (metric->samples != id || metric->sample_size > 0 || metric->fractional ||
        profile->family != CG_FAMILY_STACKS)
        return;
    CG_ARRAY(cg_cost) weights = {0};
    size_t single_samples = 0;
    cg_cost *of_stack = cg_sum_by_stack(profile, NULL, &metric->self);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_cost weight = of_stack[copy];
        single_samples += weight == 1;
        if (weight)
            CG_PUSH(weights, weight);
    }
    if (weights.count && single_samples <= weights.count / 4) {
        cg_sort(weights.items, weights.count, sizeof(cg_cost), compare_costs);
        metric->sample_size = (double)guess_period(metric, weights.items, weights.count);
    }
    free(of_stack);
    free(weights.items);
}
