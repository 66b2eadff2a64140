/* render/graphml/layout.h: where Gephi is to draw each node, and how large. */
#ifndef CG_GRAPHML_LAYOUT_H
#define CG_GRAPHML_LAYOUT_H

#include "render/picture/picture.h"

/* Fills both arrays, by position in a projected view, so that no two discs overlap; y grows
 * downwards. Never fails: without Graphviz the layout is radial. */
void cg_graphml_layout(const cg_writing *writing, double *radii, cg_point *centres);

/* radial.c: a quick layout for graphs that are too large for Graphviz, on rings around the origin:
 * entries in the middle, each further edge one band out and near its caller, and nodes without
 * edges outermost. Costs matter only if `by_cost`, which puts the main entry at the origin and a
 * node near its heaviest caller. O(nodes log nodes + edges). */
void cg_radial_place(const cg_view *view, const double *radii, bool by_cost, cg_point *centres);

#endif
