/* cg/profile/tree.h: the copies of a tree family in depth-first order, so that walks need no stack.
 *
 * The subtree of the copy at position p fills the positions p to end[p] - 1. To count a sample once
 * for a key that can recur on a path, remember the end of the key's outermost occurrence: a copy is
 * outermost exactly when its position is at or past that end. */
#ifndef CG_TREE_H
#define CG_TREE_H

#include "cg/profile/profile.h"

typedef struct cg_tree {
    size_t count, depth;
    cg_id *copy;             /* by position; NULL where positions are ids */
    cg_id *end;              /* by position */
    const cg_column *summed; /* the column that `sums` is for, or NULL */
    cg_column sums;
} cg_tree;

/* O(copies). */
cg_tree *cg_tree_new(const cg_profile *profile);
void cg_tree_free(cg_tree *tree);

static inline cg_id cg_tree_copy(const cg_tree *tree, cg_id position)
{
    return tree->copy ? tree->copy[position] : position;
}

/* Says whether the copy at `position` is outermost, and if so opens its subtree. Positions must
 * come in rising order, and *open_end start at 0. */
static inline bool cg_tree_enter(const cg_tree *tree, cg_id position, cg_id *open_end)
{
    /* This avoids a branch, which recursion would make unpredictable. It works because an inner
     * subtree never ends after the outer one. */
    cg_id end = tree->end[position], before = *open_end;
    *open_end = CG_MAX(before, end);
    return position >= before;
}

/* By copy: the sum of `self` over its subtree, with the marks or-ed. The result lasts, and is
 * reused, until another column is asked for. */
const cg_column *cg_tree_sum(cg_tree *tree, const cg_profile *profile, const cg_column *self);

#endif
