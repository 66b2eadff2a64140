/* An outline from stacks. Each row stands for some frames, and only the rows that matter are ever
 * looked into, so the inverted tree is never built whole. */
#include "cg/view/outline_growth.h"

#include "cg/profile/tree.h"

typedef struct {
    cg_id at;   /* a position in the tree; inverted, a copy */
    cg_id leaf; /* inverted: the copy whose self cost came this way */
} frame;

typedef CG_ARRAY(frame) frame_list;

typedef struct {
    cg_outline_growth *growth;
    const cg_graph *graph;
    const cg_column *self[2];    /* by side */
    cg_column subtrees[2];       /* by side, unless inverted */
    cg_id *caller;               /* inverted, by copy: the nearest kept frame of another node */
    CG_ARRAY(frame_list) frames; /* by row */
    frame_list *offered_frames;  /* by node */
    cg_id *offer_of;             /* by node, while it has offered frames */
} walk;

static bool is_kept(const walk *work, cg_id copy)
{
    return work->growth->view->kept[work->graph->node_of[copy]];
}

static void offer(walk *work, cg_id copy, frame where)
{
    cg_outline_growth *growth = work->growth;
    cg_id node = work->graph->node_of[copy];
    if (!work->offered_frames[node].count) {
        work->offer_of[node] = (cg_id)growth->offered.count;
        CG_PUSH(growth->offered, (cg_outline_row){.node = node});
    }
    CG_PUSH(work->offered_frames[node], where);
    cg_outline_row *row = &growth->offered.items[work->offer_of[node]];
    for (size_t side = 0; side < growth->sides; side++)
        cg_figure_add(&row->costs[side].stack, growth->inverted
                                                   ? cg_column_figure(work->self[side], where.leaf)
                                                   : cg_column_figure(&work->subtrees[side], copy));
}

/* Takes the self cost of the row's own frames among these positions, and offers the others. */
static void look_below(walk *work, cg_id row_id, cg_id position, cg_id end)
{
    const cg_tree *tree = work->graph->tree;
    cg_outline_row *row = &work->growth->rows.items[row_id];
    while (position < end) {
        cg_id copy = cg_tree_copy(tree, position);
        bool is_own = work->graph->node_of[copy] == row->node;
        if (!is_own && is_kept(work, copy)) {
            offer(work, copy, (frame){position, CG_NONE});
            position = tree->end[position];
            continue;
        }
        for (size_t side = 0; is_own && side < work->growth->sides; side++)
            cg_figure_add(&row->costs[side].self, cg_column_figure(work->self[side], copy));
        position++;
    }
}

static void offer_first_rows(walk *work)
{
    cg_id count = (cg_id)work->graph->tree->count;
    if (!work->growth->inverted) {
        look_below(work, 0, 0, count);
        return;
    }
    for (cg_id copy = 0; copy < count; copy++) {
        if (is_kept(work, copy) && (cg_column_value(work->self[0], copy) ||
                                    cg_column_value(work->self[work->growth->sides - 1], copy)))
            offer(work, copy, (frame){copy, copy});
    }
}

static void offer_children(walk *work, cg_id row)
{
    frame_list frames = work->frames.items[row];
    for (size_t i = 0; i < frames.count; i++) {
        cg_id at = frames.items[i].at;
        if (!work->growth->inverted)
            look_below(work, row, at, work->graph->tree->end[at]);
        else if (work->caller[at] != CG_NONE)
            offer(work, work->caller[at], (frame){work->caller[at], frames.items[i].leaf});
    }
    free(frames.items);
}

/* The new rows take their frames along. */
static void adopt(walk *work, cg_id row)
{
    cg_outline_growth *growth = work->growth;
    size_t offers = growth->offered.count;
    cg_outline_adopt(growth, row);
    while (work->frames.count < growth->rows.count) {
        cg_id node = growth->rows.items[work->frames.count].node;
        frame_list frames = {0};
        if (node != CG_NONE) {
            frames = work->offered_frames[node];
            work->offered_frames[node] = (frame_list){0};
        }
        CG_PUSH(work->frames, frames);
    }
    for (size_t i = 0; i < offers; i++) {
        frame_list *frames = &work->offered_frames[growth->offered.items[i].node];
        free(frames->items);
        *frames = (frame_list){0};
    }
}

static cg_id *find_callers(const walk *work)
{
    const cg_profile *profile = work->graph->profile;
    const cg_id *node_of = work->graph->node_of;
    cg_id *kept_above = cg_ids_new(profile->copies.count);
    cg_id *caller = cg_ids_new(profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_id above = profile->copies.items[copy].parent;
        if (above != CG_NONE && !is_kept(work, above))
            above = kept_above[above];
        kept_above[copy] = above;
        caller[copy] = above != CG_NONE && node_of[above] == node_of[copy] ? caller[above] : above;
    }
    free(kept_above);
    return caller;
}

/* The tree keeps only one sum at a time. */
static cg_column sum_subtrees(const cg_graph *graph, const cg_column *self)
{
    const cg_column *sums = cg_tree_sum(graph->tree, graph->profile, self);
    cg_column own = {0};
    for (cg_id copy = 0; copy < graph->tree->count; copy++) {
        cg_column_add(&own, copy, cg_column_value(sums, copy));
        cg_column_mark(&own, copy, cg_column_marks(sums, copy));
    }
    return own;
}

void cg_outline_grow_from_stacks(cg_outline_growth *growth)
{
    const cg_graph *graph = growth->view->graph;
    walk work = {.growth = growth,
                 .graph = graph,
                 .self = {&graph->profile->metrics.items[graph->metric].self,
                          graph->comparison ? &graph->comparison->base->self : NULL},
                 .offered_frames = CG_NEW(frame_list, graph->nodes.count),
                 .offer_of = CG_NEW(cg_id, graph->nodes.count)};
    if (growth->inverted)
        work.caller = find_callers(&work);
    for (size_t side = 0; !growth->inverted && side < CG_COUNT(work.self); side++) {
        if (work.self[side])
            work.subtrees[side] = sum_subtrees(graph, work.self[side]);
    }
    CG_PUSH(work.frames, (frame_list){0});
    offer_first_rows(&work);
    adopt(&work, 0);
    for (cg_id row = 1; row < growth->rows.count; row++) {
        offer_children(&work, row);
        adopt(&work, row);
    }
    cg_column_free(&work.subtrees[0]);
    cg_column_free(&work.subtrees[1]);
    void *arrays[] = {work.caller, work.frames.items, work.offered_frames, work.offer_of};
    cg_free_all(arrays, CG_COUNT(arrays));
}
