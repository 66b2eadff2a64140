/* render/picture/geometry/steps.h: the steps of one layout, in their order. */
#ifndef CG_PICTURE_STEPS_H
#define CG_PICTURE_STEPS_H

#include <math.h>
#include <string.h>

#include "render/picture/geometry/geometry.h"

#define CG_NODE_GAP_PT 12.0
#define CG_ROW_GAP_PT 28.0

/* Leaf pairs and large trees are arranged without Graphviz, and only in such a scene. */
static inline bool cg_scene_is_simple(const cg_scene *scene)
{
    return !scene->runs_right && !scene->cluster_count;
}

/* A stand-in for a scene, in which the many leaves of one node hang in pairs along one trunk. */
typedef struct {
    cg_scene scene; /* to lay out. A left leaf is the box of its pair; a right one has no edge */
    size_t count;   /* of pairs; the edges that lead to them come first */
    cg_id *source;  /* by edge: the original's edge that it stands for; of a pair, the left one */
    cg_id *right;   /* by pair: the original's edge to its right leaf, or CG_NONE */
} cg_leaf_pairs;

cg_leaf_pairs cg_leaf_pairs_of(const cg_scene *original);
void cg_leaf_pairs_free(cg_leaf_pairs *pairs);

/* Gives the original the positions of its stand-in, which must have been laid out. */
void cg_leaf_pairs_apply(const cg_leaf_pairs *pairs, cg_scene *original);

typedef struct {
    double width;     /* or INFINITY */
    bool heavy_first; /* move light nodes down first, rather than those with little below them */
    bool is_binding;  /* otherwise dot may move a caller down to its callees */
} cg_row_options;

/* Sets each edge's least_rows so that no row is much wider than the width: what does not fit moves
 * down. Returns the sum of the rows that the edges span. */
size_t cg_rows_assign(cg_scene *scene, cg_row_options options);

typedef struct {
    double width;     /* to compress each part into, if its rows allow; or INFINITY */
    unsigned shuffle; /* each number gives dot the edges in another order; 0 keeps theirs */
    unsigned seconds; /* of CPU time */
} cg_dot_options;

/* Lays out each part around an origin of its own. */
bool cg_dot_lay_out(cg_scene *scene, cg_dot_options options, const cg_page *page);

/* The same without Graphviz, for a scene that has only its forest. O(N log N). */
void cg_large_tree_lay_out(cg_scene *scene);

/* Finds a place for each cluster's label, which may enlarge its frame. Returns how many labels
 * still cover an edge. */
size_t cg_clusters_place_labels(cg_scene *scene);

/* Moves the parts next to and below one another, within `width` or that of the widest. Sets the
 * scene's size; its top left corner is then the origin. */
void cg_pack_parts(cg_scene *scene, double width);

typedef struct {
    double total;  /* higher for long, horizontal or crossing edges, and for a tall picture */
    bool is_plain; /* no edge crosses another or takes a long detour */
    size_t edges_across_boxes;
} cg_clutter;

/* Measures how hard a packed scene is to follow. Takes quadratic time in the number of edges. */
cg_clutter cg_clutter_of(const cg_scene *scene);

/* Extends a path, which must have its first point. */
void cg_path_add_line(cg_scene_edge *edge, cg_point to);
void cg_path_shift(cg_scene_edge *edge, cg_point by);

/* The point at `t`, from 0 at the edge's tail to 1. */
cg_point cg_path_point(const cg_scene_edge *edge, double t);

/* Into how many equal steps of `t` to divide the path so that each is only a few points long. */
size_t cg_path_steps(const cg_scene_edge *edge);

static inline double cg_arrow_length(const cg_scene_edge *edge)
{
    return 5.8 + 1.2 * edge->pen;
}

#endif
