/* formats/trace/event.h: the fields of a trace event that we use, and a fast path for reading
 * ordinary events. */
#ifndef CG_TRACE_EVENT_H
#define CG_TRACE_EVENT_H

#include "cg/base/span.h"

/* Each is the text of a scalar, and empty if it is absent. */
typedef enum {
    CG_TRACE_PHASE,
    CG_TRACE_NAME,
    CG_TRACE_PID,
    CG_TRACE_TID,
    CG_TRACE_ID,
    CG_TRACE_CATEGORY,
    CG_TRACE_TIME,
    CG_TRACE_DURATION,
    CG_TRACE_STACK_FRAME, /* this and the next are of an item of `samples` */
    CG_TRACE_WEIGHT,
    CG_TRACE_DETAIL,     /* this and the following are inside `args` */
    CG_TRACE_AVERAGE,    /* only clang's rows of totals have one */
    CG_TRACE_GIVEN_NAME, /* of a thread or process */
    CG_TRACE_START_TIME, /* of a V8 profile */
    CG_TRACE_SOURCE,     /* what started a V8 profile */
    CG_TRACE_FIELDS
} cg_trace_field;

typedef struct {
    cg_span fields[CG_TRACE_FIELDS];
} cg_trace_event;

/* Removes an event, the comma after it and any blanks before it. Returns false for anything that
 * needs the full parser: an escape in a field, metadata, a V8 profile, an id2, a syntax error, or
 * an event that goes past the end of the text. */
bool cg_trace_event_skim(cg_span *text, cg_trace_event *event);

#endif
