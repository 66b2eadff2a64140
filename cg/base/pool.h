/* cg/base/pool.h: interned byte strings. */
#ifndef CG_POOL_H
#define CG_POOL_H

#include "cg/base/hash.h"

/* Start from all zeros. Ids are dense, from 0, so a pool and an array beside it make a dictionary.
 * The bytes are terminated, and stay where they are until cg_pool_free. */
typedef struct {
    CG_ARRAY(cg_span) strings; /* by id */
    cg_index index;
    CG_ARRAY(char *) blocks;
    char *free_start;
    size_t free_length;
} cg_pool;

void cg_pool_free(cg_pool *pool);

/* Returns the id of these bytes. New bytes are copied and get the next free id. Expected time
 * O(length). */
cg_id cg_pool_add(cg_pool *pool, cg_span bytes);

/* CG_NONE for bytes that were never added. */
cg_id cg_pool_find(cg_pool *pool, cg_span bytes);

/* The pool's own copy of the bytes: equal texts give equal pointers. */
const char *cg_pool_intern(cg_pool *pool, cg_span bytes);

/* NULL for CG_NONE. */
static inline const char *cg_pool_text(const cg_pool *pool, cg_id id)
{
    return id == CG_NONE ? NULL : pool->strings.items[id].data;
}

/* Empty for CG_NONE. */
static inline cg_span cg_pool_span(const cg_pool *pool, cg_id id)
{
    return id == CG_NONE ? (cg_span){0} : pool->strings.items[id];
}

#endif
