/* formats/input/id_table.h: maps the ids that a file gives its records to indexes in an array. */
#ifndef CG_ID_TABLE_H
#define CG_ID_TABLE_H

#include "cg/base/hash.h"

/* Most files number their records from 1, and those ids index an array. Others are hashed. */
typedef struct {
    cg_id *direct;
    size_t direct_count;
    cg_numbering others;
    cg_id_list other_places;
} cg_id_table;

/* `count` decides the allocation, so pass the number of records read, never a number that the file
 * merely claims. A table of all zeros may also be freed. */
cg_id_table cg_id_table_new(size_t count);
void cg_id_table_free(cg_id_table *table);

/* False if the id is taken. */
bool cg_id_table_put(cg_id_table *table, uint64_t id, cg_id place);

/* CG_NONE for an id that no record has. */
static inline cg_id cg_id_table_get(cg_id_table *table, uint64_t id)
{
    if (id < table->direct_count)
        return table->direct[id];
    cg_id other = cg_numbering_find(&table->others, id);
    return other < table->other_places.count ? table->other_places.items[other] : CG_NONE;
}

#endif
