/* render/picture/scene.h: boxes and the lines between them, with no meaning attached.
 *
 * words/ gives a scene its sizes, geometry/ its positions, and svg/ draws it. This is all that
 * geometry/ sees. Lengths are in points; y grows downwards. */
#ifndef CG_PICTURE_SCENE_H
#define CG_PICTURE_SCENE_H

#include <math.h>

#include "cg/base/memory.h"

#define CG_LOOP_RADIUS_PT 6.0

typedef struct {
    double x, y;
} cg_point;

typedef struct {
    double left, top, right, bottom;
} cg_box;

typedef struct {
    double width, height;
    cg_id cluster; /* or CG_NONE */
    bool has_loop; /* needed only for placing marks */
    /* The rest is found by geometry/. */
    cg_point centre;
    cg_point loop_corner; /* each of x and y is -1 or 1 */
    cg_id part;           /* nodes that edges or a cluster join share one; the weightiest is 0 */
    bool is_leaf_pair;    /* see cg_leaf_pairs */
} cg_scene_node;

typedef struct {
    cg_id tail, head;
    bool upward;         /* it closes a cycle, so its head lies above its tail */
    double pen;          /* its line's width */
    double importance;   /* from 0 to 1: how much it matters that it be short and straight */
    bool is_faint;       /* it matters less than any that is not */
    uint64_t look;       /* only edges with the same one may share a line */
    cg_point label_size; /* 0 for no label */
    /* The rest is found by geometry/. */
    bool is_branch;          /* it shares most of its path with others from its tail */
    unsigned least_rows;     /* that it must span */
    CG_ARRAY(cg_point) path; /* cubic curves from the tail: a point, then three for each */
    cg_point tip;            /* of the arrowhead, which starts where the path ends */
    bool has_label;          /* there was room for it */
    bool label_covers;       /* but only on the line itself */
    cg_box label_box;
} cg_scene_edge;

/* A labelled frame around some of the nodes. */
typedef struct {
    cg_point label_size;
    /* The rest is found by geometry/. */
    cg_box frame, label_box;
    bool label_covers; /* there was no place for the label that is free of edges */
    bool is_widened;   /* to twice its label, so that the label fits beside an edge */
    cg_id part;
} cg_scene_cluster;

typedef struct {
    bool runs_right; /* callees lie to the right of their callers, so each row is a column */
    cg_scene_cluster *clusters;
    size_t cluster_count;
    cg_scene_node *nodes;
    cg_id *node_order; /* weightiest first; belongs to whoever made the scene */
    size_t node_count;
    cg_scene_edge *edges; /* a spanning forest, then the others, weightiest first; no self-edges */
    size_t forest_count, offered_count;
    /* The rest is found by geometry/. */
    size_t edge_count; /* so many of those offered are drawn */
    size_t part_count;
    double edge_gap; /* between edges that pass through a row */
    double width, height;
} cg_scene;

static inline void cg_scene_free(cg_scene *scene)
{
    for (size_t i = 0; i < scene->offered_count; i++)
        free(scene->edges[i].path.items);
    free(scene->edges);
    free(scene->nodes);
    free(scene->clusters);
}

static inline cg_box cg_box_at(cg_point point)
{
    return (cg_box){point.x, point.y, point.x, point.y};
}

static inline cg_box cg_box_grown(cg_box box, double by)
{
    return (cg_box){box.left - by, box.top - by, box.right + by, box.bottom + by};
}

static inline cg_box cg_box_shifted(cg_box box, cg_point by)
{
    return (cg_box){box.left + by.x, box.top + by.y, box.right + by.x, box.bottom + by.y};
}

static inline cg_box cg_box_union(cg_box a, cg_box b)
{
    return (cg_box){fmin(a.left, b.left), fmin(a.top, b.top), fmax(a.right, b.right),
                    fmax(a.bottom, b.bottom)};
}

static inline bool cg_boxes_overlap(cg_box a, cg_box b)
{
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static inline cg_box cg_scene_box(const cg_scene_node *node)
{
    return (cg_box){node->centre.x - node->width / 2, node->centre.y - node->height / 2,
                    node->centre.x + node->width / 2, node->centre.y + node->height / 2};
}

#endif
