/* formats/perf/script.h: the reader of the text that `perf script` prints. */
#ifndef CG_PERF_SCRIPT_H
#define CG_PERF_SCRIPT_H

#include "formats/reader.h"

bool cg_perf_read_script(cg_reading *reading);

#endif
