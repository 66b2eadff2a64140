#include "cg/view/outline_growth.h"

/* In percent of the root, on the side where that is more. */
static double share_of(const cg_outline_growth *growth, const cg_outline_row *row)
{
    double most = 0;
    for (size_t side = 0; side < growth->sides; side++) {
        double share =
            cg_percent(row->costs[side].stack.value, growth->rows.items[0].costs[side].stack.value);
        most = CG_MAX(most, share);
    }
    return most;
}

static int compare_offers(const void *context, cg_id first, cg_id second)
{
    const cg_outline_growth *growth = context;
    const cg_outline_row *a = &growth->offered.items[first], *b = &growth->offered.items[second];
    int order = CG_COMPARE(share_of(growth, b), share_of(growth, a));
    return order ? order : CG_COMPARE(a->node, b->node);
}

static void add_stacks(const cg_outline_growth *growth, cg_outline_row *sum,
                       const cg_outline_row *part)
{
    for (size_t side = 0; side < growth->sides; side++)
        cg_figure_add(&sum->costs[side].stack, part->costs[side].stack);
}

static void add_child(cg_outline_growth *growth, cg_id parent, cg_outline_row child)
{
    cg_outline_row *above = &growth->rows.items[parent];
    if (!above->child_count++)
        above->first_child = (cg_id)growth->rows.count;
    child.parent = parent;
    child.depth = above->depth + 1;
    CG_PUSH(growth->rows, child);
}

void cg_outline_adopt(cg_outline_growth *growth, cg_id parent)
{
    size_t count = growth->offered.count;
    for (size_t i = 0; parent == 0 && i < count; i++)
        add_stacks(growth, &growth->rows.items[0], &growth->offered.items[i]);
    bool is_too_deep = growth->rows.items[parent].depth == CG_OUTLINE_MOST_DEPTH;
    cg_id *order = cg_ids_in_order(count, compare_offers, growth);
    cg_outline_row rest = {.node = CG_NONE};
    for (size_t i = 0; i < count; i++) {
        const cg_outline_row *offer = &growth->offered.items[order[i]];
        double share = share_of(growth, offer);
        if (share >= CG_OUTLINE_LEAST_PERCENT && !is_too_deep) {
            add_child(growth, parent, *offer);
        } else if (share > 0) {
            add_stacks(growth, &rest, offer);
            rest.left_out++;
        }
    }
    if (share_of(growth, &rest) >= CG_OUTLINE_LEAST_PERCENT)
        add_child(growth, parent, rest);
    free(order);
    growth->offered.count = 0;
}
