#include "cg/compare/noise.h"

#include <math.h>

/* The allowed chance of a false alarm between two single runs. The first is shared by all
 * functions. The second is for a slow machine, which is a single event however many functions it
 * slows. With more runs both are lowered, by at most MOST_LOWERING. */
#define FUNCTION_ALARM_RATE 0.12
#define MACHINE_ALARM_RATE 0.015
#define MOST_LOWERING 20.0

/* The variation that we assume before seeing repeated runs, and how many such runs each assumption
 * is worth. */
#define MACHINE_VARIATION 0.14
#define MACHINE_WEIGHT 2.0
#define FUNCTION_WEIGHT 4.0
#define ERRATIC_FACTOR 2.0 /* by which the variance is larger outside CG_TEST_USER */
/* The degrees of freedom of a variance that rests on those assumptions alone. */
#define ASSUMED_FREEDOM 8.0

/* A slower machine does not slow all code alike. We allow this share of its effect to be uneven, up
 * to a limit. */
#define UNEVEN_SHARE 0.25
#define MOST_UNEVENNESS 0.08

enum {
    FEWEST_TESTS = 5,
    FEWEST_RATIOS = 10,
    BISECTIONS = 50,
    MOST_RUNS = 1000,
    LARGEST_GROWTH = 10000
};

double cg_normal_bound(double probability)
{
    double low = 0, high = 40;
    for (int step = 0; step < BISECTIONS; step++) {
        double middle = (low + high) / 2;
        if (erfc(middle / sqrt(2)) / 2 > probability)
            low = middle;
        else
            high = middle;
    }
    return high;
}

double cg_student_bound(double normal_bound, double freedom)
{
    double exponent = normal_bound * normal_bound * (freedom - 1.5) / pow(freedom - 1, 2);
    return sqrt(freedom * expm1(exponent));
}

static double all_repeats(const cg_noise *noise)
{
    return noise->repeats[CG_SIDE_BASE] + noise->repeats[CG_SIDE_NEW];
}

void cg_noise_set_bounds(cg_noise *noise)
{
    static const double shares[CG_TEST_CLASSES] = {0.8, 0.15, 0.05};
    double lowering = fmin(1 + 4 * all_repeats(noise), MOST_LOWERING);
    double rate = FUNCTION_ALARM_RATE / lowering;
    noise->machine_bound = cg_normal_bound(MACHINE_ALARM_RATE / lowering);
    for (int class = 0; class < CG_TEST_CLASSES; class ++)
        noise->bound[class] =
            cg_normal_bound(rate * shares[class] / fmax(noise->tests[class], FEWEST_TESTS));
}

void cg_noise_set_machine(cg_noise *noise, double scatter)
{
    for (cg_side side = 0; noise->is_sampled && side < CG_SIDE_COUNT; side++)
        scatter -= noise->repeats[side] * noise->sample_size[side];
    noise->machine_scatter = fmax(scatter, 0);
}

/* The variation between runs of a function that holds a tenth of the total. */
static double typical_variation(const cg_noise *noise)
{
    return sqrt(pow(noise->variation, 2) + noise->sample_size[CG_SIDE_BASE] / CG_TYPICAL_SHARE);
}

/* A wall-clock timer keeps running while other programs have the processor. If single functions
 * vary a lot, the machine was busy, so we assume that whole runs vary even more. For memory we
 * assume nothing, and allow only for the variation that the totals of repeated runs show. */
static double machine_variance(const cg_noise *noise)
{
    if (noise->is_memory)
        return noise->machine_scatter / fmax(all_repeats(noise), 1);
    double assumed = MACHINE_VARIATION;
    if (!noise->is_sampled && noise->ratio_count >= FEWEST_RATIOS)
        assumed = fmax(assumed, 2 * typical_variation(noise));
    return (MACHINE_WEIGHT * assumed * assumed + noise->machine_scatter) /
           (MACHINE_WEIGHT + all_repeats(noise));
}

static double sample_size_of(const cg_noise *noise, const cg_observation *seen, cg_side side)
{
    return fmax(noise->sample_size[side], seen->sample_size[side]);
}

static double expected_variance(const cg_noise *noise, const cg_observation *seen, cg_side side)
{
    double cost = seen->cost[side];
    return sample_size_of(noise, seen, side) * cost + pow(noise->variation * cost, 2);
}

/* The factor by which this figure's variance differs from the expected one, judging by its repeated
 * runs. */
static double scatter_factor(const cg_noise *noise, const cg_observation *seen)
{
    double sum = FUNCTION_WEIGHT * (seen->class == CG_TEST_USER ? 1 : ERRATIC_FACTOR),
           weight = FUNCTION_WEIGHT;
    for (cg_side side = 0; side < CG_SIDE_COUNT; side++) {
        if (seen->cost[side] <= 0)
            continue;
        sum += seen->scatter[side] / expected_variance(noise, seen, side);
        weight += noise->repeats[side];
    }
    return sum / weight;
}

/* The sampling variance of `after - speed * before`. Small counts have a skewed distribution, so we
 * take the larger of the variance without any change and the variance with the observed change. */
static double sampling_variance(const cg_noise *noise, const cg_observation *seen, double speed)
{
    double before = speed * seen->cost[CG_SIDE_BASE], after = seen->cost[CG_SIDE_NEW];
    double of_before =
        speed * sample_size_of(noise, seen, CG_SIDE_BASE) / noise->runs[CG_SIDE_BASE];
    double of_after = sample_size_of(noise, seen, CG_SIDE_NEW) / noise->runs[CG_SIDE_NEW];
    return fmax(of_after * before + of_before * after, of_before * before + of_after * after);
}

static double inverse_runs(const cg_noise *noise)
{
    return 1 / noise->runs[CG_SIDE_BASE] + 1 / noise->runs[CG_SIDE_NEW];
}

/* The margin for sampling and for variation between runs, which acts on the cost `varying`. */
static double margin_of(const cg_noise *noise, const cg_observation *seen, double speed,
                        double varying)
{
    double sampling = sampling_variance(noise, seen, speed);
    double variance = scatter_factor(noise, seen) *
                      (sampling + pow(noise->variation * varying, 2) * inverse_runs(noise));
    double known = noise->is_sampled ? sampling : 0;
    /* Satterthwaite's rule: only the estimated part of a variance costs degrees of freedom. */
    double estimated = variance > known * 1.001 ? 1 - known / variance : 0.001;
    double freedom = (ASSUMED_FREEDOM + all_repeats(noise)) / (estimated * estimated);
    double margin =
        cg_student_bound(noise->bound[seen->class], freedom) * sqrt(fmax(variance, known));
    double one_sample = fmin(noise->sample_size[CG_SIDE_BASE] / noise->runs[CG_SIDE_BASE],
                             noise->sample_size[CG_SIDE_NEW] / noise->runs[CG_SIDE_NEW]);
    return fmax(margin, (CG_FEWEST_SAMPLES - 0.5) * one_sample);
}

/* Costs vary by factors rather than by amounts. The difference of two costs is this mean times the
 * logarithm of their ratio. */
static double logarithmic_mean(double a, double b)
{
    if (a <= 0 || b <= 0)
        return 0;
    return fabs(a - b) < a * 1e-6 ? a : (a - b) / log(a / b);
}

double cg_noise_margin_among_functions(const cg_noise *noise, const cg_observation *seen)
{
    double middle =
        logarithmic_mean(noise->speed * seen->cost[CG_SIDE_BASE], seen->cost[CG_SIDE_NEW]);
    /* The speed was estimated from these same costs. A cost that makes up most of them errs
     * together with the speed, so less of its error remains. */
    middle *= 1 - pow(fmin(seen->cost[CG_SIDE_BASE], 1), 2) / 2;
    double unevenness = fmin(UNEVEN_SHARE * fabs(log(noise->speed)), MOST_UNEVENNESS);
    double of_speed = sqrt(noise->speed_variance + unevenness * unevenness) * middle;
    return hypot(margin_of(noise, seen, noise->speed, middle),
                 noise->bound[seen->class] * of_speed);
}

double cg_noise_margin_with_machine(const cg_noise *noise, const cg_observation *seen, double share)
{
    double middle = logarithmic_mean(seen->cost[CG_SIDE_BASE], seen->cost[CG_SIDE_NEW]);
    double bound = cg_student_bound(noise->machine_bound, ASSUMED_FREEDOM + all_repeats(noise));
    return hypot(margin_of(noise, seen, 1, middle * (1 - fmin(share, 1))),
                 bound * sqrt(machine_variance(noise) * inverse_runs(noise)) * middle);
}

double cg_noise_margin_of_total(const cg_noise *noise, const cg_observation *seen)
{
    cg_noise alone = *noise;
    alone.bound[CG_TEST_USER] = noise->machine_bound;
    return cg_noise_margin_with_machine(&alone, seen, 1);
}

static bool would_be_significant(const cg_noise *noise, double share, double growth)
{
    cg_noise steady = *noise;
    steady.speed = 1;
    cg_observation seen = {.cost = {share, share + growth}};
    for (cg_side side = 0; side < CG_SIDE_COUNT; side++)
        seen.scatter[side] = noise->repeats[side] * expected_variance(noise, &seen, side);
    if (share < 1)
        return growth > cg_noise_margin_among_functions(&steady, &seen);
    return growth > cg_noise_margin_of_total(&steady, &seen);
}

double cg_noise_least_growth(const cg_noise *noise, double share)
{
    double too_little = 0, enough = LARGEST_GROWTH;
    for (int step = 0; step < BISECTIONS; step++) {
        double middle = (too_little + enough) / 2;
        if (would_be_significant(noise, share, middle))
            enough = middle;
        else
            too_little = middle;
    }
    return enough;
}

size_t cg_noise_runs_to_detect(const cg_noise *noise, double share, double growth)
{
    for (size_t runs = 1; runs <= MOST_RUNS; runs++) {
        cg_noise then = *noise;
        for (cg_side side = 0; side < CG_SIDE_COUNT; side++) {
            then.runs[side] = (double)runs;
            then.repeats[side] = (double)runs - 1;
        }
        cg_noise_set_bounds(&then);
        then.speed_variance *= inverse_runs(&then) / inverse_runs(noise);
        if (would_be_significant(&then, share, growth))
            return runs;
    }
    return 0;
}
