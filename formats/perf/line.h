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

/* A header is known by its time stamp or its event. Without either the result is false, and
 * *header holds the other fields, should the line be a header all the same. */
bool cg_perf_header_parse(cg_span line, cg_perf_header *header);

/* A header's `time` in nanoseconds. */
uint64_t cg_perf_time_ns(cg_span time);

/* With --show-mmap-events and its like, other records come between the samples. The text of the
 * line's, from its PERF_RECORD_ on; else empty. */
cg_span cg_perf_side_band(cg_span line, const cg_perf_header *header);

bool cg_perf_frame_parse(cg_span line, cg_perf_frame *frame);

/* For a line that has lost its indentation: more than an address must show it to be a frame. */
bool cg_perf_is_evident_frame(cg_span line);

/* The frame at the end of a header's payload, in a recording without call chains. */
bool cg_perf_frame_parse_payload(cg_span payload, cg_perf_frame *frame);

#endif
