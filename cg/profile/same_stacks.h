/* cg/profile/same_stacks.h: which copies of a tree stand for the same stack of functions.
 *
 * Readers keep samples apart by line, label or thread whenever any output needs that, so one stack
 * may be several copies. A figure that depends on the shape of the tree must treat those copies as
 * one, or it would change with the outputs that the command happens to write. */
#ifndef CG_SAME_STACKS_H
#define CG_SAME_STACKS_H

#include "cg/profile/profile.h"

/* Returns, for each copy, the smallest id among the copies that have the same stack. If `class_of`
 * is not NULL, it gives each copy a class, and the two stacks must also agree in those, frame by
 * frame. Expected time O(copies). The caller frees the array. */
cg_id *cg_first_copies_of_stacks(const cg_profile *profile, const cg_id *class_of);

/* The same where each copy's parent is taken from `parents`, and must have a smaller id. */
cg_id *cg_first_copies_under(const cg_profile *profile, const cg_id *parents);

/* Adds up a column over the copies of each stack. The sum is at the first copy, and the others have
 * 0. The caller frees the array. */
cg_cost *cg_sum_by_stack(const cg_profile *profile, const cg_id *class_of, const cg_column *costs);

#endif
