/* cg/profile/entries.h: the entries of a call graph, from which every other vertex is reached. */
#ifndef CG_ENTRIES_H
#define CG_ENTRIES_H

#include "cg/profile/links.h"

/* Marks each vertex that nothing else calls, and the members of each cycle that nothing outside it
 * calls. If `prefer` is given, only the member that it sorts first is marked in each cycle; ties go
 * to the lowest vertex. O(vertices + links). The caller frees the array. */
bool *cg_entries_find(const cg_links *callees, cg_id_order *prefer, const void *context);

#endif
