/* cg/profile/entries.h: the entries of a call graph, from which every other vertex is reached. */
#ifndef CG_ENTRIES_H
#define CG_ENTRIES_H

#include "cg/profile/links.h"

/* Marks each vertex that nothing else calls, and the members of each cycle that nothing outside it
 * calls. If `prefer` is given, only the member that it sorts first is marked in each cycle; ties go
 * to the lowest vertex. O(vertices + links). The caller frees the array. */
bool *cg_entries_find(const cg_links *callees, cg_id_order *prefer, const void *context);

/* Lists the vertices that no vertex of a higher rank leads to, the highest first; ties go to the
 * lowest vertex. Ranked by stack cost, this finds a costly function even if a cheap one calls it,
 * as where a thread starts. O(vertices log vertices + links). The caller frees the items. */
cg_id_list cg_entries_find_ranked(const cg_links *callees, cg_id_order *highest_first,
                                  const void *context);

#endif
