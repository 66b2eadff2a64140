/* render/picture/svg/svg.h: writes a picture as SVG, once its texts and positions are decided. The
 * SVG has no markers or other references, so a web page can hold any number of pictures. */
#ifndef CG_PICTURE_SVG_H
#define CG_PICTURE_SVG_H

#include "render/picture/words/words.h"

#define CG_MARGIN_PT 10.0

/* Appends the boxes and edges of a scene that has its geometry. */
void cg_svg_graph(cg_buffer *svg, const cg_words *words);

/* Appends one <svg> element: the legend, and below it any drawing of this size. The legend keeps
 * within `width`, or that of a wider drawing. */
void cg_svg_page(cg_buffer *svg, const cg_legend *legend, double width, cg_span drawing,
                 cg_point size);

#endif
