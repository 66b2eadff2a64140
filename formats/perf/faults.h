/* formats/perf/faults.h: the health of a recording: what perf lost, and where it failed to unwind
 * a stack or to name its code. */
#ifndef CG_PERF_FAULTS_H
#define CG_PERF_FAULTS_H

#include "formats/reader.h"

typedef enum {
    CG_PERF_UNWOUND,  /* a call chain of which nothing more is known */
    CG_PERF_NO_CHAIN, /* recorded without -g */
    CG_PERF_AT_LIMIT, /* it has just as many frames as perf keeps */
    CG_PERF_RAN_OUT,  /* the unwinder marked its end */
    CG_PERF_ENDINGS
} cg_perf_ending;

/* Start from all zeros; release with cg_perf_faults_free. */
typedef struct {
    cg_column endings[CG_PERF_ENDINGS]; /* samples by their leaf; the first is not kept */
    uint64_t lost_in_records;
    double lost_share;    /* as perf's closing message gives it */
    bool has_lost_chunks; /* of a size that the message does not give */
} cg_perf_faults;

void cg_perf_faults_free(cg_perf_faults *faults);

/* Learns from a record of --show-lost-events; any other is ignored. */
void cg_perf_faults_follow(cg_perf_faults *faults, cg_span record);

/* The same for a line of perf's standard error. True if it was one of a message on lost data. */
bool cg_perf_faults_hear(cg_perf_faults *faults, cg_span line);

/* Whether a function of this name is where a thread begins, or close to that. */
bool cg_perf_is_entry(cg_span name);

/* Fills the profile's health, and warns of lost samples. The profile must have its metrics, and
 * its copies the ids under which endings were counted. */
void cg_perf_faults_judge(const cg_perf_faults *faults, cg_reading *reading);

#endif
