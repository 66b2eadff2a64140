/* render/graphml/layout.h: where Gephi is to draw each node, and how large. */
#ifndef CG_GRAPHML_LAYOUT_H
#define CG_GRAPHML_LAYOUT_H

#include "render/writer.h"

typedef struct {
    double x, y; /* y grows upwards */
    double radius;
} cg_disc;

/* One disc for each position of a projected view; no two overlap. Never fails: without Graphviz the
 * layout is radial. The caller frees the array. */
cg_disc *cg_graphml_layout(const cg_writing *writing);

#endif
