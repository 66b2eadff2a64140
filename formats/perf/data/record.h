/* formats/perf/data/record.h: the records of perf.data, as perf_event_open(2) and Linux's
 * tools/perf/Documentation/perf.data-file-format.txt describe them. */
#ifndef CG_PERF_RECORD_H
#define CG_PERF_RECORD_H

#include "formats/perf/data/fields.h"

enum {
    CG_RECORD_MMAP = 1,
    CG_RECORD_LOST = 2,
    CG_RECORD_COMM = 3,
    CG_RECORD_FORK = 7,
    CG_RECORD_SAMPLE = 9,
    CG_RECORD_MMAP2 = 10,
    CG_RECORD_LOST_SAMPLES = 13,
    CG_RECORD_SWITCH = 14,
    CG_RECORD_SWITCH_CPU_WIDE = 15,
    CG_RECORD_KSYMBOL = 17,
    CG_RECORD_ATTR = 64, /* this one and the rest are written by perf, not by the kernel */
    CG_RECORD_TRACING_DATA = 66,
    CG_RECORD_BUILD_ID = 67,
    CG_RECORD_FINISHED_ROUND = 68,
    CG_RECORD_AUXTRACE_INFO = 70,
    CG_RECORD_EVENT_UPDATE = 78,
    CG_RECORD_FEATURE = 80,
    CG_RECORD_COMPRESSED = 81,
    CG_RECORD_COMPRESSED2 = 83,
};

/* The fields that an event's samples have. */
enum {
    CG_SAMPLE_IP = 1 << 0,
    CG_SAMPLE_TID = 1 << 1,
    CG_SAMPLE_TIME = 1 << 2,
    CG_SAMPLE_ADDR = 1 << 3,
    CG_SAMPLE_READ = 1 << 4,
    CG_SAMPLE_CALLCHAIN = 1 << 5,
    CG_SAMPLE_ID = 1 << 6,
    CG_SAMPLE_CPU = 1 << 7,
    CG_SAMPLE_PERIOD = 1 << 8,
    CG_SAMPLE_STREAM_ID = 1 << 9,
    CG_SAMPLE_RAW = 1 << 10,
    CG_SAMPLE_BRANCH_STACK = 1 << 11,
    CG_SAMPLE_REGS_USER = 1 << 12,
    CG_SAMPLE_STACK_USER = 1 << 13,
    CG_SAMPLE_IDENTIFIER = 1 << 16,
};

/* The fields of CG_SAMPLE_READ. */
enum {
    CG_READ_TIME_ENABLED = 1 << 0,
    CG_READ_TIME_RUNNING = 1 << 1,
    CG_READ_ID = 1 << 2,
    CG_READ_GROUP = 1 << 3,
    CG_READ_LOST = 1 << 4,
};

/* Whose code was running. */
enum { CG_MODE_MASK = 7, CG_MODE_UNKNOWN = 0, CG_MODE_KERNEL = 1, CG_MODE_USER = 2 };

enum { CG_RECORD_HEADER_BYTES = 8 };

typedef struct {
    uint32_t type;
    uint16_t misc; /* the mode, and flags that depend on the type */
    cg_span body;
} cg_perf_record;

/* Returns the size of the body that follows. It is above UINT16_MAX if the header is damaged. */
static inline size_t cg_perf_record_take_header(cg_fields *fields, cg_perf_record *record)
{
    *record = (cg_perf_record){.type = cg_fields_u32(fields)};
    record->misc = cg_fields_u16(fields);
    return (size_t)cg_fields_u16(fields) - CG_RECORD_HEADER_BYTES;
}

/* Takes the next record. Returns false, and takes nothing, unless a whole one is there. */
static inline bool cg_perf_record_take(cg_span *bytes, cg_perf_record *record)
{
    cg_fields fields = cg_fields_of(*bytes);
    size_t size = cg_perf_record_take_header(&fields, record);
    record->body = cg_fields_bytes(&fields, size);
    if (!fields.is_short)
        *bytes = fields.rest;
    return !fields.is_short;
}

#endif
