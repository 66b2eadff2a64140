/* cg/view/thin.h: choosing the edges of a view that a picture should draw. */
#ifndef CG_THIN_H
#define CG_THIN_H

#include "cg/view/view.h"

/* Edges are indexes into the view's; nodes are positions in it. Self-loops and muted edges are in
 * no list. */
typedef struct {
    /* First a forest, which gives each node its heaviest caller that is not below it; then every
     * other edge, heaviest first. */
    cg_id_list edges;
    size_t forest_count;
    cg_id_list nodes; /* in the order that the heaviest paths from the entries reach them */
} cg_edge_order;

/* The view must be projected. Unless `by_cost`, only structure and ids count. O(E log E). */
cg_edge_order cg_edge_order_of(const cg_view *view, bool by_cost);
void cg_edge_order_free(cg_edge_order *order);

/* Keeps the forest, and those other edges that tell most: about five edges for four nodes. For
 * views of up to a few thousand nodes; a larger one keeps the forest alone. */
void cg_edge_order_thin(cg_edge_order *order, const cg_view *view, bool by_cost);

/* The part of the total that passes along an edge, from 0 to 1; negative if nothing says. */
double cg_edge_share(const cg_graph *graph, const cg_edge *edge);

/* The compiler says that this call can happen, but the run shows no cost on its path. */
bool cg_edge_is_unseen(const cg_graph *graph, const cg_edge *edge);

#endif
