#include "formats/native/native.h"

void cg_address_space_free(cg_address_space *space)
{
    free(space->items);
    *space = (cg_address_space){0};
}

cg_address_space cg_address_space_copy(const cg_address_space *space)
{
    cg_address_space copy = {0};
    for (size_t i = 0; i < space->count; i++)
        CG_PUSH(copy, space->items[i]);
    return copy;
}

/* The index of the first mapping that ends after the address, or the number of mappings. */
static size_t first_ending_after(const cg_address_space *space, uint64_t address)
{
    size_t low = 0, high = space->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (space->items[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static cg_mapping part_of(cg_mapping whole, uint64_t start, uint64_t end)
{
    return (cg_mapping){start, end, whole.file_offset + (start - whole.start), whole.object};
}

void cg_address_space_map(cg_address_space *space, cg_mapping mapping)
{
    if (mapping.start >= mapping.end)
        return;
    size_t first = first_ending_after(space, mapping.start), past = first;
    while (past < space->count && space->items[past].start < mapping.end)
        past++;

    /* Of the mappings that it overlaps, only what sticks out on either side remains. */
    cg_mapping parts[3];
    size_t count = 0;
    if (first < past && space->items[first].start < mapping.start)
        parts[count++] = part_of(space->items[first], space->items[first].start, mapping.start);
    parts[count++] = mapping;
    if (first < past && space->items[past - 1].end > mapping.end)
        parts[count++] = part_of(space->items[past - 1], mapping.end, space->items[past - 1].end);

    size_t later = space->count - past;
    CG_RESERVE(*space, first + count + later);
    memmove(space->items + first + count, space->items + past, later * sizeof(cg_mapping));
    memcpy(space->items + first, parts, count * sizeof(cg_mapping));
    space->count = first + count + later;
}

const cg_mapping *cg_address_space_find(const cg_address_space *space, uint64_t address)
{
    size_t at = first_ending_after(space, address);
    return at < space->count && space->items[at].start <= address ? &space->items[at] : NULL;
}
