/* formats/jfr/value.h: the types that a recording declares, and how their values are stored. */
#ifndef CG_JFR_VALUE_H
#define CG_JFR_VALUE_H

#include "cg/base/buffer.h"
#include "cg/base/hash.h"

/* A position in the data. After a failure it stays at the end, and every read returns 0. */
typedef struct {
    const char *at, *end;
    const char *failed_at; /* or NULL */
} cg_jfr_cursor;

/* The fields that the reader uses. Their positions differ between writers, so they are found by
 * name. */
typedef enum {
    CG_JFR_OTHER,
    CG_JFR_START_TIME,
    CG_JFR_THREAD,
    CG_JFR_STARTED_THREAD,
    CG_JFR_PARENT_THREAD,
    CG_JFR_STATE,
    CG_JFR_STACK_TRACE,
    CG_JFR_OBJECT_CLASS,
    CG_JFR_WEIGHT,
    CG_JFR_DURATION,
    CG_JFR_TIME_SPAN,
    CG_JFR_SIZE,
    CG_JFR_TLAB_SIZE,
    CG_JFR_TRUNCATED,
    CG_JFR_FRAMES,
    CG_JFR_METHOD,
    CG_JFR_LINE,
    CG_JFR_TYPE,
    CG_JFR_NAME,
    CG_JFR_OS_NAME,
    CG_JFR_VALUE,
    CG_JFR_DESCRIPTOR,
    CG_JFR_HIDDEN,
    CG_JFR_ROLES
} cg_jfr_role;

typedef enum {
    CG_JFR_RECORD, /* its fields, in order */
    CG_JFR_BYTE,
    CG_JFR_VARINT, /* a number, or the key of a constant */
    CG_JFR_FLOAT,
    CG_JFR_DOUBLE,
    CG_JFR_STRING
} cg_jfr_storage;

typedef struct cg_jfr_type cg_jfr_type;

typedef struct {
    uint64_t type_id;
    cg_jfr_type *type;
    cg_jfr_storage storage;
    cg_jfr_role role;
    bool is_key, is_array;
} cg_jfr_field;

#define CG_JFR_UNREAD (CG_NONE - 1)

typedef struct {
    const char *at;
    cg_id text; /* its name, kept so that it is decoded once; CG_JFR_UNREAD at first */
} cg_jfr_constant;

struct cg_jfr_type {
    cg_span name;
    cg_jfr_storage storage;
    CG_ARRAY(cg_jfr_field) fields;
    bool is_flat; /* a record of varints alone, as frames are: most of a recording */
    const cg_jfr_field *by_role[CG_JFR_ROLES]; /* NULL for those that it lacks */
    cg_numbering keys;                         /* of its constants */
    CG_ARRAY(cg_jfr_constant) constants;
};

/* A decoded value. Of its fields, only those that the type has are filled. */
typedef struct {
    const cg_jfr_type *type;
    uint64_t number[CG_JFR_ROLES]; /* a number, a key, or the length of an array */
    const char *at[CG_JFR_ROLES];  /* where a string, or an array's first item, starts */
} cg_jfr_record;

static inline void cg_jfr_cursor_fail(cg_jfr_cursor *cursor)
{
    if (!cursor->failed_at)
        cursor->failed_at = cursor->at;
    cursor->at = cursor->end;
}

static inline uint8_t cg_jfr_take_byte(cg_jfr_cursor *cursor)
{
    if (cursor->at < cursor->end)
        return (uint8_t)*cursor->at++;
    cg_jfr_cursor_fail(cursor);
    return 0;
}

/* Unlike in protobuf, a ninth byte gives all its bits and is the last. */
static inline uint64_t cg_jfr_take_varint(cg_jfr_cursor *cursor)
{
    const uint8_t *at = (const uint8_t *)cursor->at;
    if (cursor->end - cursor->at >= 2 && (at[0] & at[1]) < 0x80) {
        /* One byte or two, without a branch: which it is cannot be predicted. */
        uint64_t more = at[0] >> 7;
        cursor->at += 1 + more;
        return (at[0] & 0x7fU) | (at[1] * more << 7);
    }
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 56; shift += 7) {
        uint64_t byte = cg_jfr_take_byte(cursor);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return value | (uint64_t)cg_jfr_take_byte(cursor) << 56;
}

/* Reads the number of items that follow. Each takes at least a byte, so it fails if fewer bytes
 * remain. */
size_t cg_jfr_take_count(cg_jfr_cursor *cursor);

/* Appends a string to `out`, unless that is NULL. If the string is a reference to a constant,
 * returns true and sets *key instead. */
bool cg_jfr_take_string(cg_jfr_cursor *cursor, cg_buffer *out, uint64_t *key);

bool cg_jfr_string_is_empty(const char *at);

void cg_jfr_skip_value(cg_jfr_cursor *cursor, const cg_jfr_type *type);
void cg_jfr_take_record(cg_jfr_cursor *cursor, const cg_jfr_type *type, cg_jfr_record *record);

/* The same, but faster for a flat record, whose `at` it does not fill. */
static inline void cg_jfr_take_numbers(cg_jfr_cursor *cursor, const cg_jfr_type *type,
                                       cg_jfr_record *record)
{
    if (!type->is_flat) {
        cg_jfr_take_record(cursor, type, record);
        return;
    }
    cg_jfr_cursor rest = *cursor; /* a copy, which can stay in registers */
    record->type = type;
    for (size_t i = 0; i < type->fields.count; i++)
        record->number[type->fields.items[i].role] = cg_jfr_take_varint(&rest);
    *cursor = rest;
}

/* 0 if the record has no such field. */
static inline uint64_t cg_jfr_number(const cg_jfr_record *record, cg_jfr_role role)
{
    return record->type->by_role[role] ? record->number[role] : 0;
}

#endif
