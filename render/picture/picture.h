/* render/picture/picture.h: the drawing that SVG, PNG, PDF and HTML share. */
#ifndef CG_PICTURE_H
#define CG_PICTURE_H

#include "render/picture/scene.h"
#include "render/writer.h"

/* Fits the view to style->width_pt and appends one <svg> element, with no XML declaration. A wider
 * style gives a picture with more nodes. Nodes are groups of class "node" whose <title> is their
 * id. What was left out is said in the legend, or without one in a note. */
bool cg_picture_draw(const cg_writing *writing, cg_buffer *svg);

/* Lays out every node of a projected view, callers above callees, each as a box for its shortened
 * name, and fills centres[position]. For a few hundred nodes at most. False if Graphviz fails. */
bool cg_picture_place(const cg_writing *writing, cg_point *centres);

#endif
