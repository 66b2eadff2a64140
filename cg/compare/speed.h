/* cg/compare/speed.h: what most functions did between the two sides. Few functions change in one
 * step of a program's life, so the others show how fast the machine was, and how much costs vary.
 */
#ifndef CG_SPEED_H
#define CG_SPEED_H

#include "cg/compare/noise.h"

/* From the runs and sample sizes in `noise`, and costs that do not overlap, sets its `speed`,
 * `speed_variance`, `variation` and `witnesses`, and fits a timer's sample sizes. `total` holds
 * those costs, and perhaps more. */
void cg_speed_estimate(cg_noise *noise, const cg_observation *parts, size_t count,
                       const cg_observation *total);

/* Whether 70% of the base's cost, in several parts, went at least half way to `speed`. */
bool cg_speed_is_general(double speed, const cg_observation *parts, size_t count);

#endif
