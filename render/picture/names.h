/* render/picture/names.h: a function's name, made to fit a box. Names are clean text. */
#ifndef CG_PICTURE_NAMES_H
#define CG_PICTURE_NAMES_H

#include "render/picture/font.h"

#define CG_NAME_FONT ((cg_font){12, false})
#define CG_LINE_WIDTH_PT 150.0

/* Appends the name without what its language's users skip when reading: parameter lists, import
 * paths, a compiler's prefixes and, unless they are wanted, template arguments. */
void cg_name_abridge(cg_buffer *out, cg_span name, bool with_templates);

/* Sets the name in one line or two, dropping outer scopes, and at last its middle, until it fits.
 * `second` stays empty if one line will do. */
void cg_name_wrap(cg_span name, cg_buffer *first, cg_buffer *second);

#endif
