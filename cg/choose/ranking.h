/* cg/choose/ranking.h: the candidates that deserve a box, the most telling first.
 *
 * A few are required whatever else is drawn. After them comes, one at a time, the one with the
 * largest gain (gain.h). */
#ifndef CG_RANKING_H
#define CG_RANKING_H

#include "cg/choose/gain.h"

typedef struct {
    cg_candidates candidates;
    cg_gains *gains;
    bool *is_required, *is_barred; /* by candidate */
    cg_id_list chosen;             /* candidates */
    size_t room;
    double least_gain; /* needed for the last box; an emptier picture needs less */
} cg_ranking;

/* Takes over the candidates, of which none is chosen yet. `room` is the most boxes there can be. */
cg_ranking *cg_ranking_new(cg_candidates candidates, size_t room, double least_gain);
void cg_ranking_free(cg_ranking *ranking);

/* These take a node of the graph, which need not be a candidate. A barred node is dropped, and
 * never chosen again. */
void cg_ranking_add(cg_ranking *ranking, cg_id node);
void cg_ranking_require(cg_ranking *ranking, cg_id node);
bool cg_ranking_requires(const cg_ranking *ranking, cg_id node);
void cg_ranking_bar(cg_ranking *ranking, cg_id node);

/* The gain of a chosen node, given all the other chosen ones. Infinite if it is not chosen. */
double cg_ranking_loss_without(cg_ranking *ranking, cg_id node);

/* Requires the three candidates with the most self cost. In a comparison, it takes those with the
 * largest change in self cost, if that is large and significant. */
void cg_ranking_require_hottest(cg_ranking *ranking, const cg_comparison *comparison);

/* Chooses the function in which each large tree of stacks starts, such as main or a thread's. */
void cg_ranking_add_entries(cg_ranking *ranking);

/* Chooses each large call from the user's code into a library, since the user can change those. */
void cg_ranking_add_library_calls(cg_ranking *ranking, bool is_required);

/* Brings the number of chosen candidates to `count`: drops the latest ones, or adds more for as
 * long as their gain is large enough. */
void cg_ranking_resize(cg_ranking *ranking, size_t count);

static inline cg_id cg_ranking_node(const cg_ranking *ranking, size_t place)
{
    return ranking->candidates.list.items[ranking->chosen.items[place]].node;
}

#endif
