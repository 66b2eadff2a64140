/* formats/dump/series.h: recognizes the heap dumps that one process wrote one after another.
 *
 * Each covers the whole run until then, so their sum would count the same memory many times, and
 * they are not independent runs for a comparison either. Only their names tell, because processes
 * that were forked from one parent have the same addresses. */
#ifndef CG_DUMP_SERIES_H
#define CG_DUMP_SERIES_H

#include "cg/base/error.h"

/* Returns, for each path, whether a later dump of the same process is among the paths. If any is,
 * adds a note. The caller frees the array. */
bool *cg_find_superseded_dumps(const char *const *paths, size_t count, cg_notes *notes);

/* Whether the two paths name dumps of one process. */
bool cg_are_dumps_of_one_process(const char *first, const char *second);

#endif
