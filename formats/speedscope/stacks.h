/* formats/speedscope/stacks.h: distinct stacks of frame indices, in four bytes each. */
#ifndef CG_SPEEDSCOPE_STACKS_H
#define CG_SPEEDSCOPE_STACKS_H

#include "cg/base/hash.h"

#define CG_SCOPE_EMPTY_STACK 0
#define CG_SCOPE_MOST_FRAMES (UINT32_C(1) << 31)

/* A stack is the place of its innermost frame in `entries`. Its caller's is the place before,
 * unless a link is there: CG_SCOPE_MOST_FRAMES plus the caller's place. */
typedef struct {
    cg_id_list entries;
    cg_index branches; /* the places that follow a link, by caller and frame */
} cg_scope_stacks;

void cg_scope_stacks_start(cg_scope_stacks *stacks);
void cg_scope_stacks_free(cg_scope_stacks *stacks);

/* The stack with these further frames, added if it is new. */
cg_id cg_scope_stack_below(cg_scope_stacks *stacks, cg_id stack, const cg_id *frames, size_t count);

/* Not for the empty stack. */
static inline cg_id cg_scope_caller(const cg_scope_stacks *stacks, cg_id stack)
{
    cg_id before = stacks->entries.items[stack - 1];
    return before >= CG_SCOPE_MOST_FRAMES ? before - CG_SCOPE_MOST_FRAMES : stack - 1;
}

#endif
