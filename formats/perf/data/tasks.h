/* formats/perf/data/tasks.h: follows the names of threads and the mappings of processes through a
 * recording. */
#ifndef CG_PERF_TASKS_H
#define CG_PERF_TASKS_H

#include "formats/perf/data/code.h"
#include "formats/perf/programs.h"

typedef struct {
    cg_address_space space;
    uint32_t version; /* changes with the space; no two processes have the same */
} cg_perf_memory;

/* Start from {.code = ..., .programs = ...}; release with cg_perf_tasks_free. */
typedef struct {
    cg_perf_code *code;
    cg_perf_programs *programs;
    cg_numbering pids, tids;
    CG_ARRAY(cg_perf_memory) memories; /* by id in `pids` */
    cg_id_list thread_names;           /* by id in `tids`: among the programs' names, or CG_NONE */
    uint32_t last_version;
    struct {
        bool is_valid;
        uint32_t pid, tid;
        cg_perf_task task;
    } latest; /* the last answer of cg_perf_tasks_identify */
} cg_perf_tasks;

void cg_perf_tasks_free(cg_perf_tasks *tasks);

/* Reads a record of a mapping, a name, a fork or a BPF program. Any other is ignored. */
void cg_perf_tasks_read_record(cg_perf_tasks *tasks, cg_perf_record record);

cg_perf_task cg_perf_tasks_identify(cg_perf_tasks *tasks, uint32_t pid, uint32_t tid);

/* Borrowed until the next call on the tasks. */
cg_perf_memory *cg_perf_tasks_memory(cg_perf_tasks *tasks, uint32_t pid);

#endif
