#include "cg/tree.h"

cg_tree *cg_tree_new(const cg_profile *profile)
{
    const cg_copy *copies = profile->copies.items;
    size_t count = profile->copies.count;
    cg_tree *tree = CG_NEW(cg_tree, 1);
    *tree = (cg_tree){count, CG_NEW(cg_id, count), CG_NEW(cg_id, count)};

    /* Parents have smaller ids, so one pass up counts descendants and one pass down places them.
     * In the second, a copy's count gives way to the position of its next child. */
    cg_id *work = CG_NEW(cg_id, count), next_root = 0;
    for (size_t copy = count; copy-- > 0;) {
        if (copies[copy].parent != CG_NONE)
            work[copies[copy].parent] += work[copy] + 1;
    }
    for (cg_id copy = 0; copy < count; copy++) {
        cg_id *next = copies[copy].parent == CG_NONE ? &next_root : &work[copies[copy].parent];
        cg_id position = *next;
        *next += work[copy] + 1;
        tree->copy[position] = copy;
        tree->end[position] = *next;
        work[copy] = position + 1;
    }
    free(work);
    return tree;
}

void cg_tree_free(cg_tree *tree)
{
    if (!tree)
        return;
    free(tree->copy);
    free(tree->end);
    free(tree);
}

cg_column cg_tree_sum(const cg_profile *profile, const cg_column *self)
{
    size_t count = profile->copies.count;
    cg_column sum = {.values = CG_NEW(cg_cost, count), .value_count = count};
    if (self->marks) {
        sum.marks = CG_NEW(uint8_t, count);
        sum.mark_count = count;
    }
    for (cg_id copy = (cg_id)count; copy-- > 0;) {
        cg_id parent = profile->copies.items[copy].parent;
        sum.values[copy] = cg_cost_saturating_add(sum.values[copy], cg_column_value(self, copy));
        if (parent != CG_NONE)
            sum.values[parent] = cg_cost_saturating_add(sum.values[parent], sum.values[copy]);
        if (!sum.marks)
            continue;
        sum.marks[copy] |= cg_column_marks(self, copy);
        if (parent != CG_NONE)
            sum.marks[parent] |= sum.marks[copy];
    }
    return sum;
}
