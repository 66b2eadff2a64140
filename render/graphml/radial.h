/* render/graphml/radial.h: a quick layout for graphs that are too large for Graphviz. */
#ifndef CG_RADIAL_H
#define CG_RADIAL_H

#include "render/picture/picture.h"

/* Places the nodes of a projected view, as discs that do not overlap, on rings around the origin:
 * entries in the middle, each further edge one band out and near its caller, and nodes without
 * edges outermost. Both arrays go by position. Costs matter only if `by_cost`, which puts the main
 * entry at the origin and a node near its heaviest caller. O(nodes log nodes + edges). */
void cg_radial_place(const cg_view *view, const double *radii, bool by_cost, cg_point *centres);

#endif
