/* cg/base/hash.h: hashing, an index over a flat array, and a map from integers to ids. */
#ifndef CG_HASH_H
#define CG_HASH_H

#include "cg/base/memory.h"
#include "cg/base/span.h"

/* Both give the same result on every machine and in every release, because node ids contain these
 * hashes. */
uint64_t cg_hash_bytes(cg_span bytes);

static inline uint64_t cg_hash_mix(uint64_t seed, uint64_t value)
{
    uint64_t mixed = (seed * UINT64_C(0x9e3779b97f4a7c15)) ^ value;
    mixed = (mixed ^ (mixed >> 32)) * UINT64_C(0xd6e8feb86659fd93);
    return mixed ^ (mixed >> 32);
}

/* Finds items by hash; the items, and so the test for equality, stay with the caller:
 *
 *     cg_probe probe = cg_index_probe(&index, hash);
 *     for (cg_id id; (id = cg_probe_next(&probe)) != CG_NONE;)
 *         if (same(items[id], key))
 *             return id;
 *     cg_probe_insert(&probe, new_id);
 *
 * Start from all zeros; release with free(index.slots). */
typedef struct {
    uint32_t hash, id_plus_one;
} cg_index_slot;

typedef struct {
    cg_index_slot *slots;
    size_t mask, room; /* room: insertions left before it must grow */
} cg_index;

typedef struct {
    cg_index *index;
    size_t at;
    uint32_t hash;
} cg_probe;

void cg_index_grow(cg_index *index);

static inline cg_probe cg_index_probe(cg_index *index, uint64_t hash)
{
    if (!index->room || !index->slots)
        cg_index_grow(index);
    return (cg_probe){index, (uint32_t)hash & index->mask, (uint32_t)hash};
}

static inline cg_id cg_probe_next(cg_probe *probe)
{
    for (;;) {
        cg_index_slot slot = probe->index->slots[probe->at];
        if (!slot.id_plus_one)
            return CG_NONE;
        probe->at = (probe->at + 1) & probe->index->mask;
        if (slot.hash == probe->hash)
            return slot.id_plus_one - 1;
    }
}

/* The first item that a search for this hash would compare, which is usually the right one; or
 * CG_NONE. */
static inline cg_id cg_index_guess(const cg_index *index, uint64_t hash)
{
    return index->slots ? index->slots[(uint32_t)hash & index->mask].id_plus_one - 1 : CG_NONE;
}

/* Call this only after cg_probe_next has returned CG_NONE, with no other use of the index in
 * between. */
static inline void cg_probe_insert(cg_probe *probe, cg_id id)
{
    probe->index->slots[probe->at] = (cg_index_slot){probe->hash, id + 1};
    probe->index->room--;
}

/* Numbers distinct 64-bit keys from 0, in the order in which they are first added. Start from all
 * zeros. */
typedef struct {
    CG_ARRAY(uint64_t) keys; /* by id */
    cg_index index;
} cg_numbering;

/* Returns the key's id, giving a new key the next free one. */
cg_id cg_numbering_add(cg_numbering *numbering, uint64_t key);
/* CG_NONE for a key that was never added. */
cg_id cg_numbering_find(cg_numbering *numbering, uint64_t key);
void cg_numbering_free(cg_numbering *numbering);

static inline uint64_t cg_pair(cg_id high, cg_id low)
{
    return (uint64_t)high << 32 | low;
}

static inline cg_id cg_pair_high(uint64_t pair)
{
    return (cg_id)(pair >> 32);
}

static inline cg_id cg_pair_low(uint64_t pair)
{
    return (cg_id)pair;
}

#endif
