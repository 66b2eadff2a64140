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

/* Appends the text with URL escapes such as %20 decoded. */
static inline void cg_percent_decode(cg_buffer *out, cg_span text)
{
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (c == '%' && i + 2 < text.length && cg_is_hex(text.data[i + 1]) &&
            cg_is_hex(text.data[i + 2])) {
            c = (char)(cg_hex_value(text.data[i + 1]) * 16 + cg_hex_value(text.data[i + 2]));
            i += 2;
        }
        cg_buffer_add_char(out, c);
    }
}

#endif
