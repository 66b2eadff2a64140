/* cg/view/budget.h: choosing the few nodes of a selection that divide its cost best; in a
 * comparison, its change. */
#ifndef CG_BUDGET_H
#define CG_BUDGET_H

#include "cg/view/view.h"

typedef struct cg_budget cg_budget;

/* `room` is the most nodes that will be taken: with more room, smaller costs are worthwhile. The
 * selection is borrowed. */
cg_budget *cg_budget_new(const cg_view *selection, size_t room);
void cg_budget_free(cg_budget *budget);

/* A new view, without edges, of at most `count` nodes: fewer if the others add next to nothing.
 * The three hottest come first. A dispatcher is left out, or if it is needed, bypassed. To try
 * several counts, start with the largest. */
cg_view *cg_budget_take(cg_budget *budget, size_t count);

/* The same once, but with exactly `count` nodes (all, if there are no more) and none bypassed. */
cg_view *cg_budget_choose(const cg_view *selection, size_t count);

#endif
