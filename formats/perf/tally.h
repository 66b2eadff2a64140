/* formats/perf/tally.h: adds up perf's samples into a profile. The readers of perf.data and of
 * perf's text both use it, so that they give the same names, metrics, labels and health. */
#ifndef CG_PERF_TALLY_H
#define CG_PERF_TALLY_H

#include "formats/perf/locate.h"
#include "formats/perf/programs.h"
#include "formats/perf/stack.h"
#include "formats/perf/wait.h"

typedef struct {
    cg_reading *reading;
    cg_perf_stack stack;
    cg_samples samples;
    cg_perf_events events;
    cg_perf_programs programs;
    cg_perf_problems problems;
    cg_perf_waits *waits;
} cg_perf_tally;

/* Release it with cg_perf_tally_free. */
cg_perf_tally cg_perf_tally_start(cg_reading *reading);
void cg_perf_tally_free(cg_perf_tally *tally);

/* Adds a sample whose frames are the entries of `stack`, and empties those. `thread` is among the
 * names of `programs`. */
bool cg_perf_tally_add(cg_perf_tally *tally, cg_perf_charge charge, cg_id thread,
                       cg_perf_ending ending);

/* Completes the profile. */
bool cg_perf_tally_finish(cg_perf_tally *tally, cg_perf_builds builds);

#endif
