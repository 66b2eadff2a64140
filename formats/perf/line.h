/* formats/perf/line.h: the lines of `perf script`, of which -F can drop any field.
 *
 *     COMM PID/TID [CPU] SECONDS: PERIOD EVENT: payload, or the only frame
 *         ADDRESS SYMBOL+0xOFFSET (OBJECT)
 *
 * Lines come without their line ends, and all spans point into them. */
#ifndef CG_PERF_LINE_H
#define CG_PERF_LINE_H

#include "cg/base/span.h"

typedef struct {
    cg_span command, event, payload; /* each may be empty */
    cg_span ids;                     /* TID or PID/TID, or empty */
    cg_span time, period;            /* each a number, or empty */
} cg_perf_header;

#define CG_PERF_NO_OFFSET UINT64_MAX

typedef struct {
    uint64_t address, offset;
    cg_span symbol; /* without its offset; may be empty */
    cg_span object; /* "inlined" for an inlined frame; may be empty */
} cg_perf_frame;

/* Returns true if the line has a time stamp or an event, which prove it to be a header. Otherwise
 * *header still gets the other fields, since -F may have dropped those two. */
bool cg_perf_header_parse(cg_span line, cg_perf_header *header);

/* A header's `time` in nanoseconds. */
uint64_t cg_perf_time_ns(cg_span time);

/* With options such as --show-mmap-events, other records come between the samples. Returns the text
 * of such a record from PERF_RECORD_ on, or an empty span for any other line. */
cg_span cg_perf_side_band(cg_span line, const cg_perf_header *header);

bool cg_perf_frame_parse(cg_span line, cg_perf_frame *frame);

/* Whether a line without indentation is still clearly a frame. An address alone is not enough. */
bool cg_perf_is_evident_frame(cg_span line);

/* The frame at the end of a header's payload, in a recording without call chains. */
bool cg_perf_frame_parse_payload(cg_span payload, cg_perf_frame *frame);

#endif
