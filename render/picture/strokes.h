/* render/picture/strokes.h: the line of each edge and box, which the drawing and its key share. */
#ifndef CG_PICTURE_STROKES_H
#define CG_PICTURE_STROKES_H

#include "render/picture/shapes.h"

/* The compiler's edge, along which the run shows no cost. */
bool cg_strokes_is_unseen(const cg_scene *scene, const cg_edge *edge);
/* Unseen, and drawn only because every edge is. */
bool cg_strokes_is_faint(const cg_scene *scene, const cg_edge *edge);

/* Dotted; but faint instead where every edge is drawn, since there a dash must mean one thing. */
cg_stroke cg_strokes_unseen(const cg_scene *scene, bool direct);

cg_stroke cg_strokes_edge(const cg_scene *scene, const cg_scene_edge *edge);
cg_stroke cg_strokes_outline(const cg_scene *scene, cg_id node);

#endif
