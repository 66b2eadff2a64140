/* cg/choose/eligible.h: the nodes of a selection that a picture may choose from. Both results are
 * by node of the graph, and the caller frees them. */
#ifndef CG_ELIGIBLE_H
#define CG_ELIGIBLE_H

#include "cg/view/view.h"

/* The selected nodes, except those that would not help to answer the question that this kind of
 * profile is recorded for. */
bool *cg_nodes_worth_a_box(const cg_view *selection);

/* In a comparison: the causes, and the nodes whose change is significant and large enough to draw.
 */
bool *cg_nodes_that_changed(const cg_view *selection);

#endif
