#include "formats/jfr/value.h"

#include <endian.h>

/* Real types nest three deep. The limit stops one that contains itself. */
enum { MAX_NESTING = 16 };

enum { NULL_STRING, EMPTY_STRING, POOLED_STRING, UTF8_STRING, UTF16_STRING, LATIN1_STRING };

size_t cg_jfr_take_count(cg_jfr_cursor *cursor)
{
    uint64_t count = cg_jfr_take_varint(cursor);
    if (count <= (uint64_t)(cursor->end - cursor->at))
        return (size_t)count;
    cg_jfr_cursor_fail(cursor);
    return 0;
}

static void add_character(cg_buffer *out, uint32_t code)
{
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    unsigned more = (unsigned)((code >= 0x80) + (code >= 0x800) + (code >= 0x10000));
    cg_buffer_add_char(out, (char)(leads[more] | code >> 6 * more));
    while (more--)
        cg_buffer_add_char(out, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

static void take_utf16(cg_jfr_cursor *cursor, cg_buffer *out)
{
    for (size_t left = cg_jfr_take_count(cursor); left; left--) {
        uint32_t code = (uint16_t)cg_jfr_take_varint(cursor);
        if ((code & 0xfc00) == 0xd800 && left > 1) {
            code =
                0x10000 + ((code & 0x3ff) << 10 | (uint32_t)(cg_jfr_take_varint(cursor) & 0x3ff));
            left--;
        }
        if (out)
            add_character(out, code);
    }
}

bool cg_jfr_take_string(cg_jfr_cursor *cursor, cg_buffer *out, uint64_t *key)
{
    uint8_t encoding = cg_jfr_take_byte(cursor);
    if (encoding == POOLED_STRING) {
        *key = cg_jfr_take_varint(cursor);
    } else if (encoding == UTF16_STRING) {
        take_utf16(cursor, out);
    } else if (encoding == UTF8_STRING || encoding == LATIN1_STRING) {
        size_t length = cg_jfr_take_count(cursor);
        if (out && encoding == UTF8_STRING)
            cg_buffer_add(out, (cg_span){cursor->at, length});
        for (size_t i = 0; out && encoding == LATIN1_STRING && i < length; i++)
            add_character(out, (uint8_t)cursor->at[i]);
        cursor->at += length;
    } else if (encoding > EMPTY_STRING) {
        cg_jfr_cursor_fail(cursor);
    }
    return encoding == POOLED_STRING;
}

bool cg_jfr_string_is_empty(const char *at)
{
    return at[0] == NULL_STRING || at[0] == EMPTY_STRING || (at[0] == UTF8_STRING && !at[1]);
}

/* Removes any value other than a record. Returns its number if it is a byte or a varint. */
static inline uint64_t take_scalar(cg_jfr_cursor *cursor, cg_jfr_storage storage)
{
    if (storage == CG_JFR_VARINT)
        return cg_jfr_take_varint(cursor);
    if (storage == CG_JFR_BYTE)
        return cg_jfr_take_byte(cursor);
    uint64_t key;
    if (storage == CG_JFR_STRING)
        cg_jfr_take_string(cursor, NULL, &key);
    else
        for (int bytes = storage == CG_JFR_FLOAT ? 4 : 8; bytes; bytes--)
            cg_jfr_take_byte(cursor);
    return 0;
}

/* For speed, this skips all the varints that end within eight bytes in one step. */
static void skip_varints(cg_jfr_cursor *cursor, uint64_t count)
{
    const uint64_t low_bits = UINT64_C(0x0101010101010101);
    const char *at = cursor->at;
    for (uint64_t word; count >= sizeof word && cursor->end - at > (ptrdiff_t)sizeof word;) {
        memcpy(&word, at, sizeof word);
        uint64_t ends = ~le64toh(word) >> 7 & low_bits;
        at += ends ? 8 - __builtin_clzll(ends) / 8 : 9;
        count -= ends ? ends * low_bits >> 56 : 1;
    }
    for (cursor->at = at; count && !cursor->failed_at; count--)
        cg_jfr_take_varint(cursor);
}

typedef struct {
    const cg_jfr_type *type;
    size_t field; /* the next one */
    size_t left;  /* records, this one included */
} open_record;

/* A record without fields is rejected. It would take no bytes, so a small file could claim any
 * number of them. */
static void skip_records(cg_jfr_cursor *cursor, const cg_jfr_type *type, size_t count)
{
    open_record stack[MAX_NESTING], *top = stack;
    *top = (open_record){type, 0, count};
    while (!cursor->failed_at && (top->left || top > stack)) {
        if (!top->left) {
            top--;
            continue;
        }
        if (!top->type->fields.count || top == stack + MAX_NESTING - 1) {
            cg_jfr_cursor_fail(cursor);
            return;
        }
        const cg_jfr_field *field = &top->type->fields.items[top->field++];
        if (top->field == top->type->fields.count)
            *top = (open_record){top->type, 0, top->left - 1};
        size_t items = field->is_array ? cg_jfr_take_count(cursor) : 1;
        if (field->storage == CG_JFR_RECORD && field->type->is_flat)
            skip_varints(cursor, (uint64_t)items * field->type->fields.count);
        else if (field->storage == CG_JFR_RECORD)
            *++top = (open_record){field->type, 0, items};
        else
            while (items--)
                take_scalar(cursor, field->storage);
    }
}

static void skip_items(cg_jfr_cursor *cursor, cg_jfr_storage storage, const cg_jfr_type *type,
                       size_t count)
{
    if (storage == CG_JFR_RECORD && type->is_flat)
        skip_varints(cursor, (uint64_t)count * type->fields.count);
    else if (storage == CG_JFR_RECORD)
        skip_records(cursor, type, count);
    else
        while (count--)
            take_scalar(cursor, storage);
}

void cg_jfr_skip_value(cg_jfr_cursor *cursor, const cg_jfr_type *type)
{
    skip_items(cursor, type->storage, type, 1);
}

void cg_jfr_take_record(cg_jfr_cursor *cursor, const cg_jfr_type *type, cg_jfr_record *record)
{
    record->type = type;
    for (size_t i = 0; i < type->fields.count && !cursor->failed_at; i++) {
        const cg_jfr_field *field = &type->fields.items[i];
        size_t items = field->is_array ? cg_jfr_take_count(cursor) : 1;
        record->at[field->role] = cursor->at;
        record->number[field->role] = items;
        if (field->is_array || field->storage == CG_JFR_RECORD)
            skip_items(cursor, field->storage, field->type, items);
        else
            record->number[field->role] = take_scalar(cursor, field->storage);
    }
}
