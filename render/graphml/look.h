/* render/graphml/look.h: colours and thicknesses for Gephi, which draws a node as a bare disc. The
 * pictures' pale fills need their outline and would vanish there. */
#ifndef CG_GRAPHML_LOOK_H
#define CG_GRAPHML_LOOK_H

#include "render/text/colour.h"

/* The contrast with the theme's page is at least 1.5:1 for a node, and 3:1 for an edge. */
cg_rgb cg_graphml_node_colour(const cg_graph *graph, cg_id node, const cg_style *style);
cg_rgb cg_graphml_edge_colour(double percent, const cg_style *style);

/* How much an edge matters, from 0 to 100. */
double cg_graphml_edge_percent(const cg_graph *graph, const cg_edge *edge);

#endif
