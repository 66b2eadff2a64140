/* render/picture/figures.h: costs as a picture words them. Nothing under -numbers false. */
#ifndef CG_PICTURE_FIGURES_H
#define CG_PICTURE_FIGURES_H

#include "render/picture/scene.h"

#define CG_HOT_PERCENT 5.0
#define CG_HOT_CHANGE_PERCENT 1.0

/* The self cost, or the change that the node is blamed for, if that is large enough for a heavy
 * outline; else 0. */
double cg_figures_emphasis(const cg_scene *scene, cg_id node);

/* Appends the lines of figures to a node's label. */
void cg_figures_add(cg_scene *scene, cg_id node);

/* The change along an edge, if it is large and leads to a significant one; else 0. */
double cg_figures_edge_change(const cg_scene *scene, const cg_edge *edge);

/* Append tooltips: full names, and all that is known. */
void cg_figures_describe_node(cg_buffer *out, const cg_scene *scene, cg_id node);
void cg_figures_describe_edge(cg_buffer *out, const cg_scene *scene, const cg_edge *edge);

#endif
