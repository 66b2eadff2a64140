/* render/picture/geometry/geometry.h: positions for a scene, from its sizes and edges alone. Call
 * cg_geometry_choose_edges, then cg_geometry_search or cg_geometry_lay_out, then
 * cg_geometry_place_marks. */
#ifndef CG_PICTURE_GEOMETRY_H
#define CG_PICTURE_GEOMETRY_H

#include "cg/base/host.h"
#include "render/picture/scene.h"

/* A layout's span is the sum of the rows that its edges cross. It predicts dot's running time far
 * better than the number of edges does. These two limits take about a second and a few seconds. */
enum { CG_QUICK_SPAN = 2500, CG_PATIENT_SPAN = 5000 };

typedef struct {
    double width;
    const cg_host *host; /* for running Graphviz in a child process */
    cg_error *err;
} cg_page;

/* Takes all the offered edges if their span is at most `most_span`. A partial picture is not worth
 * a long wait, so otherwise it takes as many as can be laid out quickly, and at least the spanning
 * forest. */
void cg_geometry_choose_edges(cg_scene *scene, size_t most_span);

typedef enum { CG_LAID_OUT, CG_TOO_WIDE, CG_LAYOUT_FAILED } cg_search_result;

/* Tries several layouts, and keeps the clearest that fits the page. With `allow_wider` it keeps a
 * wider one if none fits, or if that one is much clearer. `effort` is the total span to spend on
 * variations of the best. The positions are valid only if the result is CG_LAID_OUT. */
cg_search_result cg_geometry_search(cg_scene *scene, const cg_page *page, size_t effort,
                                    bool allow_wider);

/* Makes one layout with no limit on its width. If that fails, it tries again with only the edges of
 * the spanning forest. */
bool cg_geometry_lay_out(cg_scene *scene, const cg_page *page);

/* Finds free corners for loops, and free places for the labels of edges. */
void cg_geometry_place_marks(cg_scene *scene);

#endif
