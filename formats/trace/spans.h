/* formats/trace/spans.h: a thread's spans, nested into stacks. */
#ifndef CG_TRACE_SPANS_H
#define CG_TRACE_SPANS_H

#include "formats/names/frame.h"
#include "formats/trace/file.h"

/* Release with cg_trace_nesting_free. */
typedef struct {
    cg_trace_file *file;
    cg_samples *samples;
    cg_id metric; /* in nanoseconds */
    bool counts_calls;

    cg_cost overlap_ns; /* a result: the time that spans shared without one containing the other */

    cg_frame_namer namer;
    cg_id *masters, *open_counts; /* by text */
} cg_trace_nesting;

/* Call this after setting the public fields. */
void cg_trace_nesting_start(cg_trace_nesting *nesting);
void cg_trace_nesting_free(cg_trace_nesting *nesting);

/* Charges each moment to the innermost span that holds it. Consumes the thread's events. */
bool cg_trace_add_spans(cg_trace_nesting *nesting, cg_trace_thread *thread);

#endif
