/* formats/pprof/filter.h: a profile's own drop_frames and keep_frames expressions. */
#ifndef CG_PPROF_FILTER_H
#define CG_PPROF_FILTER_H

#include "formats/pprof/file.h"

typedef struct cg_pprof_filter cg_pprof_filter;

/* *filter stays NULL if the profile drops nothing. Free it even after a failure. */
bool cg_pprof_filter_open(cg_pprof_file *file, cg_pprof_filter **filter);
void cg_pprof_filter_free(cg_pprof_filter *filter);

/* False, with a message, if matching takes too long. */
bool cg_pprof_filter_test(cg_pprof_filter *filter, cg_span name, bool *dropped);

#endif
