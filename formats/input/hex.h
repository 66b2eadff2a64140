/* formats/input/hex.h: hexadecimal digits. */
#ifndef CG_HEX_H
#define CG_HEX_H

#include "cg/base/buffer.h"

/* perf and DTrace print addresses in lower case, so a word with a capital is not an address. */
static inline bool cg_is_lower_hex(char c)
{
    return cg_is_digit(c) || (c >= 'a' && c <= 'f');
}

static inline bool cg_is_hex(char c)
{
    return cg_is_lower_hex(c) || (c >= 'A' && c <= 'F');
}

/* Only for a character that cg_is_hex accepts. */
static inline unsigned cg_hex_value(char c)
{
    return (unsigned)(cg_is_digit(c) ? c - '0' : (c | 0x20) - 'a' + 10);
}

/* Removes the next word if it is a hexadecimal number of up to 16 digits, with or without 0x.
 * Otherwise returns false, and leaves the text as it was. */
static inline bool cg_take_hex(cg_span *text, uint64_t *number)
{
    cg_span rest = *text;
    while (rest.length && cg_is_space(rest.data[0]))
        rest = cg_span_from(rest, 1);
    cg_span_take(&rest, "0x");
    uint64_t value = 0;
    size_t digits = 0;
    for (; digits < rest.length && cg_is_hex(rest.data[digits]); digits++)
        value = value << 4 | cg_hex_value(rest.data[digits]);
    if (!digits || digits > 16 || (digits < rest.length && !cg_is_space(rest.data[digits])))
        return false;
    *text = cg_span_from(rest, digits);
    *number = value;
    return true;
}

/* Removes and returns the first byte, which must exist, or the one that `mark` and two digits stand
 * for, as in %20. */
static inline char cg_take_escaped_byte(cg_span *text, char mark)
{
    const char *at = text->data;
    bool is_escape = text->length > 2 && at[0] == mark && cg_is_hex(at[1]) && cg_is_hex(at[2]);
    *text = cg_span_from(*text, is_escape ? 3 : 1);
    return (char)(is_escape ? (char)(cg_hex_value(at[1]) * 16 + cg_hex_value(at[2])) : at[0]);
}

/* Appends the text with URL escapes such as %20 decoded. */
static inline void cg_percent_decode(cg_buffer *out, cg_span text)
{
    while (text.length)
        cg_buffer_add_char(out, cg_take_escaped_byte(&text, '%'));
}

#endif
