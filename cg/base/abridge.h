/* cg/base/abridge.h: a function's name as pictures show it. */
#ifndef CG_ABRIDGE_H
#define CG_ABRIDGE_H

#include "cg/base/buffer.h"

/* Appends the name without what its language's users skip when reading: parameter lists, a
 * compiler's prefixes and, unless `in_detail`, template arguments and package paths. */
void cg_name_abridge(cg_buffer *out, cg_span name, bool in_detail);

/* Appends at most `width` characters of valid UTF-8. Where that is not all, they are the first
 * `head_width`, which must be fewer, an ellipsis and the last. */
void cg_name_add_cut(cg_buffer *out, cg_span name, size_t width, size_t head_width);

#endif
