/* cg/view/project.h: finding a view's edges; the parts that cg/view/view.c and each family's method
 * share. */
#ifndef CG_PROJECT_H
#define CG_PROJECT_H

#include "cg/view/view.h"

/* What is known of an edge for one metric, while it is being added up. */
typedef struct {
    cg_cost weight, strength, calls;
    cg_id open_end; /* for a tree; see cg/profile/tree.h */
    uint8_t weight_marks, calls_marks;
    uint8_t sides; /* of its arcs */
    bool has_weight;
} cg_edge_sums;

typedef struct {
    cg_view *view;
    const cg_metric *metric;
    cg_numbering pairs;          /* an edge's id is its place in view->edges */
    CG_ARRAY(cg_edge_sums) sums; /* beside view->edges */
    cg_id *last_into;            /* by node: the edge last joined to it, which the next mostly is */
    bool too_many;               /* CG_MAX_VIEW_EDGES was passed: the method may stop */
} cg_projection;

/* Notes a direct or elided way between two kept nodes, and returns the edge's sums, which last
 * until the next call. NULL if the edge is not wanted. */
cg_edge_sums *cg_projection_join(cg_projection *projection, cg_id from, cg_id to, cg_edge_kind kind,
                                 bool direct);

void cg_project_tree(cg_projection *projection);
void cg_project_arcs(cg_projection *projection);

#endif
