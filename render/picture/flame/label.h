/* render/picture/flame/label.h: a frame's name and figure, on one line of a given width. */
#ifndef CG_FLAME_LABEL_H
#define CG_FLAME_LABEL_H

#include "render/picture/words/font.h"

/* The sign and the figure may be empty. */
typedef struct {
    const char *sign, *name, *figure;
} cg_flame_caption;

/* Writes the label into an empty buffer. To make it fit, the outer scopes are dropped first, then
 * the figure, then the end of the name, and last the sign. */
void cg_flame_add_label(cg_buffer *label, cg_flame_caption caption, cg_font font, double width_pt);

#endif
