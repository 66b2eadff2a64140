/* formats/pprof/metrics.h: sample types as metrics. */
#ifndef CG_PPROF_METRICS_H
#define CG_PPROF_METRICS_H

#include "formats/pprof/file.h"

/* Adds a metric for each sample type, under the type's index, and chooses the default. */
bool cg_pprof_add_metrics(cg_pprof_file *file);

/* After the samples: tells each metric which one counts its samples, where a true count exists. */
bool cg_pprof_link_samples(cg_pprof_file *file);

/* Whether all the metrics measure a heap, as inuse_space and alloc_objects do. */
bool cg_pprof_is_heap(const cg_profile *profile);

#endif
