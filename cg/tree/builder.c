#include "cg/tree/builder.h"

cg_stacks_builder cg_stacks_builder_new(void)
{
    return (cg_stacks_builder){.frames = cg_frames_new()};
}

static void extend_costs(cg_stacks_builder *builder, size_t count)
{
    while (builder->costs.count < count)
        CG_PUSH(builder->costs, (cg_frame_cost){0});
}

void cg_stacks_charge(cg_stacks_builder *builder, cg_id frame, cg_id node, cg_frame_cost cost)
{
    extend_costs(builder, (size_t)frame + 1);
    cg_frame_cost *sum = &builder->costs.items[frame];
    sum->all += cost.all;
    sum->gc += cost.gc;
    if (frame && node == cg_frames_node(&builder->frames, frame))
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
    const cg_frames *frames = &builder->frames;
    size_t count = cg_frames_count(frames);
    extend_costs(builder, count);
    cg_id *descendants = CG_NEW(cg_id, count), *place = CG_NEW(cg_id, count);
    for (size_t i = count; --i;)
        descendants[cg_frames_parent(frames, i)] += descendants[i] + 1;
    /* While the frames are being placed, `end` is the place for a frame's next child. */
    cg_stacks stacks = {cg_resize(NULL, count, sizeof(cg_stack_frame)), count, count};
    stacks.items[0] = (cg_stack_frame){CG_NONE, CG_NONE, 1, .cost = builder->costs.items[0]};
    for (size_t i = 1; i < count; i++) {
        cg_id parent = place[cg_frames_parent(frames, i)];
        place[i] = stacks.items[parent].end;
        stacks.items[parent].end += descendants[i] + 1;
        stacks.items[place[i]] = (cg_stack_frame){cg_frames_node(frames, i), parent, place[i] + 1,
                                                  .cost = builder->costs.items[i]};
    }
    add_up_subtrees(&stacks);
    cg_frames_free(&builder->frames);
    cg_free_all((void *[]){builder->costs.items, descendants, place}, 3);
    return stacks;
}
