/* cli/metric_advice.h: help for a user who did not pass -metric, where the default misleads. */
#ifndef CG_METRIC_ADVICE_H
#define CG_METRIC_ADVICE_H

#include "cg/base/error.h"
#include "cg/profile/profile.h"

/* If the default metric has no cost and another has, adds a note that names the other. With
 * `may_switch`, the other becomes the default. */
void cg_avoid_empty_metric(cg_profile *profile, bool may_switch, cg_notes *notes);

/* Adds a note if threads spent longer waiting than the default metric saw them run. */
void cg_point_out_waiting(const cg_profile *profile, cg_notes *notes);

#endif
