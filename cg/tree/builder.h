/* cg/tree/builder.h: putting a tree of stacks together, from frames in any order. */
#ifndef CG_STACKS_BUILDER_H
#define CG_STACKS_BUILDER_H

#include "cg/tree/stacks.h"

typedef struct {
    cg_numbering frames; /* by parent and node */
    CG_ARRAY(cg_frame_cost) costs;
} cg_stacks_builder;

/* It has only frame 0, which stands above all stacks. */
cg_stacks_builder cg_stacks_builder_new(void);

/* Finds or adds the frame of a node below `parent`. That is the parent itself if the node is the
 * parent's own, or CG_NONE. */
cg_id cg_stacks_enter(cg_stacks_builder *builder, cg_id parent, cg_id node);

/* Charges a frame with the cost of a node. Its self cost counts as such only in its own frame. */
void cg_stacks_charge(cg_stacks_builder *builder, cg_id frame, cg_id node, cg_frame_cost cost);

/* Releases the builder. */
cg_stacks cg_stacks_finish(cg_stacks_builder *builder);

#endif
