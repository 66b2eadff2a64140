/* formats/trace/profiles.h: the V8 profiles of a trace, joined from their chunks. */
#ifndef CG_TRACE_PROFILES_H
#define CG_TRACE_PROFILES_H

#include "formats/trace/file.h"

/* Adds the metrics `samples` and `time`, if the trace has profiles. */
bool cg_trace_add_profiles(cg_trace_file *file, cg_samples *samples);

#endif
