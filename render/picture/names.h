/* render/picture/names.h: a function's name, made to fit a box. Names are clean text. */
#ifndef CG_PICTURE_NAMES_H
#define CG_PICTURE_NAMES_H

#include "cg/base/abridge.h"
#include "render/picture/font.h"

#define CG_NAME_FONT ((cg_font){12, false})
#define CG_LINE_WIDTH_PT 150.0

/* Sets the name in one line or two, dropping outer scopes, and at last its middle, until it fits.
 * `second` stays empty if one line will do. */
void cg_name_wrap(cg_span name, cg_buffer *first, cg_buffer *second);

#endif
