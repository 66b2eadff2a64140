/* cg/base/heap.h: a priority queue of ids. */
#ifndef CG_HEAP_H
#define CG_HEAP_H

#include "cg/base/memory.h"

typedef struct {
    uint64_t priority;
    cg_id id;
} cg_heap_entry;

/* Start from all zeros; release with free(heap.items). items[0] has the highest priority. */
typedef CG_ARRAY(cg_heap_entry) cg_heap;

/* Both are O(log n). A heap that is popped must not be empty. */
void cg_heap_push(cg_heap *heap, cg_id id, uint64_t priority);
cg_id cg_heap_pop(cg_heap *heap);

#endif
