#include "formats/jfr/chunk.h"

#include <inttypes.h>

/* The offsets of the header's fields. */
enum {
    MAJOR_VERSION = 4,
    CHUNK_SIZE = 8,
    CHECKPOINT_OFFSET = 16,
    METADATA_OFFSET = 24,
    START_NS = 32,
    DURATION_NS = 40,
    START_TICKS = 48,
    TICKS_PER_SECOND = 56,
    STATE = 64,
    FLAGS = 67,
    HEADER_BYTES = 68
};

enum { HAS_VARINTS = 1 };                  /* a flag of the header */
enum { METADATA_EVENT, CHECKPOINT_EVENT }; /* type ids */
enum { ENDS_A_FLUSH = 1 };                 /* a flag of a checkpoint */

bool cg_jfr_sniff(cg_span head)
{
    return head.length > MAJOR_VERSION && memcmp(head.data, "FLR", sizeof "FLR") == 0;
}

static uint64_t big_endian(cg_span header, size_t offset, size_t bytes)
{
    uint64_t value = 0;
    for (size_t i = 0; i < bytes; i++)
        value = value << 8 | (uint8_t)header.data[offset + i];
    return value;
}

uint64_t cg_jfr_chunk_place(const cg_jfr_chunk *chunk, const char *at)
{
    return chunk->offset + HEADER_BYTES + (uint64_t)(at - chunk->events.at);
}

bool cg_jfr_chunk_check(cg_jfr_chunk *chunk, const cg_jfr_cursor *cursor, const char *expected)
{
    return !cursor->failed_at ||
           cg_reading_fail_at_byte(chunk->reading, cg_jfr_chunk_place(chunk, cursor->failed_at),
                                   "expected %s, found damaged data", expected);
}

cg_jfr_cursor cg_jfr_take_event(cg_jfr_cursor *events, uint64_t *type_id)
{
    cg_jfr_cursor payload = *events;
    uint64_t size = cg_jfr_take_varint(&payload);
    *type_id = cg_jfr_take_varint(&payload);
    if (payload.failed_at || size < (uint64_t)(payload.at - events->at) ||
        size > (uint64_t)(events->end - events->at)) {
        cg_jfr_cursor_fail(events);
        *type_id = UINT64_MAX;
        return *events;
    }
    payload.end = events->at += size;
    return payload;
}

/* Returns its flags. */
static uint8_t take_checkpoint_header(cg_jfr_cursor *payload)
{
    enum { TIME_DURATION_AND_LINK = 3 };
    for (int i = 0; i < TIME_DURATION_AND_LINK; i++)
        cg_jfr_take_varint(payload);
    return cg_jfr_take_byte(payload);
}

/* Constants are written after the events that use them, so only the events before the last flush
 * are usable. Drops the rest, and returns the offset of the last metadata among the events. */
static uint64_t keep_flushed_events(cg_jfr_chunk *chunk)
{
    const char *metadata = NULL, *flushed = chunk->events.at, *flushed_metadata = flushed;
    for (cg_jfr_cursor rest = chunk->events; rest.at < rest.end;) {
        const char *start = rest.at;
        uint64_t type_id;
        cg_jfr_cursor payload = cg_jfr_take_event(&rest, &type_id);
        if (type_id == METADATA_EVENT)
            metadata = start;
        if (type_id == CHECKPOINT_EVENT && metadata &&
            (take_checkpoint_header(&payload) & ENDS_A_FLUSH)) {
            flushed = rest.at;
            flushed_metadata = metadata;
        }
    }
    chunk->events.end = flushed;
    return (uint64_t)(flushed_metadata - chunk->events.at);
}

static bool read_metadata(cg_jfr_chunk *chunk, uint64_t offset)
{
    cg_jfr_cursor rest = chunk->events;
    rest.at += CG_MIN(offset, (uint64_t)(rest.end - rest.at));
    uint64_t type_id;
    cg_jfr_cursor payload = cg_jfr_take_event(&rest, &type_id);
    if (type_id != METADATA_EVENT)
        return cg_reading_fail_at_byte(chunk->reading, chunk->offset + METADATA_OFFSET,
                                       "expected the offset of the metadata, found %" PRIu64,
                                       offset + HEADER_BYTES);
    if (!cg_jfr_metadata_read(&chunk->metadata, &payload))
        return cg_jfr_chunk_check(chunk, &payload, "the declarations of types");
    for (size_t i = 0; i < chunk->metadata.types.count; i++) {
        if (chunk->metadata.types.items[i].storage == CG_JFR_STRING)
            chunk->strings = &chunk->metadata.types.items[i];
    }
    return true;
}

/* Constant pools do not state their length, so even those that we do not need must be decoded. */
static bool find_constants(cg_jfr_chunk *chunk, cg_jfr_cursor payload)
{
    take_checkpoint_header(&payload);
    for (size_t pools = cg_jfr_take_count(&payload); pools && !payload.failed_at; pools--) {
        cg_jfr_type *type = cg_jfr_type_of(&chunk->metadata, cg_jfr_take_varint(&payload));
        size_t count = cg_jfr_take_count(&payload);
        if (count && !type)
            cg_jfr_cursor_fail(&payload);
        for (; type && count && !payload.failed_at; count--) {
            if (cg_numbering_add(&type->keys, cg_jfr_take_varint(&payload)) ==
                type->constants.count)
                CG_PUSH(type->constants, (cg_jfr_constant){payload.at, CG_JFR_UNREAD});
            cg_jfr_skip_value(&payload, type);
        }
    }
    return cg_jfr_chunk_check(chunk, &payload, "a pool of constants");
}

static bool read_checkpoints(cg_jfr_chunk *chunk)
{
    cg_jfr_cursor rest = chunk->events;
    while (rest.at < rest.end) {
        uint64_t type_id;
        cg_jfr_cursor payload = cg_jfr_take_event(&rest, &type_id);
        if (type_id == CHECKPOINT_EVENT && !find_constants(chunk, payload))
            return false;
    }
    return cg_jfr_chunk_check(chunk, &rest, "the size of an event");
}

static bool read_header(cg_jfr_chunk *chunk, cg_span header)
{
    cg_reading *reading = chunk->reading;
    uint64_t major = big_endian(header, MAJOR_VERSION, 2);
    if (major == 0)
        return cg_reading_fail(reading, "this is a recording of Oracle's JDK 7 or 8, whose format "
                                        "is not supported; record with OpenJDK 8u272 or later");
    if (major > 2 || !(header.data[FLAGS] & HAS_VARINTS))
        return cg_reading_fail_at_byte(reading, chunk->offset + MAJOR_VERSION,
                                       "expected version 2 with compressed integers, found version "
                                       "%" PRIu64 " with the flags %d",
                                       major, (uint8_t)header.data[FLAGS]);
    chunk->start_ns = big_endian(header, START_NS, 8);
    cg_profile_offer_date(chunk->reading->profile, chunk->start_ns);
    chunk->duration_ns = big_endian(header, DURATION_NS, 8);
    chunk->start_ticks = big_endian(header, START_TICKS, 8);
    chunk->ticks_per_second = big_endian(header, TICKS_PER_SECOND, 8);
    return chunk->ticks_per_second ||
           cg_reading_fail_at_byte(reading, chunk->offset + TICKS_PER_SECOND,
                                   "expected the number of ticks per second, found 0");
}

static void warn_cut(cg_jfr_chunk *chunk, const char *cause)
{
    cg_reading_warn_cut(chunk->reading, 0, "the chunk at byte %" PRIu64 " is %s; %s", chunk->offset,
                        cause,
                        chunk->events.at == chunk->events.end ? "it is left out"
                                                              : "the part before the cut was kept");
}

bool cg_jfr_chunk_read(cg_jfr_chunk *chunk)
{
    static const char unfinished[] = "unfinished, as when the JVM is killed or still runs";
    cg_input *input = chunk->reading->input;
    chunk->offset = cg_input_offset(input);
    cg_span header = cg_input_take(input, HEADER_BYTES);
    if (memcmp(header.data, "FLR", CG_MIN(header.length, sizeof "FLR")) != 0)
        return cg_reading_fail_at_byte(chunk->reading, chunk->offset,
                                       "expected a chunk that starts with FLR, found other bytes");
    if (header.length < HEADER_BYTES) {
        chunk->is_last = true;
        warn_cut(chunk, "cut off");
        return true;
    }
    if (!read_header(chunk, header))
        return false;
    uint64_t size = CG_MAX(big_endian(header, CHUNK_SIZE, 8), HEADER_BYTES) - HEADER_BYTES;
    uint64_t metadata = big_endian(header, METADATA_OFFSET, 8) - HEADER_BYTES;
    bool was_flushed =
        big_endian(header, METADATA_OFFSET, 8) && big_endian(header, CHECKPOINT_OFFSET, 8);
    bool is_finished = was_flushed && !header.data[STATE];

    cg_span body = cg_input_take(input, size);
    chunk->events = (cg_jfr_cursor){body.data, .end = body.data + body.length};
    chunk->is_last = !is_finished || body.length < size;
    if (!was_flushed || body.length < size)
        metadata = keep_flushed_events(chunk);
    if (chunk->is_last)
        warn_cut(chunk, is_finished ? "cut off" : unfinished);
    return (chunk->is_last && chunk->events.at == chunk->events.end) ||
           (read_metadata(chunk, metadata) && read_checkpoints(chunk));
}

void cg_jfr_chunk_free(cg_jfr_chunk *chunk)
{
    cg_jfr_metadata_free(&chunk->metadata);
    cg_pool_free(&chunk->texts);
    cg_buffer_free(&chunk->scratch);
}

static cg_jfr_constant *find_constant(cg_jfr_type *type, uint64_t key)
{
    cg_id place = type ? cg_numbering_find(&type->keys, key) : CG_NONE;
    return place == CG_NONE ? NULL : &type->constants.items[place];
}

cg_jfr_constant *cg_jfr_constant_of(const cg_jfr_record *record, cg_jfr_role role)
{
    const cg_jfr_field *field = record->type->by_role[role];
    return field && field->is_key && !field->is_array
               ? find_constant(field->type, record->number[role])
               : NULL;
}

void cg_jfr_follow(const cg_jfr_chunk *chunk, const cg_jfr_record *record, cg_jfr_role role,
                   cg_jfr_record *target)
{
    const cg_jfr_type *type = record->type->by_role[role]->type;
    cg_jfr_cursor value = {cg_jfr_constant_of(record, role)->at, .end = chunk->events.end};
    *target = (cg_jfr_record){.type = type};
    if (type->storage == CG_JFR_RECORD)
        cg_jfr_take_record(&value, type, target);
}

/* If the string refers to a constant, returns that constant. Otherwise sets *text. */
static cg_jfr_constant *decode_string(cg_jfr_chunk *chunk, const char *at, cg_id *text)
{
    cg_jfr_cursor value = {at, .end = chunk->events.end};
    uint64_t key;
    cg_buffer_truncate(&chunk->scratch, 0);
    if (cg_jfr_take_string(&value, &chunk->scratch, &key))
        return find_constant(chunk->strings, key);
    if (chunk->scratch.length)
        *text = cg_pool_add(&chunk->texts, cg_buffer_span(&chunk->scratch));
    return NULL;
}

/* A thread without a Java name may still have a name in the operating system. */
static cg_jfr_role name_of(const cg_jfr_record *record)
{
    const cg_jfr_field *name = record->type->by_role[CG_JFR_NAME];
    return name && (name->storage != CG_JFR_STRING || name->is_array ||
                    !cg_jfr_string_is_empty(record->at[CG_JFR_NAME]))
               ? CG_JFR_NAME
               : CG_JFR_OS_NAME;
}

cg_id cg_jfr_text_of(cg_jfr_chunk *chunk, const cg_jfr_record *record, cg_jfr_role role)
{
    enum { LONGEST_CHAIN = 4 }; /* the longest real one is class, symbol, string */
    cg_jfr_constant *chain[LONGEST_CHAIN];
    size_t length = 0;
    cg_jfr_record named[LONGEST_CHAIN];
    cg_id text = CG_NONE;
    while (length < LONGEST_CHAIN) {
        const cg_jfr_field *field = record->type->by_role[role];
        if (!field || field->is_array)
            break;
        cg_jfr_constant *constant = field->storage == CG_JFR_STRING
                                        ? decode_string(chunk, record->at[role], &text)
                                        : cg_jfr_constant_of(record, role);
        if (!constant)
            break;
        if (constant->text != CG_JFR_UNREAD) {
            text = constant->text;
            break;
        }
        chain[length++] = constant;
        if (field->type->storage == CG_JFR_STRING) {
            decode_string(chunk, constant->at, &text);
            break;
        }
        cg_jfr_follow(chunk, record, role, &named[length - 1]);
        record = &named[length - 1];
        role = name_of(record);
    }
    while (length)
        chain[--length]->text = text;
    return text;
}
