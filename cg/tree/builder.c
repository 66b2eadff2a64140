#include "cg/tree/builder.h"

static cg_id parent_of(const cg_stacks_builder *builder, size_t frame)
{
    return cg_pair_high(builder->frames.keys.items[frame]);
}

static cg_id node_of(const cg_stacks_builder *builder, size_t frame)
{
    return cg_pair_low(builder->frames.keys.items[frame]);
}

cg_stacks_builder cg_stacks_builder_new(void)
{
    cg_stacks_builder builder = {0};
    cg_numbering_add(&builder.frames, cg_pair(CG_NONE, CG_NONE));
    CG_PUSH(builder.costs, (cg_frame_cost){0});
    return builder;
}

cg_id cg_stacks_enter(cg_stacks_builder *builder, cg_id parent, cg_id node)
{
    if (node == CG_NONE || node == node_of(builder, parent))
        return parent;
    cg_id frame = cg_numbering_add(&builder->frames, cg_pair(parent, node));
    if (frame == builder->costs.count)
        CG_PUSH(builder->costs, (cg_frame_cost){0});
    return frame;
}

void cg_stacks_charge(cg_stacks_builder *builder, cg_id frame, cg_id node, cg_frame_cost cost)
{
    cg_frame_cost *sum = &builder->costs.items[frame];
    sum->all += cost.all;
    sum->gc += cost.gc;
    if (frame && node == node_of(builder, frame))
        sum->self += cost.self;
}

static void add_up_subtrees(cg_stacks *stacks)
{
    for (size_t i = stacks->count; i--;) {
        cg_stack_frame *frame = &stacks->items[i];
        frame->total += frame->cost.all;
        if (i)
            stacks->items[frame->parent].total += frame->total;
    }
}

cg_stacks cg_stacks_finish(cg_stacks_builder *builder)
{
    size_t count = builder->costs.count;
    cg_id *descendants = CG_NEW(cg_id, count), *place = CG_NEW(cg_id, count);
    for (size_t i = count; --i;)
        descendants[parent_of(builder, i)] += descendants[i] + 1;
    /* Until all are placed, a frame's end is where its next child goes. */
    cg_stacks stacks = {CG_NEW(cg_stack_frame, count), count, count};
    stacks.items[0] = (cg_stack_frame){CG_NONE, CG_NONE, 1, .cost = builder->costs.items[0]};
    for (size_t i = 1; i < count; i++) {
        cg_id parent = place[parent_of(builder, i)];
        place[i] = stacks.items[parent].end;
        stacks.items[parent].end += descendants[i] + 1;
        stacks.items[place[i]] = (cg_stack_frame){node_of(builder, i), parent, place[i] + 1,
                                                  .cost = builder->costs.items[i]};
    }
    add_up_subtrees(&stacks);
    cg_numbering_free(&builder->frames);
    cg_free_all((void *[]){builder->costs.items, descendants, place}, 3);
    return stacks;
}
