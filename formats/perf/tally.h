/* formats/perf/tally.h: what the headers of samples add up to: a metric for each event, and the
 * program's name. */
#ifndef CG_PERF_TALLY_H
#define CG_PERF_TALLY_H

#include "formats/perf/line.h"
#include "formats/reader.h"

typedef struct {
    cg_id cost, samples; /* metrics; CG_NONE for samples that have neither event nor period */
} cg_perf_event;

/* Start from {.reading = ...}; release with cg_perf_tally_free. */
typedef struct {
    cg_reading *reading;
    cg_pool event_names, commands;
    CG_ARRAY(cg_perf_event) events; /* by id in `event_names` */
    cg_column command_samples;
    cg_id all_samples; /* a metric */
} cg_perf_tally;

void cg_perf_tally_free(cg_perf_tally *tally);

/* Counts a sample for its command, and returns its event; CG_NONE, with a message, if there are
 * too many. */
cg_id cg_perf_tally_header(cg_perf_tally *tally, const cg_perf_header *header);

bool cg_perf_tally_charge(cg_perf_tally *tally, cg_id event, cg_id leaf, cg_cost period);

/* Sets the title and caveats. Call it once the profile has all its functions. */
void cg_perf_tally_finish(cg_perf_tally *tally);

#endif
