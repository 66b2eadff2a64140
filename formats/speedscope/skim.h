/* formats/speedscope/skim.h: samples as compact JSON spells them, read without the parser. */
#ifndef CG_SPEEDSCOPE_SKIM_H
#define CG_SPEEDSCOPE_SKIM_H

#include "formats/speedscope/stacks.h"

/* Start from {.stacks = ...}. */
typedef struct {
    cg_scope_stacks *stacks;
    struct cg_scope_memo *memos;
    size_t memo_count;         /* a power of two, or 0 */
    CG_ARRAY(uint64_t) hashes; /* of the samples in hand */
} cg_scope_skimmer;

void cg_scope_skimmer_free(cg_scope_skimmer *skimmer);

/* Takes samples such as "[0,4,2]," from the start of the text while all their indices are below
 * `frame_count`, adds their stacks to `leaves`, and returns their length. Anything else is left to
 * the parser, which knows places for messages. */
size_t cg_scope_skim_samples(cg_scope_skimmer *skimmer, cg_span text, uint64_t frame_count,
                             cg_id_list *leaves);

#endif
