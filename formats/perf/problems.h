/* formats/perf/problems.h: measures what went wrong in a recording: lost samples, stacks that perf
 * could not unwind, and code that it could not name. */
#ifndef CG_PERF_PROBLEMS_H
#define CG_PERF_PROBLEMS_H

#include "formats/reader.h"

typedef enum {
    CG_PERF_UNWOUND,  /* a call chain with no sign of being cut */
    CG_PERF_NO_CHAIN, /* recorded without -g */
    CG_PERF_AT_LIMIT, /* its length is exactly perf's limit */
    CG_PERF_RAN_OUT,  /* the unwinder ran out of copied stack */
    CG_PERF_ENDINGS
} cg_perf_ending;

/* Start from all zeros; release with cg_perf_problems_free. */
typedef struct {
    cg_column
        endings[CG_PERF_ENDINGS]; /* counts of samples by leaf; CG_PERF_UNWOUND is not counted */
    uint64_t lost_in_records;
    double lost_share;    /* as perf's closing message gives it */
    bool has_lost_chunks; /* the message reports a loss, but not its size */
} cg_perf_problems;

void cg_perf_problems_free(cg_perf_problems *problems);

/* Reads a record of --show-lost-events. Any other record is ignored. */
void cg_perf_problems_read_record(cg_perf_problems *problems, cg_span record);

/* Reads a line of perf's standard error. Returns true if it was part of a message about lost data.
 */
bool cg_perf_problems_read_message(cg_perf_problems *problems, cg_span line);

/* Fills the profile's health, and warns of lost samples. Call it after the metrics are added, and
 * before anything renumbers the copies. */
void cg_perf_problems_report(const cg_perf_problems *problems, cg_reading *reading);

#endif
