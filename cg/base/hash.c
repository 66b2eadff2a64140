#include "cg/base/hash.h"

#ifndef __clang_analyzer__ /* which would report on the library's own code */
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint64_t cg_hash_bytes(cg_span bytes)
{
    return XXH3_64bits(bytes.data, bytes.length);
}

static size_t most_entries(size_t slots)
{
    return slots / 8 * 5;
}

void cg_index_grow(cg_index *index)
{
    size_t old_size = index->slots ? index->mask + 1 : 0;
    size_t size = old_size ? old_size * 2 : 16;
    if (size - 1 > UINT32_MAX)
        cg_memory_exhausted();
    cg_index_slot *slots = CG_NEW(cg_index_slot, size);
    /* Move the used slots to the front without branching, because the processor cannot predict
     * which slots are used. */
    cg_index_slot *used = index->slots;
    size_t count = 0;
    for (size_t i = 0; i < old_size; i++) {
        used[count] = used[i];
        count += used[i].id_plus_one != 0;
    }
    for (size_t i = 0; i < count; i++) {
        size_t at = used[i].hash & (size - 1);
        while (slots[at].id_plus_one)
            at = (at + 1) & (size - 1);
        slots[at] = used[i];
    }
    free(index->slots);
    *index = (cg_index){slots, size - 1, most_entries(size) - most_entries(old_size)};
}

static inline cg_id look_up(cg_numbering *numbering, uint64_t key, cg_probe *probe)
{
    *probe = cg_index_probe(&numbering->index, cg_hash_mix(key, 0));
    cg_id id = cg_probe_next(probe);
    while (id != CG_NONE && numbering->keys.items[id] != key)
        id = cg_probe_next(probe);
    return id;
}

cg_id cg_numbering_find(cg_numbering *numbering, uint64_t key)
{
    cg_probe probe;
    return look_up(numbering, key, &probe);
}

cg_id cg_numbering_add(cg_numbering *numbering, uint64_t key)
{
    cg_probe probe;
    cg_id id = look_up(numbering, key, &probe);
    if (id == CG_NONE) {
        id = (cg_id)numbering->keys.count;
        CG_PUSH(numbering->keys, key);
        cg_probe_insert(&probe, id);
    }
    return id;
}

void cg_numbering_free(cg_numbering *numbering)
{
    free(numbering->keys.items);
    free(numbering->index.slots);
    *numbering = (cg_numbering){0};
}
