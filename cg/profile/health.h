/* cg/profile/health.h: what went wrong while a profile was recorded. */
#ifndef CG_HEALTH_H
#define CG_HEALTH_H

#include "cg/base/buffer.h"
#include "cg/base/cost.h"

/* These are counts of samples, except for the two costs. They describe the recording, so filters
 * such as -focus do not change them. All are 0 if the format does not record them. */
typedef struct {
    uint64_t samples, lost_samples; /* `samples` does not include the lost ones */
    uint64_t stacks;                /* the samples that were checked for the next three faults */
    uint64_t too_deep;              /* cut at the profiler's limit on frames */
    uint64_t too_large;             /* cut where its copy of the stack's memory ended */
    uint64_t broken;                /* ended early for any other reason */
    cg_cost cost, nameless_cost;    /* the second ran in code without a symbol */
    /* Static text, or NULL: how this profiler's users avoid each fault. */
    const struct cg_remedies *remedies;
} cg_health;

typedef struct cg_remedies {
    const char *lost, *too_deep, *too_large, *broken, *nameless;
} cg_remedies;

void cg_health_add(cg_health *sum, const cg_health *health);

double cg_health_lost_percent(const cg_health *health);

/* Whether so many samples were lost that totals cannot be compared. */
static inline bool cg_health_has_loss(const cg_health *health)
{
    return cg_health_lost_percent(health) >= 1;
}

/* Appends one line on the faults that are common enough to mislead, each with its remedy; nothing
 * if there are none. */
void cg_health_describe(cg_buffer *out, const cg_health *health);

#endif
