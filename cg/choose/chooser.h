/* cg/choose/chooser.h: choosing the few nodes of a selection that explain its cost best, or in a
 * comparison its change. */
#ifndef CG_CHOOSER_H
#define CG_CHOOSER_H

#include "cg/choose/diagram.h"

typedef struct cg_chooser cg_chooser;

/* `room` is the largest number of boxes that will be asked for. The larger it is, the smaller the
 * costs that get a box. The selection is borrowed. */
cg_chooser *cg_chooser_new(const cg_view *selection, size_t room);
void cg_chooser_free(cg_chooser *chooser);

/* A diagram of at most `count` boxes, and fewer if the others would add next to nothing. A function
 * that would join callers to callees that they never reach is left out, or split by caller if it is
 * too costly for that. To try several counts, start with the largest. NULL on failure. */
cg_diagram *cg_chooser_take(cg_chooser *chooser, size_t count, bool by_cost, cg_error *err);

/* Rules out the least useful function on the longest chain of the latest diagram, so that the next
 * one is less deep. With only direct edges it breaks the chain instead. Returns false if it cannot.
 */
bool cg_chooser_shorten(cg_chooser *chooser, const cg_diagram *diagram);

/* A view, without edges, of exactly `count` nodes, or of all if there are no more. */
cg_view *cg_choose_nodes(const cg_view *selection, size_t count);

#endif
