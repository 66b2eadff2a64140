/* formats/perf/data/replay.h: turns the kernel's records, in order of time, into a profile. */
#ifndef CG_PERF_REPLAY_H
#define CG_PERF_REPLAY_H

#include "formats/perf/data/setup.h"
#include "formats/reader.h"

typedef struct cg_perf_replay cg_perf_replay;

/* `cache` is perf's build-id folder. It and the setup must outlive the result. */
cg_perf_replay *cg_perf_replay_new(cg_reading *reading, cg_perf_setup *setup, cg_span cache);
void cg_perf_replay_free(cg_perf_replay *replay);

/* Both return false, with a message, on failure. A damaged sample is only left out, with a warning
 * at the end. */
bool cg_perf_replay_record(cg_perf_replay *replay, cg_perf_record record);
bool cg_perf_replay_finish(cg_perf_replay *replay);

#endif
