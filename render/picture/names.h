/* render/picture/names.h: a function's name, made to fit a box. Names are clean text. */
#ifndef CG_PICTURE_NAMES_H
#define CG_PICTURE_NAMES_H

#include "render/picture/font.h"

#define CG_NAME_FONT ((cg_font){12, false})
#define CG_LINE_WIDTH_PT 150.0

/* Appends the name without what its language's users skip when reading: parameter lists, a
 * compiler's prefixes and, unless `in_detail`, template arguments and package paths. */
void cg_name_abridge(cg_buffer *out, cg_span name, bool in_detail);

/* Sets the name in one line or two, dropping outer scopes, and at last its middle, until it fits.
 * `second` stays empty if one line will do. */
void cg_name_wrap(cg_span name, cg_buffer *first, cg_buffer *second);

#endif
