/* cg/choose/tallies.h: choosing boxes for a log that counts events by method and groups the methods
 * by class. It has no calls to follow, so the picture lists the methods and classes with the
 * highest counts. */
#ifndef CG_TALLIES_H
#define CG_TALLIES_H

#include "cg/view/view.h"

bool cg_graph_is_tally(const cg_graph *graph);

/* At most `count` of the `eligible` nodes, the most telling first: the methods with the highest
 * counts, and then the classes with the highest, each with its own worst methods. Release the list
 * with free(list.items). */
cg_id_list cg_tallies_rank(const cg_graph *graph, const bool *eligible, size_t count);

#endif
