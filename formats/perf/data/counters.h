/* formats/perf/data/counters.h: events that are read as a group, as with -e '{cycles,branches}:S'.
 *
 * Only the leader takes samples. Each has the running total of every member, and stands for one
 * sample of each member that has advanced since the last. */
#ifndef CG_PERF_COUNTERS_H
#define CG_PERF_COUNTERS_H

#include "formats/perf/data/sample.h"

/* Start from all zeros; release with cg_perf_counters_free. */
typedef struct {
    cg_numbering keys;
    CG_ARRAY(uint64_t) totals; /* by id in `keys` */
} cg_perf_counters;

void cg_perf_counters_free(cg_perf_counters *counters);

typedef struct {
    cg_id attr;
    uint64_t period; /* since the event's last sample */
} cg_perf_advance;

/* Takes the next event that has advanced from the counts of `sample`. False if none is left. */
bool cg_perf_counters_take(cg_perf_counters *counters, cg_perf_setup *setup, cg_perf_sample *sample,
                           cg_perf_advance *member);

#endif
