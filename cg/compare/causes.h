/* cg/compare/causes.h: which of the nodes that grew is the cause. A growth shows in the function
 * where it arose and in all its callers; what marks the cause is that nothing below it accounts for
 * the growth. */
#ifndef CG_CAUSES_H
#define CG_CAUSES_H

#include "cg/compare/compare.h"

/* By node: whether it is selected and may take the blame. Library code that the user's own selected
 * code calls may not, since the user can only change the caller. The caller frees the array. */
bool *cg_causes_find_suspects(const cg_graph *graph, const bool *selected);

/* Sorts `nodes` by the growth that no suspect below them explains. The edges join the suspects. */
void cg_causes_rank(const cg_graph *graph, const bool *suspects, const cg_edge *edges,
                    size_t edge_count, cg_id_list *nodes);

#endif
