/* formats/input/json.h: reads JSON as a stream, and stores the members that a reader describes.
 *
 * A reader binds each member of an object to a field of one of its own structs, called a record:
 *
 *     static const cg_json_shape frame_members[] = {
 *         CG_JSON_TEXT("name", frame, name),
 *         CG_JSON_COUNT("samples", frame, samples),
 *         {0},
 *     };
 *     static const cg_json_shape frame_shape = {"a frame", CG_JSON_OBJECT,
 *                                               .inside = frame_members, .open = add_frame};
 *
 * Here add_frame appends a frame to a list and returns its address, and the parser fills it in.
 *
 * Members may come in any order. Those that are not described are skipped, and a null one counts as
 * absent. Strings need not be UTF-8. The parser's memory does not grow with the input. */
#ifndef CG_JSON_H
#define CG_JSON_H

#include <endian.h>
#include <stddef.h>

#include "formats/reader.h"

typedef enum {
    CG_JSON_END, /* of a list of members */
    CG_JSON_STRING,
    CG_JSON_NUMBER,
    CG_JSON_OBJECT,
    CG_JSON_ARRAY,
    CG_JSON_BOOLEAN,
    CG_JSON_NULL,
    CG_JSON_SCALAR /* a string, number or boolean; in an array also null, as the empty text */
} cg_json_type;

typedef struct cg_json cg_json;
typedef struct cg_json_parser cg_json_parser;

/* Takes a scalar or a key. `text` is decoded, and is valid only during the call. Returns false,
 * after setting a message, to end the reading. */
typedef bool cg_json_store(cg_json *json, cg_span text, void *target);

/* Describes one value. Its target is the address `offset` bytes into the record of the container
 * around it; for the document itself, that record is the cg_json's `context`. All the functions
 * are optional. */
typedef struct cg_json_shape {
    const char *key; /* for an array's items, what to call one in a message */
    cg_json_type type;
    bool recursive; /* does not count towards the limit on nesting, so the reader must set one */
    const struct cg_json_shape *inside; /* an object's list of members, or an array's item */
    size_t offset;
    cg_json_store *store; /* for a scalar */
    /* For an object that is used as a map. Its only described member matches every key, and this
     * receives the key before the value is read. */
    cg_json_store *store_key;
    /* Returns the record for a container's contents, or NULL after setting a message. Without this
     * function, the record is the target. */
    void *(*open)(cg_json *json, void *target);
    bool (*close)(cg_json *json, void *record);
    /* For a record that can move while it is open, as a tree's node does when its children are
     * added to the same array. Returns its address after each container inside it has closed. */
    void *(*relocate)(cg_json *json);
} cg_json_shape;

cg_json_store cg_json_store_text, cg_json_store_count, cg_json_store_decimal, cg_json_store_line;

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): some of the arguments are types */
/* The offset of a field. It does not compile unless the field has the given type. */
#define CG_JSON_OFFSET(record, field, type) _Generic(((record *)0)->field, type: offsetof(record, field))
/* NOLINTEND(bugprone-macro-parentheses) */

/* A string, stored as its id in the cg_json's `texts`. */
#define CG_JSON_TEXT(key, record, field) \
    {key, CG_JSON_STRING, .offset = CG_JSON_OFFSET(record, field, cg_id), .store = cg_json_store_text}
/* A whole number that is not negative. */
#define CG_JSON_COUNT(key, record, field) \
    {key, CG_JSON_NUMBER, .offset = CG_JSON_OFFSET(record, field, uint64_t), .store = cg_json_store_count}
#define CG_JSON_DECIMAL(key, record, field) \
    {key, CG_JSON_NUMBER, .offset = CG_JSON_OFFSET(record, field, cg_decimal), .store = cg_json_store_decimal}
/* A line or column number, stored as 0 if it is negative or does not fit. */
#define CG_JSON_LINE(key, record, field) \
    {key, CG_JSON_NUMBER, .offset = CG_JSON_OFFSET(record, field, uint32_t), .store = cg_json_store_line}
/* A scalar that the reader's own function stores in the field. */
#define CG_JSON_FIELD(key, type, record, field, function) \
    {key, type, .offset = offsetof(record, field), .store = (function)}
/* An object or array whose contents have the field as their record. */
#define CG_JSON_NESTED(key, type, record, field, shapes) \
    {key, type, .offset = offsetof(record, field), .inside = (shapes)}
/* clang-format on */

/* A fast path for the items of a huge array, when they are spelled as their usual writer does. */
typedef struct {
    const cg_json_shape *item;
    const char *marker; /* a comma and how such an item starts, up to the end of its first key */
    /* `rest`, at `offset` in the input, starts with an item. Reads any number of whole items, each
     * with the comma after it, and returns their length. The parser never sees those items. */
    size_t (*skim)(cg_json *json, cg_span rest, uint64_t offset);
} cg_json_shortcut;

struct cg_json {
    cg_reading *reading;
    void *context;                    /* the reader's own state, and the outermost record */
    const cg_json_shortcut *shortcut; /* may be NULL, and may be replaced during the reading */
    cg_pool *texts;                   /* where CG_JSON_TEXT puts strings */
    bool is_lenient;        /* a value of another type than described is skipped, not refused */
    bool may_be_cut;        /* an early end is not a failure, but sets `unclosed` */
    size_t unclosed;        /* how many containers were open at such an end */
    cg_json_parser *parser; /* private */
};

/* Reads all of the input, skipping lines of other text around an object. On failure the message has
 * a byte offset. */
bool cg_json_read(cg_json *json, const cg_json_shape *root);

/* For a shape's functions: the offset in the input where the current token starts. */
uint64_t cg_json_offset(const cg_json *json);
#define cg_json_fail(json, ...)                                                                    \
    cg_reading_fail_at_byte((json)->reading, cg_json_offset(json), __VA_ARGS__)

/* For a number's `store` function: these convert it, or fail and say what was expected. */
bool cg_json_count(cg_json *json, cg_span text, uint64_t *count);
bool cg_json_decimal(cg_json *json, cg_span text, cg_decimal *number);
/* A line or column, plus `bias`; 0 if it is negative or does not fit. */
bool cg_json_position(cg_json *json, cg_span text, uint32_t bias, uint32_t *position);

enum { CG_JSON_DIGITS_AT_ONCE = 7 };

/* The number of digits, up to seven, that eight bytes start with, and their value. All eight are
 * examined at once, because the processor mispredicts the end of a loop over so few digits. */
static inline size_t cg_json_read_digits(const char *eight, uint64_t *value)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t word;
    memcpy(&word, eight, sizeof word);
    word = le64toh(word) ^ (ones * '0');
    uint64_t non_digits = ((word + ones * (0x80 - 10)) | word) & (ones * 0x80);
    unsigned end_bit = (unsigned)__builtin_ctzll(non_digits | UINT64_C(1) << 63);
    /* Move the digits to the top bytes, then combine them in pairs, in fours, and all together. */
    word = word << 8 << (63 - end_bit);
    word = (word * (1 + (10 << 8)) >> 8) & UINT64_C(0x00ff00ff00ff00ff);
    word = (word * (1 + (100 << 16)) >> 16) & UINT64_C(0x0000ffff0000ffff);
    *value = word * (1 + (UINT64_C(10000) << 32)) >> 32;
    return end_bit / 8;
}

/* For shortcuts: removes up to 18 digits. False if there are none, or there is a leading zero. */
static inline bool cg_json_take_count(cg_span *rest, uint64_t *count)
{
    enum { MOST_DIGITS = 18 };
    uint64_t value = 0;
    bool has_word = rest->length > CG_JSON_DIGITS_AT_ONCE;
    size_t length = has_word ? cg_json_read_digits(rest->data, &value) : 0;
    if (!has_word || length == CG_JSON_DIGITS_AT_ONCE) {
        size_t most = CG_MIN(rest->length, MOST_DIGITS);
        for (; length < most && cg_is_digit(rest->data[length]); length++)
            value = value * 10 + (uint64_t)(rest->data[length] - '0');
    }
    bool valid = length && ((length == 1) | (rest->data[0] != '0'));
    *rest = cg_span_from(*rest, length);
    *count = value;
    return valid;
}

/* For sniffers: whether `head` starts an object that has this key at its top level. */
bool cg_json_has_member(cg_span head, const char *key);

#endif
