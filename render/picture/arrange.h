/* render/picture/arrange.h: the steps that give a scene its geometry, in their order. */
#ifndef CG_PICTURE_ARRANGE_H
#define CG_PICTURE_ARRANGE_H

#include <math.h>

#include "render/picture/scene.h"

typedef struct {
    double width;     /* or INFINITY */
    bool heavy_first; /* light nodes wait, rather than those with little below them */
    bool is_binding;  /* otherwise dot may move a caller down to its callees */
} cg_row_options;

#define CG_NATURAL_ROWS ((cg_row_options){.width = INFINITY})

/* Sets each edge's least_rows so that no row is much wider than the width: what does not fit moves
 * down. Returns the sum of the rows that the edges span, which predicts Graphviz's time far better
 * than their number does. */
size_t cg_rows_assign(cg_scene *scene, cg_row_options options);

typedef struct {
    double width;     /* to squeeze each part into, if its rows allow; or INFINITY */
    unsigned shuffle; /* each number gives dot the edges in another order; 0 keeps theirs */
    unsigned seconds; /* of CPU time */
} cg_layout_options;

/* Lays out each part around an origin of its own, in a child process. */
bool cg_layout_run(cg_scene *scene, cg_layout_options options, const cg_host *host, cg_error *err);

/* The same without Graphviz, for a scene that has only its forest. O(N log N). */
void cg_blocks_lay_out(cg_scene *scene);

/* Moves the parts next to and below one another, within `width` or that of the widest. Sets the
 * scene's size; its top left corner is then the origin. */
void cg_pack_parts(cg_scene *scene, double width);

typedef struct {
    double total;  /* more for long, level or crossing edges, and for height */
    bool is_plain; /* no edge crosses another or wanders */
} cg_tangle;

/* Of a packed scene. O(E * E). */
cg_tangle cg_tangle_of(const cg_scene *scene);

typedef enum { CG_SQUEEZED, CG_TOO_WIDE, CG_LAYOUT_FAILED } cg_squeeze_result;

/* Assigns rows, lays out and packs in several ways, and keeps the clearest that fits `width`; if
 * `settle`, a wider one if none fits, or if that is much clearer. After any other result the
 * geometry is not to be used. */
cg_squeeze_result cg_squeeze(cg_scene *scene, const cg_writing *writing, double width, bool settle);

/* Finds free corners for self-loops, and free places for the figures of the edges that need one. */
void cg_marks_place(cg_scene *scene);

#endif
