/* formats/stacks/health.h: measures what went wrong in a recording of bpftrace, DTrace or bcc. */
#ifndef CG_STACKS_HEALTH_H
#define CG_STACKS_HEALTH_H

#include "formats/reader.h"

/* Start from all zeros. The costs are those of the first metric. */
typedef struct {
    bool is_dtrace;
    size_t longest;       /* the most frames that one unwinding gave */
    cg_column at_longest; /* by leaf: the cost of the stacks of that length */
    uint64_t drops;
} cg_stacks_health;

/* Notes a stack whose outermost part, the user's or the kernel's, has `length` real frames. */
void cg_stacks_health_add(cg_stacks_health *found, cg_id leaf, size_t length, cg_cost cost);

/* Reads "dtrace: 12 aggregation drops on CPU 0", and ignores any other line. */
void cg_stacks_health_read_message(cg_stacks_health *found, cg_span line);

/* Fills the profile's health. Call it before anything renumbers the copies. */
void cg_stacks_health_report(const cg_stacks_health *found, cg_profile *profile);

#endif
