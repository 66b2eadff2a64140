/* formats/cog/row.h: one row of cogEvents.csv, which only looks like CSV: nothing is escaped. */
#ifndef CG_COG_ROW_H
#define CG_COG_ROW_H

#include "cg/base/buffer.h"

typedef enum {
    COG_JITTED,
    COG_COLLECTED,
    COG_DEMANDED,
    COG_COMPACTED,
    COG_IMAGE_LOADED,
    COG_GC_COUNTERS,
    COG_COUNTERS,
    COG_SHUTDOWN,
    COG_UNKNOWN_EVENT
} cg_cog_event;

extern const char *const cg_cog_event_names[COG_UNKNOWN_EVENT];

/* The logger cuts a row at 254 bytes. One of 253 may look whole and yet have lost digits. */
enum { COG_SUSPECT_ROW_BYTES = 253, COG_LONGEST_ROW_BYTES = 254 };

typedef struct {
    cg_cog_event event;
    cg_span event_name;
    uint64_t time_us;
    cg_span rest; /* empty, or from the comma after the time */
} cg_cog_row;

/* Reads `"event",time`; false if the line starts otherwise. */
bool cg_cog_row_parse(cg_span line, cg_cog_row *row);

/* Splits `,"class","selector",count` at its last quote, into `class","selector` and `,count`. */
bool cg_cog_split_fields(cg_span rest, cg_span *spelling, cg_span *tail);

/* Splits `class","selector`. Either may hold commas, and the selector quotes. */
bool cg_cog_split_spelling(cg_span spelling, cg_span *class_name, cg_span *selector);

/* Appends a name. Bytes that are not valid UTF-8 are read as Latin-1. */
void cg_cog_name_add(cg_buffer *out, cg_span name);

#endif
