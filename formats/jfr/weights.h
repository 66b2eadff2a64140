/* formats/jfr/weights.h: corrections for events whose own fields do not give their true cost. They
 * depend on other events, so each chunk is surveyed before its events are added. */
#ifndef CG_JFR_WEIGHTS_H
#define CG_JFR_WEIGHTS_H

#include "formats/jfr/chunk.h"

/* The options that async-profiler ran with. They are 0 in a recording of the JDK. */
typedef struct {
    bool has_cpu_event, has_wall_clock; /* -e with any event but wall, and --wall */
    uint64_t wall_interval_ns, event_interval_ns;
    uint64_t malloc_interval_bytes;
    uint64_t stack_depth;
} cg_jfr_settings;

typedef struct {
    uint64_t start, end;
} cg_jfr_ticks;

typedef struct {
    bool started_in_recording;
    /* Its first allocation sample in the recording: the chunk, counted from 1, and the time. */
    uint64_t first_chunk, first_ticks;
    cg_cost first_bytes;
    CG_ARRAY(cg_jfr_ticks) traced_calls; /* those that no traced call is yet known to contain */
} cg_jfr_thread;

/* Start from all zeros; release with cg_jfr_weights_free. */
typedef struct {
    cg_jfr_settings settings;
    uint64_t lost_cpu_time_samples;

    uint64_t chunks, end_ns; /* how many were surveyed, and when the last of them ended */
    cg_numbering thread_keys;
    CG_ARRAY(cg_jfr_thread) threads;    /* as numbered by their keys */
    cg_cost later_bytes, later_samples; /* the allocation samples that are no thread's first */
    bool began_late;                    /* much had been allocated before the recording */
} cg_jfr_weights;

void cg_jfr_weights_free(cg_jfr_weights *weights);

/* Call this for each chunk before weighing its events. False, with a message, for a damaged one. */
bool cg_jfr_weights_survey(cg_jfr_weights *weights, cg_jfr_chunk *chunk);

/* The bytes that an ObjectAllocationSample stands for within the recording. */
cg_cost cg_jfr_allocation_bytes(cg_jfr_weights *weights, const cg_jfr_record *event);

/* The duration of a MethodTrace without the traced calls inside it, which have their own events.
 * Call it once for each event, in the order of the file. */
uint64_t cg_jfr_traced_self_ticks(cg_jfr_weights *weights, const cg_jfr_record *event);

#endif
