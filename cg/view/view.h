/* cg/view/view.h: the part of a graph that is written: some nodes, and the edges between them. */
#ifndef CG_VIEW_H
#define CG_VIEW_H

#include "cg/compare/compare.h"

typedef struct {
    const cg_graph *graph; /* borrowed */
    bool *kept;            /* by node of the graph */
    cg_id_list nodes;      /* the kept ones, sorted bytewise by their id text */
    cg_id *position;       /* by node of the graph: its place in `nodes`, or CG_NONE */
    bool projected;
    CG_ARRAY(cg_edge) edges; /* once projected; sorted by the position of tail, then of head */
    /* How much of the user's selection was left out to stay within a size limit; 0 at first. */
    size_t omitted_nodes, omitted_edges;
} cg_view;

/* A view without edges. `kept` is copied; NULL keeps every node. */
cg_view *cg_view_new(const cg_graph *graph, const bool *kept);
void cg_view_free(cg_view *view);

/* Finds the edges, if that has not been done yet. It takes one walk of a tree, or for arcs one
 * search of the dropped copies for every 64 nodes. Fails if there are more than
 * CG_MAX_VIEW_EDGES. */
bool cg_view_project(cg_view *view, cg_error *err);

static inline const cg_node *cg_view_node(const cg_view *view, size_t position)
{
    return &view->graph->nodes.items[view->nodes.items[position]];
}

/* The self cost of the kept nodes. */
cg_cost cg_view_self_cost(const cg_view *view);

/* "call", "inline" or "contains". */
const char *cg_edge_kind_name(cg_edge_kind kind);

#endif
