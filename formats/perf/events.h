/* formats/perf/events.h: adds up the samples of each event, and makes the profile's metrics from
 * them.
 *
 * One event has many spellings: cycles:u, cycles:ppp, cpu_core/cycles/P. Each spelling becomes a
 * metric, and so does their sum, under the plain name. */
#ifndef CG_PERF_EVENTS_H
#define CG_PERF_EVENTS_H

#include "formats/samples.h"

typedef struct {
    bool is_switch; /* a sample is taken as its thread leaves the CPU */
    bool has_period;
    cg_cost total, sample_count;
    cg_column cost, samples; /* by copy */
    cg_times cost_times, sample_times;
    cg_column program_cost; /* by the name of a program (formats/perf/programs.h) */
} cg_perf_event;

/* Start from {.reading = ...}; release with cg_perf_events_free. */
typedef struct {
    cg_reading *reading;
    cg_pool names;
    CG_ARRAY(cg_perf_event) events; /* by id in `names` */
    size_t used_events;
    uint64_t sample_count;
} cg_perf_events;

void cg_perf_events_free(cg_perf_events *events);

/* The name is empty for samples that have neither event nor period. An event becomes a metric only
 * if a sample is charged to it. */
cg_id cg_perf_event_named(cg_perf_events *events, cg_span name);

typedef struct {
    cg_id event, program;
    bool has_period;
    cg_cost period;
} cg_perf_charge;

/* Adds one sample, at the time that `samples` has; `leaf` may be CG_NONE. Fails if there are too
 * many events or the total overflows. */
bool cg_perf_events_charge(cg_perf_events *events, cg_perf_charge charge, const cg_samples *samples,
                           cg_id leaf);

/* Gives the profile its metrics, and fills `program_cost` for the default one. */
bool cg_perf_events_finish(cg_perf_events *events, cg_column *program_cost);

#endif
