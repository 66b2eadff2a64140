/* cg/compare/noise.h: telling a change in a count of samples from chance.
 *
 * If nothing changed, each of a function's samples falls on the new side with the probability
 * `new_share`, so their number there is binomial. */
#ifndef CG_SIGNIFICANCE_H
#define CG_SIGNIFICANCE_H

#include <stdbool.h>

typedef struct {
    double new_share; /* above 0 and below 1 */
    double level;     /* a result is significant if it is less likely than this */
} cg_noise_test;

/* P(Binomial(trials, probability) >= successes), where that is small. At or below the mean, where
 * it is about a half or more, the result is 1. */
double cg_binomial_tail(double trials, double successes, double probability);

bool cg_noise_grew(cg_noise_test test, double before, double after);
bool cg_noise_shrank(cg_noise_test test, double before, double after);

/* The fewest samples after that count as growth. */
double cg_noise_least_growth(cg_noise_test test, double before);

#endif
