/* formats/perf/recording.h: perf.data, read directly or, if we cannot decode it, through perf. */
#ifndef CG_PERF_RECORDING_H
#define CG_PERF_RECORDING_H

#include "formats/reader.h"

#define CG_PERF_MAGIC "PERFILE2"

bool cg_perf_read_recording(cg_reading *reading);

#endif
