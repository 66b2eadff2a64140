/* formats/perf/data/sample.h: the fields of a sample, and those that end the kernel's other
 * records. */
#ifndef CG_PERF_SAMPLE_H
#define CG_PERF_SAMPLE_H

#include "formats/perf/data/setup.h"

/* The spans point into the record. A field that was not recorded is 0 or empty. */
typedef struct {
    cg_id attr;
    unsigned mode;
    uint32_t pid, tid;
    uint64_t address, time_ns, period;
    cg_span counts;    /* see cg_perf_sample_take_count */
    cg_span chain;     /* addresses, the innermost first, and marks where the mode changes */
    cg_span raw;       /* a tracepoint's fields */
    cg_span registers; /* those in the attr's `user_registers` */
    cg_span stack;     /* a copy of the user's stack, from the stack pointer on */
    bool is_32_bit;
} cg_perf_sample;

/* Reads only the event, the task and the time, which any record from the kernel may have. False if
 * the record is too short or belongs to no event. The setup must have an event. */
bool cg_perf_sample_parse_origin(cg_perf_setup *setup, cg_perf_record record,
                                 cg_perf_sample *sample);

/* The same for all the fields of a sample. */
bool cg_perf_sample_parse(cg_perf_setup *setup, cg_perf_record record, cg_perf_sample *sample);

/* Takes the next of the sample's counts: the running total of an event of its group. False if none
 * is left. */
bool cg_perf_sample_take_count(const cg_perf_attr *attr, cg_perf_sample *sample, uint64_t *total,
                               uint64_t *stream_id);

#endif
