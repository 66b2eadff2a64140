/* formats/perf/programs.h: whose samples they are: threads, processes, and the profile's title.
 *
 * perf prints the name of a thread. A process is called what it executed, else as its main thread
 * is; where the text has no process ids, each thread's name has to stand for its process. */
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

/* Learns from a record of --show-task-events; any other is ignored. */
void cg_perf_programs_follow(cg_perf_programs *programs, cg_span record);

/* Sets the title, and says how the cost divides among several programs. Call it once the profile
 * has its functions and metrics. `cost` goes by `names`. */
void cg_perf_programs_describe(cg_perf_programs *programs, cg_reading *reading,
                               const cg_column *cost);

#endif
