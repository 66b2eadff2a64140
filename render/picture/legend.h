/* render/picture/legend.h: the band above the drawing, which says what it shows and how. */
#ifndef CG_PICTURE_LEGEND_H
#define CG_PICTURE_LEGEND_H

#include "render/picture/shapes.h"

const char *cg_legend_title(const cg_scene *scene);

/* Appends "30 of 454 functions, holding 86% of self cost", the separator, and "36 of 65 edges". */
void cg_legend_add_coverage(cg_buffer *out, const cg_scene *scene, const char *separator);

/* Draws the band from the top left margin, in lines of at most `width`. Returns its bottom right
 * corner. Under -legend false it holds only a title that the user gave. */
cg_point cg_legend_draw(const cg_scene *scene, double width, cg_buffer *svg);

#endif
