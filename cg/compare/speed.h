/* cg/compare/speed.h: the factor by which most functions changed between the two sides.
 *
 * A change to a program usually touches few functions. The others therefore show how fast the
 * machine was, and how much costs vary between runs. */
#ifndef CG_SPEED_H
#define CG_SPEED_H

#include "cg/compare/noise.h"

/* Sets `speed`, `speed_variance`, `variation` and `ratio_count` in `noise`, whose runs and sample
 * sizes must be set. For a profile that was not sampled, it also adjusts the sample sizes. `parts`
 * are costs that do not overlap; `total` includes them all, and may include more. */
void cg_speed_estimate(cg_noise *noise, const cg_observation *parts, size_t count,
                       const cg_observation *total);

/* Whether the change of speed is widespread: at least three parts, which hold 70% of the base cost,
 * changed by at least the square root of `speed`. */
bool cg_speed_is_general(double speed, const cg_observation *parts, size_t count);

#endif
