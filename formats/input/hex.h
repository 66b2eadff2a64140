/* formats/input/hex.h: hexadecimal digits. */
#ifndef CG_HEX_H
#define CG_HEX_H

#include "cg/base/span.h"

/* As perf and DTrace print them; a capital shows that a word is no address. */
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

#endif
