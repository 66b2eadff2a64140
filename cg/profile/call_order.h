/* cg/profile/call_order.h: the vertices of a call graph in order, callers before their callees.
 *
 * On a cycle that is impossible, and some links must lead back to an earlier vertex. The order
 * enters each cycle where the cost does, so that those links are the recursive calls. */
#ifndef CG_CALL_ORDER_H
#define CG_CALL_ORDER_H

#include "cg/profile/links.h"

typedef struct {
    const cg_links *callees;
    const double *weights; /* by a link's `arc`: the cost along it, above 0 */
    /* By vertex: its cost including its callees, or 0 if that is unknown. Any part that its
     * incoming links do not account for is assumed to start there, as it does in main. */
    const double *costs;
    const cg_id *precedence; /* all the vertices; of two that are equally good, the earlier wins */
} cg_weighted_graph;

/* Returns all the vertices. O(links * log vertices). The caller frees the array. */
cg_id *cg_call_order(const cg_weighted_graph *graph);

/* By vertex: its place in an order of `count` vertices. The caller frees the array. */
cg_id *cg_places_in_order(const cg_id *order, size_t count);

#endif
