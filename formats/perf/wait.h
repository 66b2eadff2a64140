/* formats/perf/wait.h: the metric `wait`, which is the time that threads spent off the CPU.
 *
 * A wait starts when a thread is switched out, and ends when it is switched in again. It is charged
 * to the stack of the sample that the switch caused, with the label `state`: blocked or preempted.
 *
 * A reader reports samples and switches in order of time. Times are in nanoseconds from the first
 * sample, as for cg_samples_time. Threads are the kernel's ids; the idle thread 0 and the unknown
 * thread -1 are ignored. A function that returns false has set a message. */
#ifndef CG_PERF_WAIT_H
#define CG_PERF_WAIT_H

#include "formats/perf/events.h"
#include "formats/samples.h"

/* Why a thread left the CPU. */
typedef enum { CG_PERF_BLOCKED, CG_PERF_PREEMPTED, CG_PERF_EXITED } cg_perf_departure;

typedef struct cg_perf_waits cg_perf_waits;

cg_perf_waits *cg_perf_waits_new(cg_reading *reading);
void cg_perf_waits_free(cg_perf_waits *waits);

/* A sample of an event whose `is_switch` is set (formats/perf/events.h). The current stack and task
 * of `samples` are copied for the thread's next wait. `program` is as in cg_perf_charge. */
void cg_perf_waits_sample(cg_perf_waits *waits, uint32_t thread, cg_id program,
                          const cg_samples *samples);

/* The records PERF_RECORD_SWITCH and PERF_RECORD_SWITCH_CPU_WIDE, of --switch-events. */
void cg_perf_waits_switch_out(cg_perf_waits *waits, uint32_t thread, cg_perf_departure departure,
                              uint64_t ns);
bool cg_perf_waits_switch_in(cg_perf_waits *waits, uint32_t thread, uint64_t ns);

/* The fields of a sample of sched:sched_switch; call it after cg_perf_waits_sample. They are used
 * only if the recording lacks the records above. */
bool cg_perf_waits_tracepoint(cg_perf_waits *waits, uint32_t thread, cg_perf_departure departure,
                              uint32_t next_thread, uint64_t ns);

/* PERF_RECORD_FORK: a new thread has this id, so an earlier owner's wait will never end. */
void cg_perf_waits_new_thread(cg_perf_waits *waits, uint32_t thread);

/* Adds the metric if the recording shows both stacks and times; if it shows only one, a note says
 * how to record. Call it after cg_perf_events_finish, and before the profile is remapped. If
 * switches are the only event, `wait` becomes the default metric and replaces `program_cost`. */
bool cg_perf_waits_finish(cg_perf_waits *waits, const cg_perf_events *events,
                          cg_column *program_cost);

#endif
