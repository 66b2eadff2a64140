/* render/picture/arrange.h: the steps that give a scene its geometry, in their order. */
#ifndef CG_PICTURE_ARRANGE_H
#define CG_PICTURE_ARRANGE_H

#include "render/picture/scene.h"

/* Sets each edge's least_rows so that no row is much wider than `width`, which may be INFINITY:
 * what does not fit moves down. Returns the sum of the rows that the edges span, which predicts
 * Graphviz's time far better than their number does. */
size_t cg_rows_assign(cg_scene *scene, double width);

typedef struct {
    double width;     /* to squeeze each part into, if its rows allow; or INFINITY */
    bool hasty;       /* straight lines and little care, for graphs that are otherwise too slow */
    unsigned seconds; /* of CPU time */
} cg_layout_options;

/* Lays out each part around an origin of its own, in a child process. */
bool cg_layout_run(cg_scene *scene, cg_layout_options options, const cg_host *host, cg_error *err);

/* Moves the parts next to and below one another, within `width` or that of the widest. Sets the
 * scene's size; its top left corner is then the origin. */
void cg_pack_parts(cg_scene *scene, double width);

/* Of a packed scene: more for long, level or crossing edges, and for height. O(E * E). */
double cg_tangle_of(const cg_scene *scene);

/* Finds free corners for self-loops, and free places for the figures of the edges that need one. */
void cg_marks_place(cg_scene *scene);

#endif
