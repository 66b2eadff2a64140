/* render/picture/scene.h: a view on its way to being drawn.
 *
 * The steps, each in a file of its own: labels.c and figures.c size the boxes; rows.c puts callers
 * above callees; layout.c asks Graphviz for positions; pack.c arranges the unconnected parts;
 * marks.c finds room for self-loops and edge figures; draw.c and legend.c write SVG. squeeze.c
 * repeats the middle three for the clearest result, and fit.c drops nodes until that is narrow
 * enough. Lengths are in points; y grows downwards.
 */
#ifndef CG_PICTURE_SCENE_H
#define CG_PICTURE_SCENE_H

#include "cg/view/thin.h"
#include "render/picture/culprit.h"
#include "render/picture/font.h"
#include "render/picture/picture.h"

#define CG_NODE_GAP_PT 12.0
#define CG_ROW_GAP_PT 26.0
#define CG_MARGIN_PT 10.0
#define CG_LOOP_RADIUS_PT 6.0
#define CG_DETAIL_FONT ((cg_font){10.5, false})
#define CG_SMALL_FONT ((cg_font){10, false})

typedef struct {
    double left, top, right, bottom;
} cg_box;

typedef enum { CG_LINE_NAME, CG_LINE_PLACE, CG_LINE_FIGURES } cg_line_role;

typedef struct {
    cg_line_role role;
    const char *text, *bold_text; /* the second, which may be empty, follows the first */
} cg_label_line;

typedef struct {
    CG_ARRAY(cg_label_line) lines;
    double width, height;
    cg_point centre;
    cg_id part;           /* nodes that edges join share one; the weightiest is 0 */
    const cg_edge *loop;  /* or NULL */
    bool shows_recursion; /* by its loop, or for a cycle that is not drawn */
    bool is_shelf;        /* only in a stand-in; see shelves.h */
    cg_point loop_corner; /* each of x and y is -1 or 1 */
} cg_scene_node;

typedef struct {
    const cg_edge *edge;
    cg_id tail, head;        /* scene nodes */
    bool upward;             /* it closes a cycle, so its head lies above its tail */
    bool is_branch;          /* it shares most of its path with others; see shelves.h */
    unsigned least_rows;     /* that it must span */
    double pen;              /* its line's width */
    CG_ARRAY(cg_point) path; /* cubic curves from the tail: a point, then three for each */
    cg_point tip;            /* of the arrowhead, which starts where the path ends */
    cg_amount figure;        /* empty if it has none */
    cg_box figure_box;
} cg_scene_edge;

typedef struct {
    const cg_view *view; /* borrowed, and projected */
    const cg_style *style;
    cg_scene_node *nodes; /* by position in the view */
    size_t node_count, part_count;
    CG_ARRAY(cg_scene_edge) edges; /* without self-loops */
    cg_edge_order order;           /* `edges` stands for the first of these */
    bool is_thinned;               /* the order holds only the edges that tell most */
    double width, height;          /* once packed */
    double edge_gap; /* between edges that pass through a row; at most CG_NODE_GAP_PT */
    cg_culprit culprit;
    cg_pool texts;
} cg_scene;

/* Labelled nodes, and the order of the edges, but no edges yet. */
cg_scene *cg_scene_new(const cg_view *view, const cg_style *style);
void cg_scene_free(cg_scene *scene);

/* Makes the first `count` of the order the scene's edges; it takes fewer, but never less than the
 * forest, where there are too many to lay out. */
void cg_scene_set_edges(cg_scene *scene, size_t count);

/* Self-loops count too. */
size_t cg_scene_drawn_edges(const cg_scene *scene);

static inline cg_box cg_scene_box(const cg_scene_node *node)
{
    return (cg_box){node->centre.x - node->width / 2, node->centre.y - node->height / 2,
                    node->centre.x + node->width / 2, node->centre.y + node->height / 2};
}

static inline double cg_arrow_length(const cg_scene_edge *edge)
{
    return 6 + edge->pen;
}

/* Extends a path, which must have its first point. */
void cg_scene_add_line(cg_scene_edge *edge, cg_point to);

/* The point at `t` of the edge's path, from 0 at its tail to 1. */
cg_point cg_scene_point_on(const cg_scene_edge *edge, double t);

#endif
