/* cg/names/namesakes.h: finding items that have the same name, in order to tell them apart.
 *
 * Node ids (cg/graph/ids.h) and short names (cg/graph/short_names.h) both work in rounds. Each
 * round appends one more detail, such as the file, to the names that are still ambiguous. */
#ifndef CG_NAMESAKES_H
#define CG_NAMESAKES_H

#include "cg/base/memory.h"

typedef struct {
    const char **names; /* by item; borrowed. NULL for an item that takes no part */
    size_t count;
    cg_id_order *break_tie; /* orders items that have the same name */
    void *context;          /* for `break_tie` and for the qualifier */
} cg_namesakes;

/* Appends a detail to the names of some items that all have one name. */
typedef void cg_namesakes_qualifier(void *context, const cg_id *items, size_t count);

/* Removes from the list each item whose name no other item has, in or outside the list. Names are
 * compared by hash, so that nothing needs sorting; an item may stay because two hashes collide. */
void cg_namesakes_keep_ambiguous(const cg_namesakes *all, cg_id_list *items);

/* Sorts the list, and passes each group of items with one name to `qualify`. Groups of fewer than
 * `smallest_group` items are removed from the list instead. */
void cg_namesakes_qualify(const cg_namesakes *all, cg_id_list *items, size_t smallest_group,
                          cg_namesakes_qualifier *qualify);

#endif
