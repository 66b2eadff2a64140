#include "formats/pstats/marshal.h"

#include <inttypes.h>

enum { SHARED_FLAG = 0x80, DIGIT_BITS = 15 };

/* A value whose type byte was read. */
typedef struct {
    cg_marshal_cursor payload;
    size_t start;
    char type;
    const char *what;
} value;

void cg_marshal_free(cg_marshal *file)
{
    free(file->shared.items);
    free(file->interned.items);
}

static char type_at(const cg_marshal *file, size_t at)
{
    return (char)(at < file->bytes.length ? file->bytes.data[at] & ~SHARED_FLAG & 0xff : 0);
}

static const char *describe(char type)
{
    static const struct {
        const char *types, *description;
    } kinds[] = {
        {"{", "a dict"},
        {"0", "the end of a dict"},
        {"()[", "a tuple"},
        {"iIl", "an integer"},
        {"gf", "a float"},
        {"stuaAzZ", "a string"},
        {"N", "None"},
        {"TF", "a boolean"},
        {"c", "a code object, which 'python -m profile -o' stores and only that Python can load; "
              "record with 'python -m cProfile -o'"},
    };
    for (size_t i = 0; i < CG_COUNT(kinds); i++) {
        if (cg_is_one_of(type, kinds[i].types))
            return kinds[i].description;
    }
    return "a byte that starts no value";
}

static bool unexpected(const value *found, const char *description)
{
    return cg_reading_fail_at_byte(found->payload.file->reading, found->start,
                                   "expected %s, found %s", found->what, description);
}

static bool take_bytes(value *from, uint64_t count, cg_span *bytes)
{
    cg_marshal_cursor *cursor = &from->payload;
    if (count > cursor->file->bytes.length - cursor->at)
        return unexpected(from, "the end of the file");
    *bytes = (cg_span){cursor->file->bytes.data + cursor->at, (size_t)count};
    cursor->at += bytes->length;
    return true;
}

static uint64_t little_endian(const char *bytes, size_t width)
{
    uint64_t number = 0;
    while (width--)
        number = number << 8 | (unsigned char)bytes[width];
    return number;
}

static bool take_unsigned(value *from, size_t width, uint64_t *number)
{
    cg_span bytes;
    if (!take_bytes(from, width, &bytes))
        return false;
    *number = little_endian(bytes.data, width);
    return true;
}

static bool take_counted(value *from, size_t count_width, cg_span *bytes)
{
    uint64_t count;
    return take_unsigned(from, count_width, &count) && take_bytes(from, count, bytes);
}

/* Finds the start of the value at `at`, following a reference. False if the reference is
 * invalid. */
static bool locate(const cg_marshal *file, size_t at, size_t *start)
{
    char type = type_at(file, at);
    *start = at;
    if (type != 'r' && type != 'R')
        return true;
    if (file->bytes.length - at < 5)
        return false;
    const cg_marshal_offsets *table = type == 'r' ? &file->shared : &file->interned;
    uint64_t index = little_endian(file->bytes.data + at + 1, 4);
    if (index >= table->count)
        return false;
    *start = table->items[index];
    return true;
}

static bool open_value(cg_marshal_cursor *cursor, const char *what, const char *types, value *found)
{
    cg_marshal *file = cursor->file;
    *found = (value){*cursor, cursor->at, 0, what};
    size_t start;
    if (cursor->at == file->bytes.length)
        return unexpected(found, "the end of the file");
    if (!locate(file, cursor->at, &start))
        return unexpected(found, "a reference to no earlier value");
    found->type = type_at(file, start);
    found->payload.at = start + 1;
    if (start != cursor->at) {
        found->payload.again = true;
    } else if (!cursor->again) {
        if (file->bytes.data[start] & SHARED_FLAG)
            CG_PUSH(file->shared, start);
        if (found->type == 't')
            CG_PUSH(file->interned, start);
    }
    return cg_is_one_of(found->type, types) || unexpected(found, describe(found->type));
}

void cg_marshal_close(cg_marshal_cursor *cursor, const cg_marshal_cursor *items)
{
    cursor->at = cg_is_one_of(type_at(cursor->file, cursor->at), "rR") ? cursor->at + 5 : items->at;
}

bool cg_marshal_text(cg_marshal_cursor *cursor, const char *what, cg_span *text)
{
    value found;
    if (!open_value(cursor, what, "stuaAzZ", &found) ||
        !take_counted(&found, cg_is_one_of(found.type, "zZ") ? 1 : 4, text))
        return false;
    cg_marshal_close(cursor, &found.payload);
    return true;
}

/* A count of digits, whose sign is the number's, and then the digits, lowest first. */
static bool take_long(value *from, int64_t *number)
{
    uint64_t count;
    cg_span digits;
    if (!take_unsigned(from, 4, &count))
        return false;
    int64_t signed_count = (int32_t)count;
    if (!take_bytes(from, 2 * (uint64_t)llabs(signed_count), &digits))
        return false;
    int64_t magnitude = 0;
    for (size_t at = digits.length; at; at -= 2) {
        if (digits.length > 10 || magnitude >> (63 - DIGIT_BITS))
            return unexpected(from, "an integer of more than 63 bits");
        magnitude =
            magnitude << DIGIT_BITS | (int64_t)(little_endian(digits.data + at - 2, 2) & 0x7fff);
    }
    *number = signed_count < 0 ? -magnitude : magnitude;
    return true;
}

static bool take_integer(value *from, int64_t *number)
{
    uint64_t bits;
    if (from->type == 'l')
        return take_long(from, number);
    if (!take_unsigned(from, from->type == 'i' ? 4 : 8, &bits))
        return false;
    *number = from->type == 'i' ? (int32_t)bits : (int64_t)bits;
    return true;
}

bool cg_marshal_integer(cg_marshal_cursor *cursor, const char *what, int64_t *number)
{
    value found;
    if (!open_value(cursor, what, "iIl", &found) || !take_integer(&found, number))
        return false;
    cg_marshal_close(cursor, &found.payload);
    return true;
}

static bool take_real(value *from, double *number)
{
    if (from->type == 'g') {
        uint64_t bits;
        if (!take_unsigned(from, sizeof bits, &bits))
            return false;
        memcpy(number, &bits, sizeof bits);
    } else if (from->type == 'f') {
        cg_span text;
        cg_decimal decimal;
        if (!take_counted(from, 1, &text))
            return false;
        if (!cg_decimal_parse(text, &decimal))
            return unexpected(from, "text that is no number");
        *number = ((double)decimal.whole + decimal.billionths / 1e9) * (decimal.negative ? -1 : 1);
    } else {
        int64_t whole;
        if (!take_integer(from, &whole))
            return false;
        *number = (double)whole;
    }
    return true;
}

bool cg_marshal_real(cg_marshal_cursor *cursor, const char *what, double *number)
{
    value found;
    if (!open_value(cursor, what, "gfiIl", &found) || !take_real(&found, number))
        return false;
    cg_marshal_close(cursor, &found.payload);
    return true;
}

bool cg_marshal_at_tuple(const cg_marshal_cursor *cursor)
{
    size_t start;
    return locate(cursor->file, cursor->at, &start) &&
           cg_is_one_of(type_at(cursor->file, start), "()[");
}

bool cg_marshal_tuple(cg_marshal_cursor *cursor, const char *what, uint32_t count,
                      cg_marshal_cursor *items)
{
    value found;
    uint64_t length;
    if (!open_value(cursor, what, "()[", &found) ||
        !take_unsigned(&found, found.type == ')' ? 1 : 4, &length))
        return false;
    *items = found.payload;
    return length == count ||
           cg_reading_fail_at_byte(cursor->file->reading, found.start,
                                   "expected %s, found a tuple of %" PRIu64, what, length);
}

bool cg_marshal_dict(cg_marshal_cursor *cursor, const char *what, cg_marshal_cursor *items)
{
    value found;
    if (!open_value(cursor, what, "{", &found))
        return false;
    *items = found.payload;
    /* A reference to a dict with entries is refused. No profiler writes one, and it would let a few
     * bytes stand for millions of entries. */
    return !items->again || type_at(items->file, items->at) == '0' ||
           unexpected(&found, "a reference to an earlier dict");
}

bool cg_marshal_dict_ends(cg_marshal_cursor *items)
{
    bool ends = type_at(items->file, items->at) == '0';
    items->at += ends;
    return ends;
}
