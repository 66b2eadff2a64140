/* render/picture/draw.h: an arranged scene as SVG. */
#ifndef CG_PICTURE_DRAW_H
#define CG_PICTURE_DRAW_H

#include "render/picture/scene.h"

/* Appends one <svg> element. */
void cg_draw_scene(const cg_scene *scene, cg_buffer *svg);

#endif
