/* cg/tree/builder.h: collects frames and their costs in any order, and then makes a cg_stacks. */
#ifndef CG_STACKS_BUILDER_H
#define CG_STACKS_BUILDER_H

#include "cg/tree/frames.h"
#include "cg/tree/stacks.h"

typedef struct {
    cg_frames frames;              /* add to them with cg_frames_enter */
    CG_ARRAY(cg_frame_cost) costs; /* by frame, up to the last that was charged */
} cg_stacks_builder;

/* Has only the root frame. */
cg_stacks_builder cg_stacks_builder_new(void);

/* Adds a cost that `node` incurred to a frame. It counts as self cost only if that is the frame's
 * own node. */
void cg_stacks_charge(cg_stacks_builder *builder, cg_id frame, cg_id node, cg_frame_cost cost);

/* Releases the builder. */
cg_stacks cg_stacks_finish(cg_stacks_builder *builder);

#endif
