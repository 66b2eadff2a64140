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

typedef struct {
    cg_id name; /* among the programs' names, or CG_NONE */
    /* The last answer of cg_perf_tasks_identify, and the process and version that it is for. */
    cg_perf_task task;
    uint32_t pid;
    uint64_t names_version;
} cg_perf_thread;

/* Start from {.code = ..., .programs = ...}; release with cg_perf_tasks_free. */
typedef struct {
    cg_perf_code *code;
    cg_perf_programs *programs;
    cg_numbering pids, tids;
    CG_ARRAY(cg_perf_memory) memories; /* by id in `pids` */
    CG_ARRAY(cg_perf_thread) threads;  /* by id in `tids` */
    uint32_t last_version;
    uint64_t names_version; /* advances whenever a thread or process may have got another name */
} cg_perf_tasks;

void cg_perf_tasks_free(cg_perf_tasks *tasks);

/* Reads a record of a mapping, a name, a fork or a BPF program. Any other is ignored. */
void cg_perf_tasks_read_record(cg_perf_tasks *tasks, cg_perf_record record);

cg_perf_task cg_perf_tasks_identify(cg_perf_tasks *tasks, uint32_t pid, uint32_t tid);

/* Borrowed until the next call on the tasks. */
cg_perf_memory *cg_perf_tasks_memory(cg_perf_tasks *tasks, uint32_t pid);

#endif
