#include "cg/base/pool.h"

enum { SMALLEST_BLOCK = 1024, BLOCK_DOUBLINGS = 7 };

void cg_pool_free(cg_pool *pool)
{
    for (size_t i = 0; i < pool->blocks.count; i++)
        free(pool->blocks.items[i]);
    free(pool->blocks.items);
    free(pool->strings.items);
    free(pool->index.slots);
    *pool = (cg_pool){0};
}

static cg_span store(cg_pool *pool, cg_span bytes)
{
    if (!pool->free_start || bytes.length >= pool->free_length) {
        size_t usual = (size_t)SMALLEST_BLOCK << CG_MIN(pool->blocks.count, BLOCK_DOUBLINGS);
        pool->free_length = CG_MAX(usual, bytes.length + 1);
        pool->free_start = cg_resize(NULL, pool->free_length, 1);
        CG_PUSH(pool->blocks, pool->free_start);
    }
    char *copy = pool->free_start;
    if (bytes.length)
        memcpy(copy, bytes.data, bytes.length);
    copy[bytes.length] = '\0';
    pool->free_start += bytes.length + 1;
    pool->free_length -= bytes.length + 1;
    return (cg_span){copy, bytes.length};
}

static inline cg_id look_up(cg_pool *pool, cg_span bytes, cg_probe *probe)
{
    *probe = cg_index_probe(&pool->index, cg_hash_bytes(bytes));
    cg_id id = cg_probe_next(probe);
    while (id != CG_NONE && !cg_span_equal(pool->strings.items[id], bytes))
        id = cg_probe_next(probe);
    return id;
}

cg_id cg_pool_find(cg_pool *pool, cg_span bytes)
{
    cg_probe probe;
    return look_up(pool, bytes, &probe);
}

cg_id cg_pool_add(cg_pool *pool, cg_span bytes)
{
    cg_probe probe;
    cg_id id = look_up(pool, bytes, &probe);
    if (id == CG_NONE) {
        id = (cg_id)pool->strings.count;
        CG_PUSH(pool->strings, store(pool, bytes));
        cg_probe_insert(&probe, id);
    }
    return id;
}

const char *cg_pool_intern(cg_pool *pool, cg_span bytes)
{
    return cg_pool_text(pool, cg_pool_add(pool, bytes));
}
