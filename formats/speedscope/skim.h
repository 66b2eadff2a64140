/* formats/speedscope/skim.h: samples as compact JSON spells them, read without the parser. */
#ifndef CG_SPEEDSCOPE_SKIM_H
#define CG_SPEEDSCOPE_SKIM_H

#include "formats/speedscope/stacks.h"

/* Start from {.stacks = ...}; release with free(skimmer.memos). */
typedef struct {
    cg_scope_stacks *stacks;
    struct cg_scope_memo *memos;
    size_t memo_count; /* a power of two, or 0 */
} cg_scope_skimmer;

/* Removes "[0,4,2]," and gives its stack, if all its indices are below `frame_count`. Anything else
 * gives CG_NONE, and is left to the parser, which knows places for messages. */
cg_id cg_scope_skim_sample(cg_scope_skimmer *skimmer, cg_span *rest, uint64_t frame_count);

#endif
