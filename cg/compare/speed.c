#include "cg/compare/speed.h"

#include <math.h>

#include "cg/base/memory.h"

enum { MOST_WITNESSES = 100, VARIATIONS = 9, GRAINS = 8, REFINEMENTS = 8 };

/* What is expected before any evidence; all spreads are of logarithms. */
#define USUAL_CHANGED_SHARE 0.1  /* of the functions */
#define CHANGED_SHARE_WEIGHT 5.0 /* in witnesses */
#define CHANGE_SPREAD 0.8
#define SPEED_SPREAD 0.15
#define USUAL_VARIATION 0.07
#define VARIATION_SPREAD 0.7
#define GRAIN_SPREAD 1.5
#define LEAST_VARIATION 0.02

/* A cost that is large enough to say something about the machine. */
typedef struct {
    double log_ratio, sampling_variance;
} witness;

typedef struct {
    witness each[MOST_WITNESSES + 1];
    size_t count;
    double inverse_runs;
    double changed_share; /* of the functions */
    double grain;         /* what the sampling variances are multiplied by */
} panel;

static double samples_in(const cg_noise *noise, const cg_observation *part, cg_side side)
{
    return part->cost[side] * noise->runs[side] / noise->sample_size[side];
}

/* False if it is too small. What is on one side only has changed, and says nothing. */
static bool add_witness(panel *witnesses, const cg_noise *noise, const cg_observation *part)
{
    double before = samples_in(noise, part, CG_SIDE_BASE),
           after = samples_in(noise, part, CG_SIDE_NEW);
    if (before + after < CG_FEWEST_SAMPLES)
        return false;
    if (before >= 0.5 && after >= 0.5)
        witnesses->each[witnesses->count++] = (witness){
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

/* The largest parts, and all that remains as one more. */
static void choose_witnesses(panel *witnesses, const cg_noise *noise, const cg_observation *parts,
                             size_t count, cg_observation rest)
{
    cg_id *order = cg_ids_in_order(count, compare_weights, parts);
    for (size_t i = 0; i < CG_MIN(count, MOST_WITNESSES); i++) {
        if (!add_witness(witnesses, noise, &parts[order[i]]))
            continue;
        for (cg_side side = 0; side < CG_SIDE_COUNT; side++)
            rest.cost[side] -= parts[order[i]].cost[side];
    }
    add_witness(witnesses, noise, &rest);
    free(order);
}

static double normal_density(double distance, double variance)
{
    return exp(-distance * distance / variance / 2) / sqrt(variance);
}

/* The likelihood of a witness's ratio, by whether its function changed. */
typedef struct {
    double variance, if_same, if_changed;
} likelihood;

static likelihood likelihood_of(const panel *witnesses, size_t index, double log_speed,
                                double variation)
{
    const witness *one = &witnesses->each[index];
    double variance =
        witnesses->grain * one->sampling_variance + variation * variation * witnesses->inverse_runs;
    double distance = one->log_ratio - log_speed;
    /* A change may be of any size, so its tails are Cauchy's. */
    double changed = sqrt(2 / M_PI) / CHANGE_SPREAD / (1 + pow(distance / CHANGE_SPREAD, 2));
    return (likelihood){variance,
                        (1 - witnesses->changed_share) * normal_density(distance, variance),
                        witnesses->changed_share * changed};
}

static double log_posterior(const panel *witnesses, double log_speed, double variation)
{
    double sum = -log1p(pow(log_speed / SPEED_SPREAD, 2)) -
                 pow(log(variation / USUAL_VARIATION) / VARIATION_SPREAD, 2) / 2 -
                 pow(log(witnesses->grain) / GRAIN_SPREAD, 2) / 2;
    for (size_t i = 0; i < witnesses->count; i++) {
        likelihood one = likelihood_of(witnesses, i, log_speed, variation);
        sum += log(one.if_same + one.if_changed);
    }
    return sum;
}

/* Where the witnesses crowd; of two such places, the one nearer to no change. */
static double likeliest_log_speed(const panel *witnesses)
{
    double best = 0, highest = log_posterior(witnesses, 0, USUAL_VARIATION);
    for (size_t i = 0; i < witnesses->count; i++) {
        double height = log_posterior(witnesses, witnesses->each[i].log_ratio, USUAL_VARIATION);
        if (height > highest) {
            highest = height;
            best = witnesses->each[i].log_ratio;
        }
    }
    return best;
}

static double variation_at(int step)
{
    return LEAST_VARIATION * pow(4.0 / 3, step);
}

/* The root of the posterior's mean square, which errs on the wide side where evidence is thin. */
static double estimate_variation(const panel *witnesses, double log_speed)
{
    double heights[VARIATIONS], highest = -INFINITY, sum = 0, weight = 0;
    for (int i = 0; i < VARIATIONS; i++) {
        heights[i] = log_posterior(witnesses, log_speed, variation_at(i));
        highest = fmax(highest, heights[i]);
    }
    for (int i = 0; i < VARIATIONS; i++) {
        sum += exp(heights[i] - highest) * pow(variation_at(i), 2);
        weight += exp(heights[i] - highest);
    }
    return sqrt(sum / weight);
}

/* A timer takes no samples, but a small cost is hit or missed by an interruption much as it would
 * be by a sample. How coarse those are shows in how far the small costs scatter. */
static void estimate_grain(panel *witnesses, double log_speed)
{
    double best = 1, highest = -INFINITY;
    for (int i = 0; i < GRAINS * VARIATIONS; i++) {
        witnesses->grain = ldexp(0.5, i / VARIATIONS);
        double height = log_posterior(witnesses, log_speed, variation_at(i % VARIATIONS));
        if (height > highest) {
            highest = height;
            best = witnesses->grain;
        }
    }
    witnesses->grain = best;
}

/* The mean of the witnesses, each as far as it is precise and seems unchanged. */
static void refine_speed(cg_noise *noise, panel *witnesses)
{
    double log_speed = log(noise->speed), sum = 0, changed = 0;
    double precision = 1 / (pow(SPEED_SPREAD, 2) + pow(log_speed, 2));
    for (size_t i = 0; i < witnesses->count; i++) {
        likelihood one = likelihood_of(witnesses, i, log_speed, noise->variation);
        double weight = one.if_same / (one.if_same + one.if_changed) / one.variance;
        sum += weight * witnesses->each[i].log_ratio;
        precision += weight;
        changed += one.if_changed / (one.if_same + one.if_changed);
    }
    witnesses->changed_share = (changed + CHANGED_SHARE_WEIGHT * USUAL_CHANGED_SHARE) /
                               ((double)witnesses->count + CHANGED_SHARE_WEIGHT);
    noise->speed = exp(sum / precision);
    noise->speed_variance = 1 / precision;
}

void cg_speed_estimate(cg_noise *noise, const cg_observation *parts, size_t count,
                       const cg_observation *total)
{
    panel witnesses = {.grain = 1,
                       .changed_share = USUAL_CHANGED_SHARE,
                       .inverse_runs =
                           1 / noise->runs[CG_SIDE_BASE] + 1 / noise->runs[CG_SIDE_NEW]};
    choose_witnesses(&witnesses, noise, parts, count, *total);
    noise->witnesses = (double)witnesses.count;
    noise->speed = exp(likeliest_log_speed(&witnesses));
    for (int step = 0; step < REFINEMENTS; step++) {
        if (!noise->is_sampled)
            estimate_grain(&witnesses, log(noise->speed));
        noise->variation = estimate_variation(&witnesses, log(noise->speed));
        refine_speed(noise, &witnesses);
    }
    for (cg_side side = 0; side < CG_SIDE_COUNT; side++)
        noise->sample_size[side] *= witnesses.grain;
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
