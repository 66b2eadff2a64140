#include "cg/compare/noise.h"

#include <math.h>

/* Above this variance the normal curve is within a percent of the tails that matter. */
#define LARGE_VARIANCE 1e6

static long double log_of_term(long double trials, long double successes, long double probability)
{
    return lgammal(trials + 1) - lgammal(successes + 1) - lgammal(trials - successes + 1) +
           successes * logl(probability) + (trials - successes) * log1pl(-probability);
}

double cg_binomial_tail(double trials, double successes, double probability)
{
    double mean = trials * probability, variance = mean * (1 - probability);
    if (successes <= mean)
        return 1;
    if (variance > LARGE_VARIANCE || trials > 1e15)
        return erfc((successes - 0.5 - mean) / sqrt(2 * variance)) / 2;
    /* Past the mean the terms only fall, and soon add nothing. */
    double term = (double)expl(log_of_term(trials, successes, probability)), sum = 0;
    while (successes <= trials && term > sum * 1e-12) {
        sum += term;
        term *= (trials - successes) / (successes + 1) * probability / (1 - probability);
        successes++;
    }
    return sum;
}

bool cg_noise_grew(cg_noise_test test, double before, double after)
{
    return cg_binomial_tail(before + after, after, test.new_share) < test.level;
}

bool cg_noise_shrank(cg_noise_test test, double before, double after)
{
    return cg_binomial_tail(before + after, before, 1 - test.new_share) < test.level;
}

double cg_noise_least_growth(cg_noise_test test, double before)
{
    double too_few = 0, enough = 1;
    while (enough < 1e30 && !cg_noise_grew(test, before, enough))
        enough *= 2;
    for (int step = 0; step < 128 && enough - too_few > 1; step++) {
        double middle = floor((too_few + enough) / 2);
        if (cg_noise_grew(test, before, middle))
            enough = middle;
        else
            too_few = middle;
    }
    return enough;
}
