/* formats/dump/heap.h: what the heap dumps of jemalloc and gperftools have in common. The metrics
 * have the names that pprof gives them. */
#ifndef CG_DUMP_HEAP_H
#define CG_DUMP_HEAP_H

#include "formats/dump/dump.h"

typedef struct {
    uint64_t objects, bytes;
} cg_heap_amount;

/* As written, so not yet scaled for sampling. */
typedef struct {
    cg_heap_amount in_use, allocated;
} cg_heap_counts;

typedef struct {
    uint64_t period;    /* the mean number of bytes between samples; 0 or 1 if all were recorded */
    bool has_allocated; /* the dump also counts what has been freed */
    bool is_growth;     /* its first two figures are not in use, but what the heap grew by */
} cg_heap_kind;

/* Removes "3: 4096 [5: 8192]". False if the text starts with anything else. */
bool cg_heap_take_counts(cg_span *text, cg_heap_counts *counts);

/* Whether the line comes just before the memory map. */
static inline bool cg_heap_is_map_heading(cg_span line)
{
    return cg_span_is(cg_span_trim(line), "MAPPED_LIBRARIES:");
}

/* Starts a stack, from a list of return addresses. Returns false with a message. */
bool cg_heap_read_stack(cg_dump *dump, cg_span addresses);

void cg_heap_add_metrics(cg_reading *reading, cg_heap_kind kind);

/* Scales the counts up to estimates for all allocations. Returns false with a message. */
bool cg_heap_costs(cg_reading *reading, cg_heap_kind kind, cg_heap_counts counts,
                   cg_dump_costs *costs);

#endif
