/* cg/compare/noise.h: how far a cost moves between two sets of runs when nothing has changed.
 *
 * One run's figure x has the variance `sample_size * x + (variation * x)^2`, and on top of that a
 * machine may be slower for a whole run. All costs here are means of a side's runs, as shares of
 * the base total. docs/comparing.md has the method. */
#ifndef CG_NOISE_H
#define CG_NOISE_H

#include <stdbool.h>
#include <stddef.h>

#include "cg/profile/side.h"

/* The share of the total for which reports say what can be detected. */
#define CG_TYPICAL_SHARE 0.1

/* No change of fewer samples counts. */
enum { CG_FEWEST_SAMPLES = 10 };

/* Functions share the chance of a false alarm by class. The user's own get most of it: a regression
 * shows there first, and collectors, allocators and small functions are erratic. */
typedef enum { CG_TEST_USER, CG_TEST_LIBRARY, CG_TEST_MINOR, CG_TEST_CLASSES } cg_test_class;

typedef struct {
    double runs[CG_SIDE_COUNT];
    double repeats[CG_SIDE_COUNT]; /* inputs beyond the first, which show how runs differ */
    double sample_size[CG_SIDE_COUNT];
    bool is_sampled;        /* otherwise the sample size only says that small costs vary more */
    double variation;       /* of a function's cost between runs, relative to the others' */
    double witnesses;       /* how many costs that and the speed were read from */
    double speed;           /* what most functions' costs were multiplied by */
    double speed_variance;  /* of the logarithm of that estimate */
    double machine_scatter; /* of the logarithms of the runs' totals, sampling apart */
    double tests[CG_TEST_CLASSES]; /* how many figures are tested together */
    /* The standard deviations that a change must pass. */
    double bound[CG_TEST_CLASSES], machine_bound;
} cg_noise;

/* One figure of one node. */
typedef struct {
    double cost[CG_SIDE_COUNT];
    double scatter[CG_SIDE_COUNT];     /* the sum of the runs' squared departures from the mean */
    double sample_size[CG_SIDE_COUNT]; /* if its samples are heavier than the profile's; else 0 */
    cg_test_class class;
} cg_observation;

/* The z that a standard normal variable passes with this probability. */
double cg_normal_bound(double probability);
/* The t of the same probability, to within 2% from 5 degrees of freedom up. */
double cg_student_bound(double normal_bound, double freedom);

/* From the numbers of tests and repeats. */
void cg_noise_set_bounds(cg_noise *noise);
/* Sets the machine's variance from the sum of squared departures of the totals' logarithms. */
void cg_noise_set_machine(cg_noise *noise, double scatter);

/* The most that noise makes of `after - speed * before`. */
double cg_noise_margin_among_functions(const cg_noise *noise, const cg_observation *seen);
/* The most that noise, the machine's included, makes of `after - before`. `share` is the part of
 * the total that the figure holds. */
double cg_noise_margin_with_machine(const cg_noise *noise, const cg_observation *seen,
                                    double share);
/* The same for the total, which is not one test among many. */
double cg_noise_margin_of_total(const cg_noise *noise, const cg_observation *seen);

/* The least growth that would count, of a function with this share; with a share of 1, of all
 * functions alike. */
double cg_noise_least_growth(const cg_noise *noise, double share);

/* The fewest runs a side with which that growth would count; 0 if a thousand are too few. */
size_t cg_noise_runs_to_detect(const cg_noise *noise, double share, double growth);

#endif
