#include "render/picture/flame/frames.h"

typedef struct {
    cg_flame_frames frames;
    cg_numbering children; /* pairs of a parent and a node, in the order of the frames after 0 */
} builder;

static builder start_building(void)
{
    builder b = {0};
    CG_PUSH(b.frames, (cg_flame_frame){.node = CG_NONE, .parent = CG_NONE});
    return b;
}

static cg_id enter(builder *b, cg_id parent, cg_id node)
{
    cg_id frame = 1 + cg_numbering_add(&b->children, cg_pair(parent, node));
    if (frame == b->frames.count)
        CG_PUSH(b->frames, (cg_flame_frame){.node = node, .parent = parent});
    return frame;
}

static void add_cost(cg_flame_cost *sum, cg_flame_cost cost)
{
    sum->before = cg_cost_saturating_add(sum->before, cost.before);
    sum->after = cg_cost_saturating_add(sum->after, cost.after);
}

static void charge(const cg_view *view, cg_flame_frame *frame, cg_id copy)
{
    const cg_graph *graph = view->graph;
    const cg_column *self = &graph->profile->metrics.items[graph->metric].self;
    cg_flame_cost cost = {.after = cg_column_value(self, copy)};
    if (graph->comparison)
        cost.before = cg_column_value(&graph->comparison->base->self, copy);
    add_cost(&frame->own, cost);
    if (view->kept[graph->node_of[copy]])
        add_cost(&frame->self, cost);
    frame->marks |= cg_column_marks(self, copy);
}

static void add_up(cg_flame_frames *frames)
{
    for (size_t i = frames->count; --i;) {
        cg_flame_frame *frame = &frames->items[i], *parent = &frames->items[frame->parent];
        add_cost(&frame->total, frame->own);
        add_cost(&parent->total, frame->total);
        parent->marks |= frame->marks;
    }
}

cg_flame_frames cg_flame_frames_of(const cg_view *view)
{
    const cg_graph *graph = view->graph;
    const cg_profile *profile = graph->profile;
    builder b = start_building();
    cg_id *frame_of = CG_NEW(cg_id, profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_id parent = profile->copies.items[copy].parent, node = graph->node_of[copy];
        cg_id frame = parent == CG_NONE ? 0 : frame_of[parent];
        bool stays_in_group = graph->grouped && b.frames.items[frame].node == node;
        if (view->kept[node] && !stays_in_group)
            frame = enter(&b, frame, node);
        frame_of[copy] = frame;
        charge(view, &b.frames.items[frame], copy);
    }
    add_up(&b.frames);
    free(frame_of);
    cg_numbering_free(&b.children);
    return b.frames;
}

double cg_flame_weight(const cg_graph *graph, cg_flame_cost cost)
{
    long double weight = cg_amount_value(cost.after, graph->scale);
    if (graph->comparison)
        weight += cg_amount_value(cost.before, graph->comparison->scale);
    return (double)weight;
}

/* One stack on its way from its end to its root. */
typedef struct {
    cg_id end, next; /* frames of the upright tree */
    cg_id reached;   /* of the inverted one */
} climber;

typedef CG_ARRAY(climber) climbers;

static void climb_one_row(builder *b, const cg_flame_frames *upright, climbers *stacks)
{
    for (size_t i = 0; i < stacks->count; i++) {
        climber *stack = &stacks->items[i];
        const cg_flame_frame *end = &upright->items[stack->end];
        stack->reached = enter(b, stack->reached, upright->items[stack->next].node);
        stack->next = upright->items[stack->next].parent;
        add_cost(&b->frames.items[stack->reached].total, end->own);
        b->frames.items[stack->reached].marks |= end->marks;
    }
}

static void drop_finished(const cg_graph *graph, const builder *b, climbers *stacks, double least)
{
    size_t kept = 0;
    for (size_t i = 0; i < stacks->count; i++) {
        climber stack = stacks->items[i];
        if (stack.next && cg_flame_weight(graph, b->frames.items[stack.reached].total) >= least)
            stacks->items[kept++] = stack;
    }
    stacks->count = kept;
}

cg_flame_frames cg_flame_frames_invert(const cg_graph *graph, const cg_flame_frames *frames,
                                       double least_share, size_t most_rows)
{
    builder b = start_building();
    b.frames.items[0].total = frames->items[0].total;
    double least = least_share * cg_flame_weight(graph, frames->items[0].total);
    climbers stacks = {0};
    for (cg_id i = 1; i < frames->count; i++) {
        if (frames->items[i].own.before || frames->items[i].own.after)
            CG_PUSH(stacks, (climber){.end = i, .next = i});
    }
    for (size_t row = 0; row < most_rows && stacks.count; row++) {
        climb_one_row(&b, frames, &stacks);
        drop_finished(graph, &b, &stacks, least);
    }
    free(stacks.items);
    cg_numbering_free(&b.children);
    return b.frames;
}
