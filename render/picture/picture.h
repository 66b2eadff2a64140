/* render/picture/picture.h: the drawing that SVG, PNG, PDF and HTML share. */
#ifndef CG_PICTURE_H
#define CG_PICTURE_H

#include "render/writer.h"

/* Fits the view to style->width_pt and appends one <svg> element, with no XML declaration. A wider
 * style gives a picture with more nodes. Nodes are groups of class "node" whose <title> is their
 * id. What was left out is said in the legend and in a note. */
bool cg_picture_draw(const cg_writing *writing, cg_buffer *svg);

typedef struct {
    double x, y; /* in points; y grows downwards */
} cg_point;

/* Lays out every node of a projected view, callers above callees, each as a box for its shortened
 * name, and fills centres[position]. False if Graphviz fails or would take over about a second. */
bool cg_picture_place(const cg_writing *writing, cg_point *centres);

#endif
