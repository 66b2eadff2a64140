#include "cg/view/stacks.h"

#include "cg/profile/tree.h"

static double self_of_copy(const cg_graph *graph, cg_id copy, cg_weighing weighing)
{
    cg_cost now = cg_column_value(&graph->profile->metrics.items[graph->metric].self, copy);
    double percent = now ? cg_percent(now, graph->total) : 0;
    if (!graph->comparison || weighing == CG_BY_COST || weighing == CG_BY_COST_AND_GC)
        return cg_stacks_units(percent);
    cg_cost before = cg_column_value(&graph->comparison->base->self, copy);
    if (weighing == CG_BY_LARGER_SIDE)
        return cg_stacks_units(fmax(percent, cg_percent(before, graph->comparison->base_total)));
    return cg_stacks_units(cg_change_percent(graph, cg_exact(before), cg_exact(now)));
}

static cg_stacks new_stacks(size_t count)
{
    cg_stacks stacks = {CG_NEW(cg_stack_frame, count), count, count};
    stacks.items[0] = (cg_stack_frame){CG_NONE, CG_NONE, .end = (cg_id)count};
    return stacks;
}

static void add_up(cg_stacks *stacks)
{
    for (size_t i = stacks->count; i--;) {
        cg_stack_frame *frame = &stacks->items[i];
        frame->total += frame->cost;
        if (i)
            stacks->items[frame->parent].total += frame->total;
    }
}

cg_stacks cg_stacks_of_tree(const cg_graph *graph, cg_weighing weighing)
{
    const cg_tree *tree = graph->tree;
    cg_stacks stacks = new_stacks(tree->count + 1);
    for (cg_id frame = 1; frame < stacks.count; frame++) {
        cg_id copy = cg_tree_copy(tree, frame - 1), parent = frame - 1;
        while (stacks.items[parent].end <= frame)
            parent = stacks.items[parent].parent;
        stacks.items[frame] =
            (cg_stack_frame){graph->node_of[copy], parent, tree->end[frame - 1] + 1,
                             .cost = self_of_copy(graph, copy, weighing)};
    }
    add_up(&stacks);
    return stacks;
}

static void start(cg_stacks_builder *builder)
{
    if (builder->costs.count)
        return;
    cg_numbering_add(&builder->frames, cg_pair(CG_NONE, CG_NONE));
    CG_PUSH(builder->costs, 0);
}

static cg_id parent_in(const cg_stacks_builder *builder, size_t frame)
{
    return (cg_id)(builder->frames.keys.items[frame] >> 32);
}

static cg_id node_in(const cg_stacks_builder *builder, size_t frame)
{
    return (cg_id)builder->frames.keys.items[frame];
}

cg_id cg_stacks_enter(cg_stacks_builder *builder, cg_id parent, cg_id node, double cost)
{
    start(builder);
    cg_id frame = node_in(builder, parent) == node
                      ? parent
                      : cg_numbering_add(&builder->frames, cg_pair(parent, node));
    if (frame == builder->costs.count)
        CG_PUSH(builder->costs, 0);
    builder->costs.items[frame] += cost;
    return frame;
}

cg_stacks cg_stacks_finish(cg_stacks_builder *builder)
{
    start(builder);
    size_t count = builder->costs.count;
    cg_id *descendants = CG_NEW(cg_id, count), *place = CG_NEW(cg_id, count);
    for (size_t i = count; --i;)
        descendants[parent_in(builder, i)] += descendants[i] + 1;
    /* Until all are placed, a frame's end is where its next child goes. */
    cg_stacks stacks = new_stacks(count);
    stacks.items[0].end = 1;
    stacks.items[0].cost = builder->costs.items[0];
    for (size_t i = 1; i < count; i++) {
        cg_id parent = place[parent_in(builder, i)];
        place[i] = stacks.items[parent].end;
        stacks.items[parent].end += descendants[i] + 1;
        stacks.items[place[i]] = (cg_stack_frame){node_in(builder, i), parent, place[i] + 1,
                                                  .cost = builder->costs.items[i]};
    }
    add_up(&stacks);
    cg_numbering_free(&builder->frames);
    cg_free_all((void *[]){builder->costs.items, descendants, place}, 3);
    return stacks;
}

cg_stacks cg_stacks_keep(const cg_stacks *stacks, const bool *kept)
{
    cg_stacks_builder builder = {0};
    cg_id *becomes = CG_NEW(cg_id, stacks->count);
    start(&builder);
    builder.costs.items[0] = stacks->items[0].cost;
    for (size_t i = 1; i < stacks->count; i++) {
        const cg_stack_frame *frame = &stacks->items[i];
        becomes[i] = becomes[frame->parent];
        if (kept[frame->node])
            becomes[i] = cg_stacks_enter(&builder, becomes[i], frame->node, 0);
        builder.costs.items[becomes[i]] += frame->cost;
    }
    free(becomes);
    return cg_stacks_finish(&builder);
}

static int compare_links(const void *first, const void *second)
{
    const cg_stack_link *a = first, *b = second;
    return CG_COMPARE(cg_pair(a->from, a->to), cg_pair(b->from, b->to));
}

cg_stack_links cg_stacks_links(const cg_stacks *stacks, double least)
{
    cg_numbering pairs = {0};
    cg_stack_links links = {0};
    cg_id_list open_ends = {0};
    CG_RESERVE(links, 1);
    CG_RESERVE(open_ends, 1);
    for (cg_id i = 1; i < stacks->count; i++) {
        const cg_stack_frame *frame = &stacks->items[i];
        cg_id from = stacks->items[frame->parent].node;
        if (from == CG_NONE)
            continue;
        cg_id link = cg_numbering_add(&pairs, cg_pair(from, frame->node));
        if (link == links.count) {
            CG_PUSH(links, (cg_stack_link){from, frame->node, 0});
            CG_PUSH(open_ends, 0);
        }
        if (cg_stacks_is_outermost(stacks, i, &open_ends.items[link]))
            links.items[link].cost += frame->total;
    }
    size_t kept = 0;
    for (size_t i = 0; i < links.count; i++) {
        if (fabs(links.items[i].cost) >= least)
            links.items[kept++] = links.items[i];
    }
    links.count = kept;
    cg_sort(links.items, links.count, sizeof *links.items, compare_links);
    cg_numbering_free(&pairs);
    free(open_ends.items);
    return links;
}
