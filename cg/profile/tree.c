#include "cg/profile/tree.h"

cg_tree *cg_tree_new(const cg_profile *profile)
{
    const cg_copy *copies = profile->copies.items;
    size_t count = profile->copies.count;
    cg_tree *tree = CG_NEW(cg_tree, 1);
    *tree = (cg_tree){count,
                      cg_resize(NULL, count, sizeof(cg_id)),
                      cg_resize(NULL, count, sizeof(cg_id)),
                      NULL,
                      {0}};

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
    cg_column_free(&tree->sums);
    free(tree);
}

const cg_column *cg_tree_sum(cg_tree *tree, const cg_profile *profile, const cg_column *self)
{
    if (tree->summed == self)
        return &tree->sums;
    const cg_copy *copies = profile->copies.items;
    size_t count = tree->count;
    cg_cost *values = CG_NEW(cg_cost, count);
    uint8_t *marks = self->marks ? CG_NEW(uint8_t, count) : NULL;
    if (self->values)
        memcpy(values, self->values, CG_MIN(count, self->value_count) * sizeof *values);
    for (size_t copy = count; copy-- > 0;) {
        cg_id parent = copies[copy].parent;
        if (parent != CG_NONE)
            values[parent] = cg_cost_saturating_add(values[parent], values[copy]);
    }
    for (cg_id copy = (cg_id)count; marks && copy-- > 0;) {
        marks[copy] |= cg_column_marks(self, copy);
        if (copies[copy].parent != CG_NONE)
            marks[copies[copy].parent] |= marks[copy];
    }
    cg_column_free(&tree->sums);
    tree->summed = self;
    tree->sums = (cg_column){values, marks, count, marks ? count : 0};
    return &tree->sums;
}
