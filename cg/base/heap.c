#include "cg/base/heap.h"

void cg_heap_push(cg_heap *heap, cg_id id, uint64_t priority)
{
    cg_heap_entry added = {priority, id};
    size_t at = heap->count;
    CG_PUSH(*heap, added);
    for (; at && heap->items[(at - 1) / 2].priority < priority; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = added;
}

cg_id cg_heap_pop(cg_heap *heap)
{
    cg_heap_entry *items = heap->items, top = items[0], last = items[--heap->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        if (child + 1 < heap->count && items[child + 1].priority > items[child].priority)
            child++;
        if (items[child].priority <= last.priority)
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return top.id;
}
