/* formats/perf/data/sched_switch.h: the fields of the tracepoint sched:sched_switch, which say why
 * a thread left the CPU and which thread followed it. */
#ifndef CG_PERF_SCHED_SWITCH_H
#define CG_PERF_SCHED_SWITCH_H

#include "formats/perf/wait.h"

/* The offsets of the fields differ between kernels. They are 0 if unknown. */
typedef struct {
    uint64_t state_at, next_thread_at;
} cg_sched_switch_layout;

/* Finds the layout among a recording's descriptions of tracepoints. */
cg_sched_switch_layout cg_sched_switch_find_layout(cg_span descriptions);

/* Reads the raw data of a sample. False if it lacks the fields, or the layout is unknown. */
bool cg_sched_switch_parse(cg_sched_switch_layout layout, cg_span raw, cg_perf_departure *departure,
                           uint32_t *next_thread);

#endif
