#include "cg/tree/call_tree.h"

cg_id cg_call_tree_add(cg_call_tree *tree, cg_id parent, cg_id node)
{
    cg_id id = (cg_id)tree->count;
    cg_call_frame frame = {node, parent, .first_child = CG_NONE, .next_sibling = CG_NONE};
    if (parent != CG_NONE) {
        frame.next_sibling = tree->items[parent].first_child;
        tree->items[parent].first_child = id;
    }
    CG_PUSH(*tree, frame);
    return id;
}

double cg_call_tree_percent(const cg_call_tree *tree, cg_call_cost cost)
{
    cg_call_cost whole = tree->items[0].total;
    double before = cg_percent(cost.before, whole.before);
    double after = cg_percent(cost.after, whole.after);
    return CG_MAX(before, after);
}

static cg_call_cost self_cost_of_copy(const cg_graph *graph, cg_id copy)
{
    const cg_column *after = &graph->profile->metrics.items[graph->metric].self;
    cg_call_cost cost = {.after = cg_column_value(after, copy),
                         .after_marks = cg_column_marks(after, copy)};
    if (graph->comparison) {
        cost.before = cg_column_value(&graph->comparison->base->self, copy);
        cost.before_marks = cg_column_marks(&graph->comparison->base->self, copy);
    }
    return cost;
}

cg_call_tree cg_call_tree_of_frames(const cg_graph *graph, const cg_frames *frames,
                                    const cg_id *frame_of_copy)
{
    cg_call_tree tree = {0};
    CG_RESERVE(tree, cg_frames_count(frames));
    cg_call_tree_add(&tree, CG_NONE, CG_NONE);
    for (size_t id = 1; id < cg_frames_count(frames); id++)
        cg_call_tree_add(&tree, cg_frames_parent(frames, id), cg_frames_node(frames, id));
    for (cg_id copy = 0; copy < graph->profile->copies.count; copy++) {
        if (frame_of_copy[copy] == 0)
            continue;
        cg_call_frame *frame = &tree.items[frame_of_copy[copy]];
        cg_call_cost cost = self_cost_of_copy(graph, copy);
        cg_call_cost_add(&frame->total, cost);
        if (frame->node == graph->node_of[copy])
            cg_call_cost_add(&frame->self, cost);
    }
    for (size_t id = tree.count - 1; id > 0; id--)
        cg_call_cost_add(&tree.items[tree.items[id].parent].total, tree.items[id].total);
    return tree;
}

cg_call_tree cg_call_tree_of(const cg_view *view)
{
    cg_frames frames = cg_frames_new();
    cg_id *frame_of_copy = cg_frames_enter_copies(&frames, view->graph, view->kept, NULL);
    cg_call_tree tree = cg_call_tree_of_frames(view->graph, &frames, frame_of_copy);
    free(frame_of_copy);
    cg_frames_free(&frames);
    return tree;
}

/* One stack, while it is being read from its innermost frame outwards. */
typedef struct {
    cg_id innermost, next; /* frames of the original tree */
    cg_id reached;         /* a frame of the inverted tree */
} stack_cursor;

typedef struct {
    const cg_call_tree *original;
    cg_call_tree inverted;
    cg_frames frames; /* of the inverted tree */
    CG_ARRAY(stack_cursor) stacks;
} inversion;

static void add_one_level(inversion *work)
{
    const cg_call_frame *original = work->original->items;
    for (size_t i = 0; i < work->stacks.count; i++) {
        stack_cursor *stack = &work->stacks.items[i];
        cg_id parent = stack->reached, node = original[stack->next].node;
        stack->reached = cg_frames_enter(&work->frames, parent, node);
        if (stack->reached == work->inverted.count)
            cg_call_tree_add(&work->inverted, parent, node);
        cg_call_cost_add(&work->inverted.items[stack->reached].total,
                         original[stack->innermost].self);
        stack->next = original[stack->next].parent;
    }
}

/* Forgets the stacks that have no frames left, and those that reached too small a frame. */
static void drop_finished_stacks(inversion *work, double least_percent)
{
    size_t kept = 0;
    for (size_t i = 0; i < work->stacks.count; i++) {
        stack_cursor stack = work->stacks.items[i];
        cg_call_cost total = work->inverted.items[stack.reached].total;
        if (stack.next != 0 && cg_call_tree_percent(&work->inverted, total) >= least_percent)
            work->stacks.items[kept++] = stack;
    }
    work->stacks.count = kept;
}

cg_call_tree cg_call_tree_invert(const cg_call_tree *tree, cg_call_tree_limits limits)
{
    inversion work = {.original = tree, .frames = cg_frames_new()};
    cg_call_tree_add(&work.inverted, CG_NONE, CG_NONE);
    for (cg_id id = 1; id < tree->count; id++) {
        cg_call_cost self = tree->items[id].self;
        if (!self.before && !self.after)
            continue;
        CG_PUSH(work.stacks, (stack_cursor){.innermost = id, .next = id});
        cg_call_cost_add(&work.inverted.items[0].total, self);
    }
    for (size_t depth = 0; depth < limits.most_depth && work.stacks.count; depth++) {
        add_one_level(&work);
        drop_finished_stacks(&work, limits.least_percent);
    }
    free(work.stacks.items);
    cg_frames_free(&work.frames);
    return work.inverted;
}
