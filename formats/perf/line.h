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
    cg_span period;                  /* digits, or empty */
    bool has_time;
} cg_perf_header;

typedef struct {
    uint64_t address;
    cg_span symbol; /* without its offset; may be empty */
    cg_span object; /* "inlined" for an inlined frame; may be empty */
} cg_perf_frame;

/* A header is known by its time stamp or its event. Without either the result is false, and
 * *header holds the other fields, should the line be a header all the same. */
bool cg_perf_header_parse(cg_span line, cg_perf_header *header);

/* With --show-mmap-events and its like, these come between the samples. */
bool cg_perf_header_is_side_band(const cg_perf_header *header);

bool cg_perf_frame_parse(cg_span line, cg_perf_frame *frame);

/* The frame at the end of a header's payload, in a recording without call chains. */
bool cg_perf_frame_parse_payload(cg_span payload, cg_perf_frame *frame);

#endif
