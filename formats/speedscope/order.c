#include "formats/speedscope/order.h"

#include <string.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

static void sort_by_digit(const uint64_t *keys, uint64_t *sorted, size_t count, unsigned shift)
{
    cg_id next[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        next[(keys[i] >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        next[digit] += next[digit - 1];
    for (size_t i = 0; i < count; i++)
        sorted[next[(keys[i] >> shift) % DIGITS]++] = keys[i];
}

/* cg_pair(caller, run) of each run, in rising order. The first run stays first. */
static uint64_t *sort_by_caller(const cg_scope_stacks *stacks)
{
    size_t count = stacks->runs.count;
    uint64_t *keys = cg_resize(NULL, count, sizeof *keys);
    uint64_t *spare = cg_resize(NULL, count, sizeof *spare);
    for (cg_id run = 0; run < count; run++)
        keys[run] = cg_pair(stacks->runs.items[run].caller, run);
    for (unsigned shift = 0; (uint64_t)stacks->entries.count >> shift; shift += DIGIT_BITS) {
        uint64_t *sorted = spare;
        sort_by_digit(keys, sorted, count, 32 + shift);
        spare = keys;
        keys = sorted;
    }
    free(spare);
    return keys;
}

/* A run's branches start after it, and so have later callers than its own. Going backward through
 * the callers therefore meets each run after all that lies below it, and its deepest branch first,
 * which is also the first to follow it in depth-first order. */
cg_scope_run *cg_scope_runs_depth_first(const cg_scope_stacks *stacks)
{
    const cg_scope_run *runs = stacks->runs.items;
    size_t count = stacks->runs.count;
    uint64_t *keys = sort_by_caller(stacks);
    cg_id *below = CG_NEW(cg_id, count), *distance = CG_NEW(cg_id, count);
    cg_id *trunk_of = CG_NEW(cg_id, count), trunk = (cg_id)count - 1;
    for (size_t i = count; i-- > 1;) {
        cg_id run = (cg_id)keys[i];
        while (runs[trunk].link > keys[i] >> 32)
            trunk--;
        trunk_of[run] = trunk;
        distance[run] = below[trunk] + 1;
        below[trunk] += below[run] + 1;
    }
    cg_scope_run *order = cg_resize(NULL, count, sizeof *order);
    for (size_t run = 0; run < count; run++) {
        distance[run] += distance[trunk_of[run]]; /* now from the first run */
        order[distance[run]] = runs[run];
    }
    void *arrays[] = {keys, below, distance, trunk_of};
    cg_free_all(arrays, CG_COUNT(arrays));
    return order;
}
