/* formats/perf/recording.h: perf.data, read through the perf command. */
#ifndef CG_PERF_RECORDING_H
#define CG_PERF_RECORDING_H

#include "formats/reader.h"

#define CG_PERF_MAGIC "PERFILE2"

bool cg_perf_read_recording(cg_reading *reading);

#endif
