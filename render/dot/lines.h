/* render/dot/lines.h: the lines of our DOT. Each is appended with its line end. */
#ifndef CG_DOT_LINES_H
#define CG_DOT_LINES_H

#include "render/writer.h"

/* The attribute of the nodes and edges that -highlight selects. */
#define CG_DOT_HIGHLIGHT "highlight=true"

/* Appends everything that comes before the first node. */
void cg_dot_add_opening(cg_buffer *line, const cg_writing *writing);
void cg_dot_add_node(cg_buffer *line, const cg_writing *writing, cg_id id);
void cg_dot_add_edge(cg_buffer *line, const cg_writing *writing, const cg_edge *edge);

#endif
