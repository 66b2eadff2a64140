/* formats/speedscope/stacks.h: a tree of stacks of frame indices, in eight bytes each. */
#ifndef CG_SPEEDSCOPE_STACKS_H
#define CG_SPEEDSCOPE_STACKS_H

#include "cg/base/hash.h"

#define CG_SCOPE_EMPTY_STACK 0
#define CG_SCOPE_MOST_FRAMES (UINT32_C(1) << 31)

/* A stack is the place of its innermost frame in `entries`. Its caller's is the place before,
 * unless a link is there, which starts a branch. */
typedef struct {
    cg_id frame; /* in a link: CG_SCOPE_MOST_FRAMES plus the caller's place */
    union {
        cg_id branch; /* the link of a stack's first branch, or CG_NONE */
        cg_id copy;   /* takes its place once the file is read: see formats/speedscope/tree.h */
    };
} cg_scope_entry;

/* The stacks that follow a link, up to the next. The empty stack is the first run's link. */
typedef struct {
    cg_id link, caller;
} cg_scope_run;

typedef struct {
    CG_ARRAY(cg_scope_entry) entries;
    CG_ARRAY(cg_scope_run) runs;
    cg_index branches; /* the links of all but each stack's first branch, by caller and frame */
} cg_scope_stacks;

void cg_scope_stacks_start(cg_scope_stacks *stacks);
void cg_scope_stacks_free(cg_scope_stacks *stacks);

/* For cg_scope_stack_below. */
cg_id cg_scope_branch(cg_scope_stacks *stacks, cg_id caller, cg_id frame);

/* Makes room for so many calls of cg_scope_stack_below, each on the result of the one before. */
static inline void cg_scope_stacks_reserve(cg_scope_stacks *stacks, size_t frames)
{
    size_t needed = stacks->entries.count + 1 + frames; /* with a link */
    if (needed >= CG_SCOPE_MOST_FRAMES)
        cg_memory_exhausted();
    CG_RESERVE(stacks->entries, needed);
}

/* The stack with one further frame, added if it is new. */
static inline cg_id cg_scope_stack_below(cg_scope_stacks *stacks, cg_id stack, cg_id frame)
{
    cg_id next = stack + 1;
    if (next == stacks->entries.count)
        stacks->entries.items[stacks->entries.count++] = (cg_scope_entry){frame, {CG_NONE}};
    else if (stacks->entries.items[next].frame != frame)
        return cg_scope_branch(stacks, stack, frame);
    return next;
}

static inline bool cg_scope_is_stack(const cg_scope_stacks *stacks, cg_id place)
{
    return place < stacks->entries.count &&
           stacks->entries.items[place].frame < CG_SCOPE_MOST_FRAMES;
}

/* Asks the processor for so many cache lines of entries from this place on. */
CG_PREFETCHER void cg_scope_prefetch(const cg_scope_stacks *stacks, cg_id place, size_t lines)
{
    enum { LINE_ENTRIES = 64 / sizeof(cg_scope_entry) };
#pragma GCC unroll 4
    for (size_t line = 0; line < lines; line++)
        __builtin_prefetch(
            &stacks->entries.items[CG_MIN(place + line * LINE_ENTRIES, stacks->entries.count)]);
}

/* The same for the first branches of a few entries, which should have arrived. */
CG_PREFETCHER void cg_scope_prefetch_branches(const cg_scope_stacks *stacks, cg_id place,
                                              size_t few)
{
    const cg_scope_entry *entries = stacks->entries.items;
    if (place + few > stacks->entries.count)
        return;
#pragma GCC unroll 8
    for (size_t i = 0; i < few; i++)
        __builtin_prefetch(&entries[(cg_id)(entries[place + i].branch + 1)]); /* 0 for CG_NONE */
}

/* Not for the empty stack. */
static inline cg_id cg_scope_caller(const cg_scope_stacks *stacks, cg_id stack)
{
    cg_id before = stacks->entries.items[stack - 1].frame;
    return before >= CG_SCOPE_MOST_FRAMES ? before - CG_SCOPE_MOST_FRAMES : stack - 1;
}

#endif
