#include "cg/profile/spill.h"

typedef struct {
    void *pointer; /* the address of the field that points to it, whatever its type */
    size_t bytes;
} array;

typedef CG_ARRAY(array) arrays;

#define ADD_ARRAY(list, field, count) CG_PUSH(*(list), (array){&(field), (count) * sizeof *(field)})

static void add_column(arrays *list, cg_column *column)
{
    ADD_ARRAY(list, column->values, column->value_count);
    ADD_ARRAY(list, column->marks, column->mark_count);
}

static arrays large_arrays_of(cg_profile *profile)
{
    arrays list = {0};
    ADD_ARRAY(&list, profile->copies.items, profile->copies.count);
    ADD_ARRAY(&list, profile->arcs.items, profile->arcs.count);
    ADD_ARRAY(&list, profile->sites.items, profile->sites.count);
    add_column(&list, &profile->copy_calls);
    add_column(&list, &profile->arc_calls);
    add_column(&list, &profile->site_calls);
    for (size_t i = 0; i < profile->metrics.count; i++) {
        cg_metric *metric = &profile->metrics.items[i];
        for (size_t which = 0; which < CG_METRIC_COLUMNS; which++)
            add_column(&list, cg_metric_column(metric, which));
        ADD_ARRAY(&list, metric->times.costs.items, metric->times.costs.count);
    }
    for (size_t i = 0; i < profile->attributes.count; i++) {
        cg_id_list *values = &profile->attributes.items[i].of_copy;
        ADD_ARRAY(&list, values->items, values->count);
    }
    return list;
}

static void *items_of(array one)
{
    void *items;
    memcpy(&items, one.pointer, sizeof items);
    return items;
}

static void replace_items(array one, void *items)
{
    free(items_of(one));
    memcpy(one.pointer, &items, sizeof items);
}

size_t cg_spill_bytes(cg_profile *profile)
{
    arrays list = large_arrays_of(profile);
    size_t bytes = 0;
    for (size_t i = 0; i < list.count; i++)
        bytes += list.items[i].bytes;
    free(list.items);
    return bytes;
}

void cg_spill_store(cg_spill *spill, cg_profile *profile, const cg_host *host)
{
    arrays list = large_arrays_of(profile);
    CG_RESERVE(spill->offsets, list.count);
    spill->is_stored = true;
    for (size_t i = 0; spill->is_stored && i < list.count; i++)
        spill->is_stored = host->store((cg_span){items_of(list.items[i]), list.items[i].bytes},
                                       &spill->offsets.items[i]);
    free(list.items);
    cg_index *indexes[] = {&profile->master_index, &profile->copy_index, &profile->arc_index,
                           &profile->site_index, &profile->texts.index};
    for (size_t i = 0; i < CG_COUNT(indexes); i++) {
        free(indexes[i]->slots);
        *indexes[i] = (cg_index){0};
    }
    cg_spill_unload(spill, profile);
}

void cg_spill_load(const cg_spill *spill, cg_profile *profile, const cg_host *host)
{
    arrays list = spill->is_stored ? large_arrays_of(profile) : (arrays){0};
    for (size_t i = 0; i < list.count; i++) {
        if (!list.items[i].bytes)
            continue;
        replace_items(list.items[i], cg_resize(NULL, list.items[i].bytes, 1));
        if (!host->fetch(spill->offsets.items[i], items_of(list.items[i]), list.items[i].bytes))
            cg_memory_exhausted();
    }
    free(list.items);
}

void cg_spill_unload(const cg_spill *spill, cg_profile *profile)
{
    arrays list = spill->is_stored ? large_arrays_of(profile) : (arrays){0};
    for (size_t i = 0; i < list.count; i++)
        replace_items(list.items[i], NULL);
    free(list.items);
}

void cg_spill_free(cg_spill *spill)
{
    free(spill->offsets.items);
    *spill = (cg_spill){0};
}
