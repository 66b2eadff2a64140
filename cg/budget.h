/* cg/budget.h: choosing the few nodes of a selection that explain most of its cost. */
#ifndef CG_BUDGET_H
#define CG_BUDGET_H

#include "cg/view.h"

/* A new view, without edges, of `count` of the selection's nodes (all, if it has no more): the
 * hottest by self cost first, then the callers that explain them. In a comparison, those that
 * changed most. NULL on failure. */
cg_view *cg_budget_choose(const cg_view *selection, size_t count, cg_error *err);

#endif
