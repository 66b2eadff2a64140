/* formats/speedscope/tree.h: speedscope's stacks as calling contexts. */
#ifndef CG_SPEEDSCOPE_TREE_H
#define CG_SPEEDSCOPE_TREE_H

#include "formats/names/thread.h"
#include "formats/samples.h"
#include "formats/speedscope/file.h"

typedef struct cg_scope_tree cg_scope_tree;

/* The file must outlive the result. Its stacks are of no further use to the caller. */
cg_scope_tree *cg_scope_tree_new(cg_scope_file *file, cg_samples *samples);
void cg_scope_tree_free(cg_scope_tree *tree);

/* The copy of a tally's stack in a profile of this task; CG_NONE for the empty one. */
cg_id cg_scope_tree_copy(cg_scope_tree *tree, const cg_scope_tally *tally, const cg_task *task);

#endif
