/* formats/input/json.h: JSON, streamed past a description of the parts that a reader wants.
 *
 * Members come in any order. Those that are not described are skipped, and a null one counts as
 * absent. Strings need not be UTF-8. Memory does not follow the size of the input. */
#ifndef CG_JSON_H
#define CG_JSON_H

#include <endian.h>

#include "formats/reader.h"

typedef enum {
    CG_JSON_END, /* of a list of members */
    CG_JSON_STRING,
    CG_JSON_NUMBER,
    CG_JSON_OBJECT,
    CG_JSON_ARRAY,
    CG_JSON_BOOLEAN,
    CG_JSON_NULL,
    CG_JSON_SCALAR /* any of those four; null is the empty text, and in an array it is visited */
} cg_json_type;

/* Events are the reader's own numbers; 0 is none. */
typedef struct cg_json_shape {
    const char *key; /* for an array's items, what to call one in a message */
    cg_json_type type;
    int done;                           /* the event for a scalar, or the end of a container */
    const struct cg_json_shape *inside; /* an object's list of members, or an array's item */
    int opened;
    bool recursive; /* its depth is the reader's to limit */
    int any_key; /* for an object's only member: it has every key, and this event gives the key */
} cg_json_shape;

typedef struct cg_json_parser cg_json_parser;
struct cg_json;

/* A way past the general parser, for the items of a huge array as their usual writer spells them.
 */
typedef struct {
    const cg_json_shape *item;
    const char *marker; /* a comma and how such an item starts, up to the end of its first key */
    /* `rest`, at `offset` in the input, starts with an item. Takes in any number of whole items,
     * each with the comma after it, and returns their length. Those cause no events. */
    size_t (*skim)(struct cg_json *json, cg_span rest, uint64_t offset);
} cg_json_shortcut;

typedef struct cg_json {
    cg_reading *reading;
    void *context;
    /* `text` is a scalar's, decoded, and is borrowed for the call. False ends the reading. */
    bool (*visit)(struct cg_json *json, int event, cg_span text);
    const cg_json_shortcut *shortcut; /* may be NULL; an event may put another in its place */
    bool is_lenient;        /* a value of another type than described is skipped, not refused */
    bool may_be_cut;        /* an early end is no failure, but sets `unclosed` */
    size_t unclosed;        /* how many containers were open at such an end */
    cg_json_parser *parser; /* private */
} cg_json;

/* Reads all of the input, skipping lines of other text around an object. On failure the message has
 * a byte offset. */
bool cg_json_read(cg_json *json, const cg_json_shape *root);

/* During an event: where its token starts. */
uint64_t cg_json_offset(const cg_json *json);
#define cg_json_fail(json, ...)                                                                    \
    cg_reading_fail_at_byte((json)->reading, cg_json_offset(json), __VA_ARGS__)

/* During an event for a number: its value, or a message about what was expected. */
bool cg_json_count(cg_json *json, cg_span text, uint64_t *count);
bool cg_json_decimal(cg_json *json, cg_span text, cg_decimal *number);
/* A line or column, plus `bias`; 0 if it is negative or does not fit. */
bool cg_json_position(cg_json *json, cg_span text, uint32_t bias, uint32_t *position);

enum { CG_JSON_DIGITS_AT_ONCE = 7 };

/* The number of digits, up to seven, that eight bytes start with, and their value. All are looked
 * at in one step, since a loop would end at a place that the processor cannot foresee. */
static inline size_t cg_json_read_digits(const char *eight, uint64_t *value)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t word;
    memcpy(&word, eight, sizeof word);
    word = le64toh(word) ^ (ones * '0');
    uint64_t non_digits = ((word + ones * (0x80 - 10)) | word) & (ones * 0x80);
    unsigned end_bit = (unsigned)__builtin_ctzll(non_digits | UINT64_C(1) << 63);
    /* With the digits at the top, neighbours are joined: in twos, in fours, and all. */
    word = word << 8 << (63 - end_bit);
    word = (word * (1 + (10 << 8)) >> 8) & UINT64_C(0x00ff00ff00ff00ff);
    word = (word * (1 + (100 << 16)) >> 16) & UINT64_C(0x0000ffff0000ffff);
    *value = word * (1 + (UINT64_C(10000) << 32)) >> 32;
    return end_bit / 8;
}

/* For shortcuts: removes the digits of a whole number, if JSON allows them and they surely fit. */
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
