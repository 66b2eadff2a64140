/* render/picture/svg/shapes.h: the SVG elements that drawings and legends are made of. */
#ifndef CG_PICTURE_SHAPES_H
#define CG_PICTURE_SHAPES_H

#include "render/picture/words/words.h"

typedef struct {
    cg_font font;
    cg_rgb colour;
    bool italic, centred;
} cg_type;

void cg_shape_box(cg_buffer *svg, cg_box box, double radius, cg_rgb fill, cg_stroke stroke);

/* A rectangle without rounded corners, as one part of a box's bar. */
void cg_shape_bar(cg_buffer *svg, cg_box box, const char *class_name, cg_rgb fill,
                  cg_stroke stroke);

/* Draws cubic Bezier curves. `points` has the start, then three points for each curve. */
void cg_shape_curve(cg_buffer *svg, const cg_point *points, size_t count, cg_stroke stroke);

/* Draws an arrowhead. A hollow one marks an inlined call. */
void cg_shape_arrowhead(cg_buffer *svg, cg_point base, cg_point tip, cg_rgb colour, cg_rgb fill);

/* Three quarters of a circle round a box's corner, which points along `outward`. */
void cg_shape_loop(cg_buffer *svg, cg_point corner, cg_point outward, cg_stroke stroke);

/* `at` is on the baseline. The bold text, which may be empty, follows the other. */
void cg_shape_text(cg_buffer *svg, cg_point at, cg_type type, cg_span text, cg_span bold_text);

void cg_shape_title(cg_buffer *svg, const char *text);

/* Opens and closes a group. Everything drawn in between carries the tag. */
void cg_shape_open(cg_buffer *svg, const char *class_name, cg_tag tag);
void cg_shape_close(cg_buffer *svg, cg_tag tag);

#endif
