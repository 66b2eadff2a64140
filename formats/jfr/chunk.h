/* formats/jfr/chunk.h: one of the self-contained parts of a recording, with its own types,
 * constants and clock. Every function that returns false has left a message. */
#ifndef CG_JFR_CHUNK_H
#define CG_JFR_CHUNK_H

#include "formats/jfr/metadata.h"
#include "formats/reader.h"

/* Start from {.reading = ...}; release with cg_jfr_chunk_free. */
typedef struct {
    cg_reading *reading;
    uint64_t offset;      /* in the input, of its header */
    cg_jfr_cursor events; /* the usable ones; empty if it was cut off too early */
    uint64_t start_ns, duration_ns, start_ticks, ticks_per_second;
    bool is_last; /* it is cut off or unfinished, so no chunk is expected after it */
    cg_jfr_metadata metadata;
    cg_jfr_type *strings; /* or NULL */
    cg_pool texts;
    cg_buffer scratch;
} cg_jfr_chunk;

bool cg_jfr_sniff(cg_span head);

/* Takes the next chunk from the input, whose buffer it borrows, and finds its constants. */
bool cg_jfr_chunk_read(cg_jfr_chunk *chunk);
void cg_jfr_chunk_free(cg_jfr_chunk *chunk);

/* Removes an event and returns its payload. It cannot fail on the events of a chunk that was read.
 */
cg_jfr_cursor cg_jfr_take_event(cg_jfr_cursor *events, uint64_t *type_id);

/* The offset in the input of a byte of the chunk. */
uint64_t cg_jfr_chunk_place(const cg_jfr_chunk *chunk, const char *at);

/* Returns false, with a message that names `expected`, if the cursor has failed. */
bool cg_jfr_chunk_check(cg_jfr_chunk *chunk, const cg_jfr_cursor *cursor, const char *expected);

/* The constant that a field refers to; NULL if the field, or the constant, is missing. */
cg_jfr_constant *cg_jfr_constant_of(const cg_jfr_record *record, cg_jfr_role role);

/* Decodes that constant, which must exist. */
void cg_jfr_follow(const cg_jfr_chunk *chunk, const cg_jfr_record *record, cg_jfr_role role,
                   cg_jfr_record *target);

/* A field's text as an id in `texts`: a string, or the name of the symbol, class, thread or frame
 * type that it refers to. CG_NONE if there is none. */
cg_id cg_jfr_text_of(cg_jfr_chunk *chunk, const cg_jfr_record *record, cg_jfr_role role);

/* The same text itself, which the chunk owns. It is empty if there is none. */
static inline cg_span cg_jfr_span_of(cg_jfr_chunk *chunk, const cg_jfr_record *record,
                                     cg_jfr_role role)
{
    cg_id text = cg_jfr_text_of(chunk, record, role);
    return cg_pool_span(&chunk->texts, text);
}

#endif
