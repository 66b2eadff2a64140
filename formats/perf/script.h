/* formats/perf/script.h: the reader of the text that `perf script` prints. */
#ifndef CG_PERF_SCRIPT_H
#define CG_PERF_SCRIPT_H

#include "formats/perf/locate.h"

typedef struct cg_perf_script cg_perf_script;

cg_perf_script *cg_perf_script_new(cg_reading *reading);
void cg_perf_script_free(cg_perf_script *script);

/* Reads all of the reading's input. */
bool cg_perf_script_read(cg_perf_script *script);

/* Reads a line of perf's standard error. Returns true if it was understood. */
bool cg_perf_script_read_message(cg_perf_script *script, cg_span line);

/* Completes the profile. */
bool cg_perf_script_finish(cg_perf_script *script, cg_perf_builds builds);

#endif
