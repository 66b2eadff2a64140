#include "formats/input/id_table.h"

cg_id_table cg_id_table_new(size_t count)
{
    size_t direct_count = count + count / 4 + 2;
    return (cg_id_table){.direct = cg_ids_new(direct_count), .direct_count = direct_count};
}

void cg_id_table_free(cg_id_table *table)
{
    free(table->direct);
    cg_numbering_free(&table->others);
    free(table->other_places.items);
}

bool cg_id_table_put(cg_id_table *table, uint64_t id, cg_id place)
{
    if (cg_id_table_get(table, id) != CG_NONE)
        return false;
    if (id < table->direct_count) {
        table->direct[id] = place;
    } else {
        cg_numbering_add(&table->others, id);
        CG_PUSH(table->other_places, place);
    }
    return true;
}
