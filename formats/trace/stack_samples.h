/* formats/trace/stack_samples.h: a trace's own `samples` and `stackFrames`, which Hermes writes. */
#ifndef CG_TRACE_STACK_SAMPLES_H
#define CG_TRACE_STACK_SAMPLES_H

#include "formats/trace/file.h"

/* Adds the metric `samples`, if the trace has any. */
bool cg_trace_add_stack_samples(cg_trace_file *file, cg_samples *samples);

#endif
