/* formats/perf/data/read.h: reads perf.data without perf. This is the only header of the folder
 * that other code needs.
 *
 * read.c finds the files of a recording, stream.c takes their records, queue.c orders them by time,
 * and replay.c turns them into a profile. */
#ifndef CG_PERF_DATA_READ_H
#define CG_PERF_DATA_READ_H

#include "formats/reader.h"

#define CG_PERF_CUT_SHORT "the recording is cut short; the part before the cut was kept"

typedef enum {
    CG_PERF_DATA_READ,
    CG_PERF_DATA_FAILED,     /* with a message */
    CG_PERF_DATA_UNSUPPORTED /* only perf can decode it; the profile is untouched */
} cg_perf_data_result;

/* `cache` is perf's build-id folder. */
cg_perf_data_result cg_perf_data_read(cg_reading *reading, cg_span cache);

#endif
