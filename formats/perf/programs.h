/* formats/perf/programs.h: the thread and the process of each sample, and the profile's title.
 *
 * perf prints only the name of the thread. We name a process after the program that it executed, or
 * else after its main thread. If the text has no process ids, each thread's name is used for its
 * process too. */
#ifndef CG_PERF_PROGRAMS_H
#define CG_PERF_PROGRAMS_H

#include "formats/perf/line.h"
#include "formats/reader.h"

typedef struct {
    cg_id name;
    bool was_executed;
} cg_perf_process;

/* Start from all zeros; release with cg_perf_programs_free. */
typedef struct {
    cg_pool names; /* of threads and processes */
    cg_pool process_ids;
    CG_ARRAY(cg_perf_process) processes; /* by id in `process_ids` */
} cg_perf_programs;

typedef struct {
    cg_id thread, process; /* in `names` */
} cg_perf_task;

void cg_perf_programs_free(cg_perf_programs *programs);

cg_perf_task cg_perf_programs_identify(cg_perf_programs *programs, const cg_perf_header *header);

/* The same for a thread whose name is in `names`. A process id is in decimal. */
cg_perf_task cg_perf_programs_task(cg_perf_programs *programs, cg_span process_id, cg_id thread,
                                   bool is_main_thread);

/* The main thread of a process got this name. */
void cg_perf_programs_rename(cg_perf_programs *programs, cg_span process_id, cg_span name,
                             bool is_exec);

/* A process was made. Ids are reused, so anything known about the child's is replaced. */
void cg_perf_programs_fork(cg_perf_programs *programs, cg_span child, cg_span parent);

/* Reads a record of --show-task-events. Any other record is ignored. */
void cg_perf_programs_read_record(cg_perf_programs *programs, cg_span record);

/* Sets the title and, if there are several programs, adds a note with their shares. Call it once
 * the profile has its functions and metrics. `cost` is indexed by id in `names`. */
void cg_perf_programs_describe(cg_perf_programs *programs, cg_reading *reading,
                               const cg_column *cost);

#endif
