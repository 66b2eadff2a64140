/* formats/source_map/base64.h: the digits of base 64, for mappings and for inline maps. */
#ifndef CG_BASE64_H
#define CG_BASE64_H

#include "cg/base/span.h"

/* From 0 to 63, or -1 for any other character. */
static inline int cg_base64_value(char c)
{
    if (cg_is_upper(c))
        return c - 'A';
    if (cg_is_lower(c))
        return c - 'a' + 26;
    if (cg_is_digit(c))
        return c - '0' + 52;
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

#endif
