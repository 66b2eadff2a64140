#include "formats/speedscope/stacks.h"

void cg_scope_stacks_start(cg_scope_stacks *stacks)
{
    *stacks = (cg_scope_stacks){0};
    CG_PUSH(stacks->entries,
            (cg_scope_entry){CG_SCOPE_MOST_FRAMES + CG_SCOPE_EMPTY_STACK, {CG_NONE}});
    CG_PUSH(stacks->runs, (cg_scope_run){CG_SCOPE_EMPTY_STACK, CG_SCOPE_EMPTY_STACK});
}

void cg_scope_stacks_free(cg_scope_stacks *stacks)
{
    free(stacks->entries.items);
    free(stacks->runs.items);
    free(stacks->branches.slots);
    *stacks = (cg_scope_stacks){0};
}

static cg_id add_branch(cg_scope_stacks *stacks, cg_id caller, cg_id frame)
{
    cg_scope_entry *entries = stacks->entries.items;
    cg_id link = (cg_id)stacks->entries.count;
    entries[caller].branch = CG_MIN(entries[caller].branch, link);
    entries[link] = (cg_scope_entry){CG_SCOPE_MOST_FRAMES + caller, {CG_NONE}};
    entries[link + 1] = (cg_scope_entry){frame, {CG_NONE}};
    stacks->entries.count += 2;
    CG_PUSH(stacks->runs, (cg_scope_run){link, caller});
    return link + 1;
}

/* CG_NONE if the frame was not called from there; it must then be appended. The index is the last
 * resort, since in a large tree it is seldom in the processor's cache. */
static cg_id find_branch(cg_scope_stacks *stacks, cg_id caller, cg_id frame)
{
    const cg_scope_entry *entries = stacks->entries.items;
    cg_id first = entries[caller].branch;
    if (first == CG_NONE)
        return CG_NONE;
    cg_probe probe = cg_index_probe(&stacks->branches, cg_hash_mix(caller, frame));
    __builtin_prefetch(&stacks->branches.slots[probe.at]);
    if (entries[first + 1].frame == frame)
        return first + 1;
    for (cg_id link; (link = cg_probe_next(&probe)) != CG_NONE;) {
        if (entries[link].frame == CG_SCOPE_MOST_FRAMES + caller &&
            entries[link + 1].frame == frame)
            return link + 1;
    }
    cg_probe_insert(&probe, (cg_id)stacks->entries.count);
    return CG_NONE;
}

cg_id cg_scope_branch(cg_scope_stacks *stacks, cg_id caller, cg_id frame)
{
    cg_id known = find_branch(stacks, caller, frame);
    return known != CG_NONE ? known : add_branch(stacks, caller, frame);
}
