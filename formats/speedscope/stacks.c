#include "formats/speedscope/stacks.h"

void cg_scope_stacks_start(cg_scope_stacks *stacks)
{
    *stacks = (cg_scope_stacks){0};
    CG_PUSH(stacks->entries, CG_SCOPE_MOST_FRAMES + CG_SCOPE_EMPTY_STACK);
}

void cg_scope_stacks_free(cg_scope_stacks *stacks)
{
    free(stacks->entries.items);
    cg_numbering_free(&stacks->branches);
    free(stacks->branch_places.items);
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

cg_id cg_scope_stack_below(cg_scope_stacks *stacks, cg_id stack, const cg_id *frames, size_t count)
{
    for (size_t at = 0; at < count; at++) {
        if (stack + 1 == stacks->entries.count)
            return append(stacks, frames + at, count - at);
        if (stacks->entries.items[stack + 1] == frames[at]) {
            stack++;
            continue;
        }
        cg_id branch = cg_numbering_add(&stacks->branches, cg_pair(stack, frames[at]));
        if (branch == stacks->branch_places.count) {
            CG_PUSH(stacks->entries, CG_SCOPE_MOST_FRAMES + stack);
            CG_PUSH(stacks->branch_places, (cg_id)stacks->entries.count);
            return append(stacks, frames + at, count - at);
        }
        stack = stacks->branch_places.items[branch];
    }
    return stack;
}
