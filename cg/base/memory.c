#include "cg/base/memory.h"

#include <string.h>

static void (*on_exhaustion)(void);

void cg_memory_on_exhaustion(void (*handler)(void))
{
    on_exhaustion = handler;
}

void cg_memory_exhausted(void)
{
    if (on_exhaustion)
        on_exhaustion();
    abort();
}

void *cg_allocate(size_t count, size_t size)
{
    void *items = calloc(count ? count : 1, size);
    if (!items)
        cg_memory_exhausted();
    return items;
}

void *cg_resize(void *items, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        cg_memory_exhausted();
    items = realloc(items, bytes ? bytes : 1);
    if (!items)
        cg_memory_exhausted();
    return items;
}

void *cg_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    *capacity = CG_MAX(CG_MAX(needed, 8), *capacity * 2);
    return cg_resize(items, *capacity, size);
}

cg_id *cg_ids_new(size_t count)
{
    cg_id *ids = cg_resize(NULL, count, sizeof *ids);
    return memset(ids, 0xff, count * sizeof *ids);
}

void cg_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}

/* qsort_r would do, but C11 lacks it and its arguments differ between C libraries. */
void cg_ids_sort(cg_id *ids, size_t count, cg_id_order *order, const void *context)
{
    size_t sorted_count = 1;
    while (sorted_count < count && order(context, ids[sorted_count - 1], ids[sorted_count]) <= 0)
        sorted_count++;
    if (sorted_count >= count)
        return;
    cg_id *spare = CG_NEW(cg_id, count), *from = ids, *to = spare;
    for (size_t run = 1; run < count; run *= 2) {
        for (size_t start = 0; start < count; start += 2 * run) {
            size_t middle = CG_MIN(start + run, count), end = CG_MIN(middle + run, count);
            size_t left = start, right = middle;
            for (size_t out = start; out < end; out++) {
                bool take_left =
                    right == end || (left < middle && order(context, from[left], from[right]) <= 0);
                to[out] = take_left ? from[left++] : from[right++];
            }
        }
        cg_id *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != ids)
        memcpy(ids, from, count * sizeof *ids);
    free(spare);
}

cg_id *cg_ids_in_order(size_t count, cg_id_order *order, const void *context)
{
    cg_id *ids = CG_NEW(cg_id, count);
    for (cg_id id = 0; id < count; id++)
        ids[id] = id;
    cg_ids_sort(ids, count, order, context);
    return ids;
}

void cg_free_all(void *const *allocations, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(allocations[i]);
}
