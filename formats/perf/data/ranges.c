/* A range is a mapping whose file offset has the id of its name in the upper half. That half stays
 * the same when a later range cuts off the start. */
#include "formats/perf/data/ranges.h"

#include "formats/input/hex.h"

void cg_perf_ranges_free(cg_perf_ranges *ranges)
{
    cg_address_space_free(&ranges->space);
    cg_pool_free(&ranges->names);
}

void cg_perf_ranges_add(cg_perf_ranges *ranges, uint64_t start, uint64_t size, cg_span name)
{
    uint64_t offset = cg_pair(cg_pool_add(&ranges->names, name), 0);
    if (size <= UINT32_MAX)
        cg_address_space_map(&ranges->space, (cg_mapping){start, start + size, offset, NULL});
}

void cg_perf_ranges_add_map(cg_perf_ranges *ranges, cg_span text)
{
    while (text.length) {
        cg_span line = cg_span_take_line(&text);
        uint64_t start, size;
        if (cg_take_hex(&line, &start) && cg_take_hex(&line, &size))
            cg_perf_ranges_add(ranges, start, size, cg_span_trim(line));
    }
}

cg_span cg_perf_ranges_find(const cg_perf_ranges *ranges, uint64_t address)
{
    const cg_mapping *range = cg_address_space_find(&ranges->space, address);
    return range ? cg_pool_span(&ranges->names, cg_pair_high(range->file_offset)) : (cg_span){0};
}
