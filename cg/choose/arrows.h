/* cg/choose/arrows.h: the arrows between a diagram's boxes.
 *
 * Each box gets an arrow from its heaviest caller. Further arrows follow, heaviest first, until the
 * arrows into and out of every box account for its cost. */
#ifndef CG_ARROWS_H
#define CG_ARROWS_H

#include "cg/choose/diagram.h"

typedef struct {
    const cg_view *view;              /* of the boxes' nodes, projected */
    const cg_stacks *stacks;          /* of the boxes; empty unless costs count */
    const cg_node_totals *totals;     /* of those stacks, by box */
    const cg_stack_links *misleading; /* see cg_diagram_plan */
} cg_arrow_sources;

/* Sets the arrows and loops of a diagram that has its boxes and their costs. */
void cg_arrows_choose(cg_diagram *diagram, const cg_arrow_sources *sources,
                      cg_diagram_options options);

/* The boxes by falling stack cost. The caller frees the array. */
cg_id *cg_diagram_costliest_first(const cg_diagram *diagram);

#endif
