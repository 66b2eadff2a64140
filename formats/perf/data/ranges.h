/* formats/perf/data/ranges.h: the names of code that was generated while the program ran, by a JIT
 * compiler or as a BPF program. Such code may replace earlier code at the same addresses. */
#ifndef CG_PERF_RANGES_H
#define CG_PERF_RANGES_H

#include "formats/native/native.h"

/* Start from all zeros; release with cg_perf_ranges_free. */
typedef struct {
    cg_address_space space;
    cg_pool names;
} cg_perf_ranges;

void cg_perf_ranges_free(cg_perf_ranges *ranges);

void cg_perf_ranges_add(cg_perf_ranges *ranges, uint64_t start, uint64_t size, cg_span name);

/* Adds the lines "START SIZE NAME" of a JIT compiler's map. Any other line is ignored. */
void cg_perf_ranges_add_map(cg_perf_ranges *ranges, cg_span text);

/* The name that was last given to the address; empty if there is none. */
cg_span cg_perf_ranges_find(const cg_perf_ranges *ranges, uint64_t address);

#endif
