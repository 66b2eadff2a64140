#include "cg/compare/speed.h"

#include <math.h>

#include "cg/base/memory.h"

enum { MOST_RATIOS = 100, VARIATIONS = 9, VARIANCE_SCALES = 8, REFINEMENTS = 8 };

/* The priors of the model. All spreads are those of logarithms. */
#define USUAL_CHANGED_SHARE 0.1  /* of the functions */
#define CHANGED_SHARE_WEIGHT 5.0 /* how many observed ratios that guess is worth */
#define CHANGE_SPREAD 0.8
#define SPEED_SPREAD 0.15
#define USUAL_VARIATION 0.07
#define VARIATION_SPREAD 0.7
#define VARIANCE_SCALE_SPREAD 1.5
#define LEAST_VARIATION 0.02

/* The ratio of new to base cost, for a cost that is large enough to show the speed of the machine.
 */
typedef struct {
    double log_ratio, sampling_variance;
} cost_ratio;

typedef struct {
    cost_ratio ratios[MOST_RATIOS + 1];
    size_t count;
    double inverse_runs;
    double changed_share;  /* of the functions */
    double variance_scale; /* what the sampling variances are multiplied by */
} speed_model;

static double samples_in(const cg_noise *noise, const cg_observation *part, cg_side side)
{
    return part->cost[side] * noise->runs[side] / noise->sample_size[side];
}

/* Returns false if the cost has too few samples. A cost that only one side has is a change in the
 * program, so it adds no ratio. */
static bool add_ratio(speed_model *model, const cg_noise *noise, const cg_observation *part)
{
    double before = samples_in(noise, part, CG_SIDE_BASE),
           after = samples_in(noise, part, CG_SIDE_NEW);
    if (before + after < CG_FEWEST_SAMPLES)
        return false;
    if (before >= 0.5 && after >= 0.5)
        model->ratios[model->count++] = (cost_ratio){
            log(part->cost[CG_SIDE_NEW] / part->cost[CG_SIDE_BASE]), 1 / before + 1 / after};
    return true;
}

static double weight_of(const cg_observation *part)
{
    return part->cost[CG_SIDE_BASE] + part->cost[CG_SIDE_NEW];
}

static int compare_weights(const void *context, cg_id a, cg_id b)
{
    const cg_observation *parts = context;
    int order = CG_COMPARE(weight_of(&parts[b]), weight_of(&parts[a]));
    return order ? order : CG_COMPARE(parts[b].cost[CG_SIDE_BASE], parts[a].cost[CG_SIDE_BASE]);
}

/* Takes the ratios of the largest parts, and one more for all the remaining cost together. */
static void choose_ratios(speed_model *model, const cg_noise *noise, const cg_observation *parts,
                          size_t count, cg_observation rest)
{
    cg_id *order = cg_ids_in_order(count, compare_weights, parts);
    for (size_t i = 0; i < CG_MIN(count, MOST_RATIOS); i++) {
        if (!add_ratio(model, noise, &parts[order[i]]))
            continue;
        for (cg_side side = 0; side < CG_SIDE_COUNT; side++)
            rest.cost[side] -= parts[order[i]].cost[side];
    }
    add_ratio(model, noise, &rest);
    free(order);
}

static double normal_density(double distance, double variance)
{
    return exp(-distance * distance / variance / 2) / sqrt(variance);
}

/* The likelihood of one ratio if its function is unchanged, and if it changed. */
typedef struct {
    double variance, if_same, if_changed;
} likelihood;

static likelihood likelihood_of(const speed_model *model, size_t index, double log_speed,
                                double variation)
{
    const cost_ratio *one = &model->ratios[index];
    double variance = model->variance_scale * one->sampling_variance +
                      variation * variation * model->inverse_runs;
    double distance = one->log_ratio - log_speed;
    /* A change may be of any size, so its tails are Cauchy's. */
    double changed = sqrt(2 / M_PI) / CHANGE_SPREAD / (1 + pow(distance / CHANGE_SPREAD, 2));
    return (likelihood){variance, (1 - model->changed_share) * normal_density(distance, variance),
                        model->changed_share * changed};
}

static double log_posterior(const speed_model *model, double log_speed, double variation)
{
    double sum = -log1p(pow(log_speed / SPEED_SPREAD, 2)) -
                 pow(log(variation / USUAL_VARIATION) / VARIATION_SPREAD, 2) / 2 -
                 pow(log(model->variance_scale) / VARIANCE_SCALE_SPREAD, 2) / 2;
    for (size_t i = 0; i < model->count; i++) {
        likelihood one = likelihood_of(model, i, log_speed, variation);
        sum += log(one.if_same + one.if_changed);
    }
    return sum;
}

/* A first estimate: the value around which most ratios lie. If there are two such clusters, the
 * prior prefers the one nearer to no change. */
static double most_likely_log_speed(const speed_model *model)
{
    double best = 0, highest = log_posterior(model, 0, USUAL_VARIATION);
    for (size_t i = 0; i < model->count; i++) {
        double height = log_posterior(model, model->ratios[i].log_ratio, USUAL_VARIATION);
        if (height > highest) {
            highest = height;
            best = model->ratios[i].log_ratio;
        }
    }
    return best;
}

static double variation_at(int step)
{
    return LEAST_VARIATION * pow(4.0 / 3, step);
}

/* Returns the root mean square of the posterior. With few ratios that is on the high side, which
 * avoids false alarms. */
static double estimate_variation(const speed_model *model, double log_speed)
{
    double heights[VARIATIONS], highest = -INFINITY, sum = 0, weight = 0;
    for (int i = 0; i < VARIATIONS; i++) {
        heights[i] = log_posterior(model, log_speed, variation_at(i));
        highest = fmax(highest, heights[i]);
    }
    for (int i = 0; i < VARIATIONS; i++) {
        sum += exp(heights[i] - highest) * pow(variation_at(i), 2);
        weight += exp(heights[i] - highest);
    }
    return sqrt(sum / weight);
}

/* A timing profiler takes no samples, but an interruption hits or misses a small cost much as a
 * sample would. So we treat it as sampled, and fit the size of those samples to how far the small
 * costs scatter. */
static void estimate_variance_scale(speed_model *model, double log_speed)
{
    double best = 1, highest = -INFINITY;
    for (int i = 0; i < VARIANCE_SCALES * VARIATIONS; i++) {
        model->variance_scale = ldexp(0.5, i / VARIATIONS);
        double height = log_posterior(model, log_speed, variation_at(i % VARIATIONS));
        if (height > highest) {
            highest = height;
            best = model->variance_scale;
        }
    }
    model->variance_scale = best;
}

/* Improves the estimate to a weighted mean of the ratios. A ratio weighs more the more precise it
 * is, and the more likely it is that its function did not change. */
static void refine_speed(cg_noise *noise, speed_model *model)
{
    double log_speed = log(noise->speed), sum = 0, changed = 0;
    double precision = 1 / (pow(SPEED_SPREAD, 2) + pow(log_speed, 2));
    for (size_t i = 0; i < model->count; i++) {
        likelihood one = likelihood_of(model, i, log_speed, noise->variation);
        double weight = one.if_same / (one.if_same + one.if_changed) / one.variance;
        sum += weight * model->ratios[i].log_ratio;
        precision += weight;
        changed += one.if_changed / (one.if_same + one.if_changed);
    }
    model->changed_share = (changed + CHANGED_SHARE_WEIGHT * USUAL_CHANGED_SHARE) /
                           ((double)model->count + CHANGED_SHARE_WEIGHT);
    noise->speed = exp(sum / precision);
    noise->speed_variance = 1 / precision;
}

void cg_speed_estimate(cg_noise *noise, const cg_observation *parts, size_t count,
                       const cg_observation *total)
{
    speed_model model = {.variance_scale = 1,
                         .changed_share = USUAL_CHANGED_SHARE,
                         .inverse_runs =
                             1 / noise->runs[CG_SIDE_BASE] + 1 / noise->runs[CG_SIDE_NEW]};
    choose_ratios(&model, noise, parts, count, *total);
    noise->ratio_count = (double)model.count;
    noise->speed = exp(most_likely_log_speed(&model));
    for (int step = 0; step < REFINEMENTS; step++) {
        if (!noise->is_sampled)
            estimate_variance_scale(&model, log(noise->speed));
        noise->variation = estimate_variation(&model, log(noise->speed));
        refine_speed(noise, &model);
    }
    for (cg_side side = 0; side < CG_SIDE_COUNT; side++)
        noise->sample_size[side] *= model.variance_scale;
}

bool cg_speed_is_general(double speed, const cg_observation *parts, size_t count)
{
    double all = 0, following = 0;
    size_t followers = 0;
    for (size_t i = 0; i < count; i++) {
        double before = parts[i].cost[CG_SIDE_BASE], after = parts[i].cost[CG_SIDE_NEW];
        bool follows = speed > 1 ? after > before * sqrt(speed) : after < before * sqrt(speed);
        all += before;
        following += follows ? before : 0;
        followers += follows;
    }
    return followers >= 3 && following >= all * 0.7;
}
