/* cg/view/neighbours.h: a view's edges as adjacency lists. */
#ifndef CG_NEIGHBOURS_H
#define CG_NEIGHBOURS_H

#include "cg/profile/links.h"
#include "cg/view/view.h"

/* The view must be projected. The vertices are the graph's nodes, and a link's `arc` is its edge's
 * place in the view. O(nodes + edges). */
cg_links cg_view_neighbours(const cg_view *view, cg_direction direction);

#endif
