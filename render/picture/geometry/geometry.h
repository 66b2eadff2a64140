/* render/picture/geometry/geometry.h: positions for a scene, from its sizes and edges alone.
 *
 * Choose the edges; then search, or lay out plainly; then place the marks. */
#ifndef CG_PICTURE_GEOMETRY_H
#define CG_PICTURE_GEOMETRY_H

#include "cg/base/host.h"
#include "render/picture/scene.h"

/* Work is counted in the rows that edges span, which predicts dot's time far better than their
 * number does: about a second, and a few seconds. */
enum { CG_QUICK_SPAN = 2500, CG_PATIENT_SPAN = 5000 };

typedef struct {
    double width;
    const cg_host *host; /* Graphviz runs in a child */
    cg_error *err;
} cg_page;

/* Takes every edge offered if they stay within the span. Only that is worth a long wait, so
 * otherwise it takes as many as are quick, and at least the forest. */
void cg_geometry_choose_edges(cg_scene *scene, size_t most_span);

typedef enum { CG_LAID_OUT, CG_TOO_WIDE, CG_LAYOUT_FAILED } cg_search_result;

/* Lays out in several ways, and keeps the clearest that fits the page; if `settle`, a wider one if
 * none fits, or if that is much clearer. `effort` is the span to spend on variations of the best.
 * After any result but CG_LAID_OUT the positions are not to be used. */
cg_search_result cg_geometry_search(cg_scene *scene, const cg_page *page, size_t effort,
                                    bool settle);

/* One layout, as wide as dot sees fit. If that fails, it keeps the forest alone and tries again. */
bool cg_geometry_lay_out(cg_scene *scene, const cg_page *page);

/* Finds free corners for loops, and free places for the labels of edges. */
void cg_geometry_place_marks(cg_scene *scene);

#endif
