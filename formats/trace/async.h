/* formats/trace/async.h: asynchronous spans, which belong to an id instead of a thread. */
#ifndef CG_TRACE_ASYNC_H
#define CG_TRACE_ASYNC_H

#include "formats/trace/spans.h"

/* Pairs the beginnings and ends in `async_marks`, and fills `async_spans`. */
void cg_trace_pair_async_marks(cg_trace_file *file);

/* Nests the spans of each track as if it were a thread. */
bool cg_trace_add_async_spans(cg_trace_nesting *nesting);

#endif
