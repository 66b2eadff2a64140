/* render/picture/svg/auto_theme.h: one SVG that follows its reader's light or dark setting. */
#ifndef CG_AUTO_THEME_H
#define CG_AUTO_THEME_H

#include "cg/base/buffer.h"

/* Takes one picture in both themes, which must differ in their colours alone. Appends the light
 * one, with a style sheet that gives it the dark colours where the reader prefers those. */
void cg_svg_join_themes(cg_buffer *out, cg_span light, cg_span dark);

#endif
