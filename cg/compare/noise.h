/* cg/compare/noise.h: how far a cost moves between two sets of runs when nothing has changed.
 *
 * One run's figure x has the variance `sample_size * x + (variation * x)^2`, and on top of that a
 * machine may be slower for a whole run. All costs here are means of a side's runs, as shares of
 * the base total. docs/comparing.md has the method. */
#ifndef CG_NOISE_H
#define CG_NOISE_H

#include <stdbool.h>
#include <stddef.h>

#include "cg/profile/sampling.h"
#include "cg/profile/side.h"

/* Reports say how much growth could be detected in a function with this share of the total. */
#define CG_TYPICAL_SHARE 0.1

/* The allowed rate of false alarms is divided among three classes of function. The user's own code
 * gets most of it, because a regression shows there first, while collectors, allocators and small
 * functions vary a lot. */
typedef enum { CG_TEST_USER, CG_TEST_LIBRARY, CG_TEST_MINOR, CG_TEST_CLASSES } cg_test_class;

typedef struct {
    double runs[CG_SIDE_COUNT];
    double repeats[CG_SIDE_COUNT]; /* inputs beyond the first, which show how runs differ */
    double sample_size[CG_SIDE_COUNT];
    bool is_sampled;        /* otherwise the sample size only says that small costs vary more */
    bool is_memory;         /* so the machine's speed has no effect on it */
    double variation;       /* of a function's cost between runs, relative to the others' */
    double ratio_count;     /* how many costs the variation and the speed were estimated from */
    double speed;           /* what most functions' costs were multiplied by */
    double speed_variance;  /* of the logarithm of that estimate */
    double machine_scatter; /* of the logarithms of the runs' totals, sampling apart */
    double tests[CG_TEST_CLASSES]; /* how many figures are tested together */
    /* How many standard deviations a change must exceed to be significant. */
    double bound[CG_TEST_CLASSES], machine_bound;
} cg_noise;

/* One figure of one node. */
typedef struct {
    double cost[CG_SIDE_COUNT];
    double scatter[CG_SIDE_COUNT];     /* the sum of the runs' squared departures from the mean */
    double sample_size[CG_SIDE_COUNT]; /* if its samples are heavier than the profile's; else 0 */
    cg_test_class class;
} cg_observation;

/* The value that a standard normal variable exceeds with this probability. */
double cg_normal_bound(double probability);
/* The value that Student's t exceeds with the same probability as a normal variable exceeds
 * `normal_bound`. It is accurate to 2% from 5 degrees of freedom up. */
double cg_student_bound(double normal_bound, double freedom);

/* Sets `bound` and `machine_bound` from the numbers of tests and of repeated runs. */
void cg_noise_set_bounds(cg_noise *noise);
/* Sets the machine's variance from the sum of squared departures of the totals' logarithms. */
void cg_noise_set_machine(cg_noise *noise, double scatter);

/* The largest value of `after - speed * before` that noise alone explains. */
double cg_noise_margin_among_functions(const cg_noise *noise, const cg_observation *seen);
/* The largest value of `after - before` that noise explains, including a faster or slower machine.
 * `share` is the figure's share of the total. */
double cg_noise_margin_with_machine(const cg_noise *noise, const cg_observation *seen,
                                    double share);
/* The same for the total. It is a single test, so it needs no correction for testing many
 * functions. */
double cg_noise_margin_of_total(const cg_noise *noise, const cg_observation *seen);

/* The smallest significant growth of a function with this share of the total. A share of 1 means
 * that all functions grow alike. */
double cg_noise_least_growth(const cg_noise *noise, double share);

/* How many runs each side needs for that growth to be significant; 0 if a thousand are too few. */
size_t cg_noise_runs_to_detect(const cg_noise *noise, double share, double growth);

#endif
