#include "cg/names/namesakes.h"

#include "cg/base/hash.h"
#include "cg/base/text.h"

void cg_namesakes_keep_ambiguous(const cg_namesakes *all, cg_id_list *items)
{
    cg_numbering hashes = {0};
    cg_id *hash_of = CG_NEW(cg_id, all->count), *uses = CG_NEW(cg_id, all->count);
    for (cg_id item = 0; item < all->count; item++) {
        if (!all->names[item])
            continue;
        hash_of[item] = cg_numbering_add(&hashes, cg_hash_bytes(cg_span_of(all->names[item])));
        uses[hash_of[item]]++;
    }
    size_t kept = 0;
    for (size_t i = 0; i < items->count; i++) {
        if (uses[hash_of[items->items[i]]] > 1)
            items->items[kept++] = items->items[i];
    }
    items->count = kept;
    cg_numbering_free(&hashes);
    free(hash_of);
    free(uses);
}

static int compare_items(const void *context, cg_id a, cg_id b)
{
    const cg_namesakes *all = context;
    int order = cg_text_compare(all->names[a], all->names[b]);
    return order ? order : all->break_tie(all->context, a, b);
}

static size_t group_size(const cg_namesakes *all, const cg_id *sorted, size_t count)
{
    size_t size = 1;
    while (size < count && cg_text_compare(all->names[sorted[size]], all->names[sorted[0]]) == 0)
        size++;
    return size;
}

void cg_namesakes_qualify(const cg_namesakes *all, cg_id_list *items, size_t smallest_group,
                          cg_namesakes_qualifier *qualify)
{
    cg_ids_sort(items->items, items->count, compare_items, all);
    size_t kept = 0;
    for (size_t start = 0, size; start < items->count; start += size) {
        const cg_id *group = items->items + start;
        size = group_size(all, group, items->count - start);
        if (size < smallest_group)
            continue;
        qualify(all->context, group, size);
        memmove(items->items + kept, group, size * sizeof *group);
        kept += size;
    }
    items->count = kept;
}
