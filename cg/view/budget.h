/* cg/view/budget.h: choosing the few nodes of a selection that explain most of its cost. */
#ifndef CG_BUDGET_H
#define CG_BUDGET_H

#include "cg/view/view.h"

/* A new view, without edges, of `count` of the selection's nodes (all, if it has no more): the
 * hottest by self cost first, then the callers that explain them. In a comparison, those that
 * changed most. NULL on failure. */
cg_view *cg_budget_choose(const cg_view *selection, size_t count, cg_error *err);

/* The same choice for every count at once, for a caller that tries several. */
typedef struct {
    cg_id_list order;  /* every node of the selection, the most telling first */
    size_t worthwhile; /* those after this many add next to nothing */
} cg_ranking;

/* `room` is roughly how many nodes will be taken: with more room, smaller costs are worthwhile.
 * Projects a few hundred nodes at most. Release the result with free(ranking->order.items). */
bool cg_budget_rank(const cg_view *selection, size_t room, cg_ranking *ranking, cg_error *err);

/* A new view, without edges, of the ranking's first `count` nodes. */
cg_view *cg_budget_take(const cg_view *selection, const cg_ranking *ranking, size_t count);

#endif
