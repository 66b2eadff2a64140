/* formats/perf/switch_lines.h: what `perf script` prints about context switches, read into
 * formats/perf/wait.h. */
#ifndef CG_PERF_SWITCH_LINES_H
#define CG_PERF_SWITCH_LINES_H

#include "formats/perf/line.h"
#include "formats/perf/wait.h"

/* The header of a sample that a context switch caused. */
typedef struct {
    uint32_t thread; /* 0 if the header lacks the thread or the time */
    bool is_tracepoint;
    cg_perf_departure departure; /* this and the next are known only for the tracepoint */
    uint32_t next_thread;
} cg_perf_switch;

cg_perf_switch cg_perf_switch_parse(const cg_perf_header *header);

/* Reads a record of --show-switch-events, or a fork. Any other record is ignored. */
bool cg_perf_switch_read_record(cg_perf_waits *waits, const cg_perf_header *header, cg_span record,
                                uint64_t ns);

#endif
