/* formats/speedscope/stacks.h: the distinct stacks of a speedscope file, as a tree of frame
 * indices.
 *
 * Every sample lists all its frames, and usually comes before the frames are named. Keeping the
 * samples in this tree until then takes memory only for what is distinct. */
#ifndef CG_SPEEDSCOPE_STACKS_H
#define CG_SPEEDSCOPE_STACKS_H

#include "cg/base/hash.h"

enum { CG_SPEEDSCOPE_EMPTY_STACK = 0 };

typedef struct {
    cg_id caller; /* the stack without its innermost frame; always a smaller id */
    cg_id frame;  /* the index of the innermost frame */
} cg_speedscope_stack;

typedef struct {
    CG_ARRAY(cg_speedscope_stack) nodes;
    cg_index index;                   /* of the nodes that do not directly follow their caller */
    struct cg_speedscope_step *cache; /* for cg_speedscope_take_sample */
} cg_speedscope_stacks;

/* Starts a tree that holds only the empty stack. */
void cg_speedscope_stacks_init(cg_speedscope_stacks *stacks);
/* Frees all but `nodes`, after which no stack can be added. */
void cg_speedscope_stacks_finish(cg_speedscope_stacks *stacks);
void cg_speedscope_stacks_free(cg_speedscope_stacks *stacks);

/* Returns the stack in which `caller` calls `frame`, adding it if it is new. */
cg_id cg_speedscope_stack_below(cg_speedscope_stacks *stacks, cg_id caller, cg_id frame);

/* Removes a sample in compact JSON, such as "[0,4,2],", from the start of *text and returns its
 * stack. Returns CG_NONE and leaves *text alone if the sample is spelled in any other way, is too
 * deep, or has an index of `frame_count` or more. */
cg_id cg_speedscope_take_sample(cg_speedscope_stacks *stacks, cg_span *text, uint64_t frame_count);

/* A chain is a longest run of consecutive stacks in which each calls the next. Returns the first
 * stack of each chain, leaving out the empty stack, in depth-first order. The caller frees the
 * array. */
cg_id *cg_speedscope_chains_depth_first(const cg_speedscope_stacks *stacks, size_t *count);

#endif
