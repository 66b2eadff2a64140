/* cg/names/abridge.h: a function's name as pictures show it. */
#ifndef CG_ABRIDGE_H
#define CG_ABRIDGE_H

#include "cg/base/buffer.h"

/* Appends the name without the parts that a reader skips: parameter lists, prefixes that a compiler
 * adds and, unless `in_detail`, template arguments and package paths. */
void cg_name_abridge(cg_buffer *out, cg_span name, bool in_detail);

/* Appends at most `width` columns of the name. If that is not all of it, they hold its first
 * `head_width` columns, which must be fewer, then an ellipsis, and then its end. */
void cg_name_add_cut(cg_buffer *out, cg_span name, size_t width, size_t head_width);

#endif
