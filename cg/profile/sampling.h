/* cg/profile/sampling.h: how far a metric's figures can be trusted to repeat. */
#ifndef CG_SAMPLING_H
#define CG_SAMPLING_H

#include "cg/profile/profile.h"

/* A change of fewer samples than this is never significant. */
enum { CG_FEWEST_SAMPLES = 10 };

/* Whether a second run would give other figures; see cg_noise_kind. */
bool cg_metric_is_measured(const cg_metric *metric);

/* How many samples the default metric rests on; 0 if it was not sampled. */
double cg_profile_sample_count(const cg_profile *profile);

/* Whether the metric is of bytes or allocated objects, which a slower machine does not change. */
bool cg_metric_is_memory(const cg_metric *metric);

/* Folded stacks do not say whether a weight is a count of samples or the sum of their periods. If
 * this metric claims to count its own samples but its weights look like periods, this sets its
 * `sample_size`. */
void cg_profile_infer_sample_size(cg_profile *profile, cg_id id);

#endif
