/* cg/profile/times.h: when a metric's self costs accrued.
 *
 * This is a list beside the metric's `self` column. It adds no copies to the profile, so recording
 * it changes no figure and no tree. */
#ifndef CG_TIMES_H
#define CG_TIMES_H

#include "cg/base/cost.h"

/* In nanoseconds from the start of a recording, up to but not including `until_ns`. A period whose
 * ends are equal is an instant. */
typedef struct {
    uint64_t from_ns, until_ns;
} cg_period;

/* The last nanosecond that belongs to a period. */
static inline uint64_t cg_period_last_ns(cg_period period)
{
    return period.until_ns > period.from_ns ? period.until_ns - 1 : period.from_ns;
}

static inline bool cg_period_overlaps(cg_period period, cg_period span)
{
    return period.from_ns < span.until_ns && cg_period_last_ns(period) >= span.from_ns;
}

/* Of a cost that accrued evenly during `period`, the part that lies in `span`. The parts in
 * adjacent spans add up exactly to the part in both. */
cg_cost cg_period_share(cg_period period, cg_cost cost, cg_period span);

typedef struct {
    cg_period period;
    cg_cost cost;
    cg_id copy;
} cg_timed_cost;

/* A timeline needs no more steps than this, so a long list may forget finer differences. */
enum { CG_MOST_TIME_STEPS = 250 };

/* Start from all zeros; release with cg_times_free. */
typedef struct {
    CG_ARRAY(cg_timed_cost) costs; /* in no particular order */
    cg_period selected;            /* by -time; the parts of costs outside it do not count */
    /* A power of ten, or 0. The costs can be divided exactly only at multiples of it. */
    uint64_t resolution_ns;
    size_t count_when_compacted;
} cg_times;

void cg_times_free(cg_times *times);

/* Adds a cost, unless it is 0 or its copy is CG_NONE. A list that has grown long is compacted, so
 * its size depends on the number of copies rather than on that of samples. */
void cg_times_add(cg_times *times, cg_timed_cost cost);

/* Call it before adding costs of `source` to `sum`. It copies `selected`, and keeps the coarser
 * resolution. */
void cg_times_adopt_limits(cg_times *sum, const cg_times *source);

/* Adds all the costs of another list that has the same copies. */
void cg_times_add_all(cg_times *sum, const cg_times *source);

/* The last nanosecond in which a selected cost accrued; 0 for an empty list. O(costs). */
uint64_t cg_times_last_ns(const cg_times *times);

#endif
