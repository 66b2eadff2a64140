#include "formats/speedscope/stacks.h"

void cg_scope_stacks_start(cg_scope_stacks *stacks)
{
    *stacks = (cg_scope_stacks){0};
    CG_PUSH(stacks->entries, CG_SCOPE_MOST_FRAMES + CG_SCOPE_EMPTY_STACK);
}

void cg_scope_stacks_free(cg_scope_stacks *stacks)
{
    free(stacks->entries.items);
    free(stacks->branches.slots);
}

static cg_id append(cg_scope_stacks *stacks, const cg_id *frames, size_t count)
{
    cg_id_list *entries = &stacks->entries;
    if (entries->count + count >= CG_SCOPE_MOST_FRAMES)
        cg_memory_exhausted();
    CG_RESERVE(*entries, entries->count + count);
    memcpy(entries->items + entries->count, frames, count * sizeof *frames);
    entries->count += count;
    return (cg_id)entries->count - 1;
}

/* CG_NONE if the frame was not called from there. The link is then added, and the frame must
 * follow. */
static cg_id find_or_start_branch(cg_scope_stacks *stacks, cg_id caller, cg_id frame)
{
    const cg_id *entries = stacks->entries.items, link = CG_SCOPE_MOST_FRAMES + caller;
    cg_probe probe = cg_index_probe(&stacks->branches, cg_hash_mix(caller, frame));
    for (cg_id place; (place = cg_probe_next(&probe)) != CG_NONE;) {
        if (entries[place] == frame && entries[place - 1] == link)
            return place;
    }
    CG_PUSH(stacks->entries, link);
    cg_probe_insert(&probe, (cg_id)stacks->entries.count);
    return CG_NONE;
}

cg_id cg_scope_stack_below(cg_scope_stacks *stacks, cg_id stack, const cg_id *frames, size_t count)
{
    for (size_t at = 0; at < count; at++) {
        if (stack + 1 == stacks->entries.count)
            return append(stacks, frames + at, count - at);
        if (stacks->entries.items[stack + 1] == frames[at])
            stack++;
        else if ((stack = find_or_start_branch(stacks, stack, frames[at])) == CG_NONE)
            return append(stacks, frames + at, count - at);
    }
    return stack;
}
