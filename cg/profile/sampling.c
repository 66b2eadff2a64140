#include "cg/profile/sampling.h"

#include "cg/base/unit.h"

#include "cg/profile/same_stacks.h"

enum {
    FEWEST_STACKS = 20,   /* fewer weights may share a pattern by chance */
    LEAST_PERIOD = 10000, /* in ns or cycles: no profiler samples faster */
    FEWEST_SAMPLES = 100  /* assumed for a file that has few stacks */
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

static cg_cost greatest_common_divisor(cg_cost a, cg_cost b)
{
    while (b) {
        cg_cost rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static int compare_costs(const void *a, const void *b)
{
    return CG_COMPARE(*(const cg_cost *)a, *(const cg_cost *)b);
}

/* Guesses the sampling period from the sorted weights of the stacks. A fixed period divides all the
 * weights. If the period varies, the lightest weights cluster around it, because many stacks are
 * sampled only once. Returns 0 if the weights look like counts of samples. */
static cg_cost period_of(const cg_cost *rising, size_t count, cg_cost total)
{
    cg_cost divisor = 0, light = rising[count / 4];
    for (size_t i = 0; i < count && divisor != 1; i++)
        divisor = greatest_common_divisor(rising[i], divisor);
    bool is_fixed = divisor > 1 && divisor >= rising[0] / 100;
    cg_cost period = is_fixed ? divisor : light;
    if (count < FEWEST_STACKS || rising[count - 1] / 3 < period)
        return period >= LEAST_PERIOD ? CG_MIN(period, total / FEWEST_SAMPLES) : 0;
    bool is_crowded = light >= 50 && light / 3 <= rising[count / 10] / 2;
    return is_fixed || is_crowded || light >= LEAST_PERIOD ? period : 0;
}

void cg_profile_infer_sample_size(cg_profile *profile)
{
    cg_metric *metric = &profile->metrics.items[profile->default_metric];
    if (metric->samples != profile->default_metric || metric->sample_size > 0 ||
        metric->fractional || profile->family != CG_FAMILY_STACKS)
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
        metric->sample_size = (double)period_of(weights.items, weights.count, metric->total);
    }
    free(of_stack);
    free(weights.items);
}
