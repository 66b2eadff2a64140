#include "cg/profile/tree.h"

/* Many readers create their copies in depth-first order, and then positions are simply ids. Returns
 * false if this tree is not in that order.
 *
 * The ids of a subtree span at least as many values as it has copies, and the sizes of all subtrees
 * add up to the sum of all depths. So if the spans add up to that sum too, every subtree is a
 * contiguous range of ids. */
static bool keep_order(cg_tree *tree, const cg_copy *copies)
{
    cg_id *ends = tree->end;
    uint64_t spans = 0, depths = 0;
    unsigned deepest = 0, next_depth = 0;
    for (cg_id copy = (cg_id)tree->count; copy-- > 0;) {
        cg_id parent = copies[copy].parent, end = ends[copy] = CG_MAX(ends[copy], copy + 1);
        unsigned depth = copies[copy].depth;
        if (next_depth > depth + 1)
            return false;
        if (parent != CG_NONE)
            ends[parent] = CG_MAX(ends[parent], end);
        spans += end - copy;
        depths += next_depth = depth;
        deepest = CG_MAX(deepest, depth);
    }
    tree->depth = deepest;
    return spans == depths;
}

/* Parents have smaller ids, so one backward pass counts descendants and one forward pass assigns
 * positions. During the second, `work` of a placed copy holds the position for its next child. */
static void find_order(cg_tree *tree, const cg_copy *copies)
{
    cg_id *work = CG_NEW(cg_id, tree->count), *ends = tree->end, next_root = 0;
    cg_id *order = tree->copy = cg_resize(NULL, tree->count, sizeof(cg_id));
    unsigned deepest = 0;
    for (size_t copy = tree->count; copy-- > 0;) {
        if (copies[copy].parent != CG_NONE)
            work[copies[copy].parent] += work[copy] + 1;
        deepest = CG_MAX(deepest, copies[copy].depth);
    }
    for (cg_id copy = 0; copy < tree->count; copy++) {
        cg_id *next = copies[copy].parent == CG_NONE ? &next_root : &work[copies[copy].parent];
        cg_id position = *next;
        ends[position] = *next = position + work[copy] + 1;
        order[position] = copy;
        work[copy] = position + 1;
    }
    tree->depth = deepest;
    free(work);
}

cg_tree *cg_tree_new(const cg_profile *profile)
{
    size_t count = profile->copies.count;
    cg_tree *tree = CG_NEW(cg_tree, 1);
    *tree = (cg_tree){.count = count, .end = CG_NEW(cg_id, count)};
    if (!keep_order(tree, profile->copies.items))
        find_order(tree, profile->copies.items);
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
    size_t charged = self->values ? CG_MIN(count, self->value_count) : 0;
    cg_cost *values = cg_resize(NULL, count, sizeof *values);
    uint8_t *marks = self->marks ? CG_NEW(uint8_t, count) : NULL;
    if (charged)
        memcpy(values, self->values, charged * sizeof *values);
    memset(values + charged, 0, (count - charged) * sizeof *values);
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
