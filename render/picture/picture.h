/* render/picture/picture.h: the drawing that SVG, PNG, PDF and HTML share. */
#ifndef CG_PICTURE_H
#define CG_PICTURE_H

#include "render/picture/words/words.h"
#include "render/writer.h"

/* Fits the view to style->width_pt and appends one <svg> element, with no XML declaration. A wider
 * style gives a picture with more nodes. Nodes are groups of class "node" whose <title> is their
 * id. What was left out is said in the legend, or without one in a note. */
bool cg_picture_draw(const cg_writing *writing, cg_buffer *svg);

/* Appends a picture in a language that has its own layout, such as Mermaid. */
typedef void cg_picture_language(cg_buffer *out, cg_words *words);

/* Writes the boxes and arrows that cg_picture_draw would draw. */
bool cg_picture_write_as(const cg_writing *writing, cg_picture_language *language, FILE *out);

/* Appends a picture of the most important boxes, chosen without a layout. */
bool cg_picture_add_small(const cg_writing *writing, size_t most_boxes,
                          cg_picture_language *language, cg_buffer *out);

/* Lays out every node of a projected view, callers above callees, each as a box for its shortened
 * name, and fills centres[position]. For a few hundred nodes at most. False if Graphviz fails. */
bool cg_picture_place(const cg_writing *writing, cg_point *centres);

#endif
