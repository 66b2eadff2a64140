/* cg/choose/tallies.h: choosing boxes where a log counts events by method, and only sorts its
 * methods into classes. There are no calls to follow, so the picture lists the worst of each. */
#ifndef CG_TALLIES_H
#define CG_TALLIES_H

#include "cg/view/view.h"

bool cg_graph_is_tally(const cg_graph *graph);

/* At most `count` of the `eligible` nodes, the most telling first: the methods with the highest
 * counts, and then the classes with the highest, each with its own worst methods. Release the list
 * with free(list.items). */
cg_id_list cg_tallies_rank(const cg_graph *graph, const bool *eligible, size_t count);

#endif
