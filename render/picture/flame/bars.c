#include "render/picture/flame/bars.h"

/* After ROWS_ALWAYS_DRAWN rows, the picture ends once no bar has this share of the width. Otherwise
 * a few stacks too thin to label could make it several times as tall. */
static const double LEAST_ROW_SHARE = 0.04;
enum { ROWS_ALWAYS_DRAWN = 24 };

static const double LEAST_MERGED_BAR_PT = 1.5;

typedef struct {
    const cg_call_tree *frames;
    cg_flame_room room;
    double *widths; /* by frame */
    cg_id_list children;
    cg_flame_layout layout;
} placing;

double cg_flame_weight(const cg_graph *graph, cg_call_cost cost)
{
    long double weight = cg_amount_value(cost.after, graph->scale);
    if (graph->comparison)
        weight += cg_amount_value(cost.before, graph->comparison->scale);
    return (double)weight;
}

static int by_falling_width(const void *context, cg_id a, cg_id b)
{
    const placing *p = context;
    int order = CG_COMPARE(p->widths[b], p->widths[a]);
    return order ? order : CG_COMPARE(p->frames->items[a].node, p->frames->items[b].node);
}

static void list_children(placing *p, const cg_call_frame *parent)
{
    p->children.count = 0;
    for (cg_id child = parent->first_child; child != CG_NONE;
         child = p->frames->items[child].next_sibling) {
        if (p->widths[child] > 0)
            CG_PUSH(p->children, child);
    }
    cg_ids_sort(p->children.items, p->children.count, by_falling_width, p);
}

static void place_children(placing *p, cg_id above, double least_width)
{
    cg_flame_bar parent = {.frame = p->frames->items};
    if (above != CG_NONE)
        parent = p->layout.bars.items[above];
    list_children(p, parent.frame);
    cg_flame_bar rest = {
        .above = above, .row = p->layout.rows, .left = parent.left, .right = parent.left};
    for (size_t i = 0; i < p->children.count; i++) {
        const cg_call_frame *frame = &p->frames->items[p->children.items[i]];
        double width = p->widths[p->children.items[i]];
        rest.right += width;
        if (width < least_width) {
            rest.merged_count++;
            cg_call_cost_add(&rest.total, frame->total);
            continue;
        }
        cg_flame_bar bar = rest;
        bar.frame = frame;
        bar.total = frame->total;
        CG_PUSH(p->layout.bars, bar);
        rest.left = rest.right;
    }
    if (rest.right - rest.left >= LEAST_MERGED_BAR_PT)
        CG_PUSH(p->layout.bars, rest);
}

/* The least width of a frame in the next row, given the current row, which is the bars from `start`
 * on. If the picture must end here, the result is so large that all frames are merged. */
static double least_width_below(const placing *p, size_t start)
{
    double widest = 0;
    for (size_t i = start; i < p->layout.bars.count; i++) {
        const cg_flame_bar *bar = &p->layout.bars.items[i];
        widest = bar->frame ? CG_MAX(widest, bar->right - bar->left) : widest;
    }
    bool is_spiky = p->layout.rows >= ROWS_ALWAYS_DRAWN && widest < LEAST_ROW_SHARE * p->room.width;
    return is_spiky || p->layout.rows >= p->room.most_rows ? 2 * p->room.width
                                                           : p->room.least_width;
}

static void place_rows(placing *p)
{
    place_children(p, CG_NONE, p->room.least_width);
    for (size_t start = 0, end; start < (end = p->layout.bars.count); start = end) {
        p->layout.rows++;
        double least_width = least_width_below(p, start);
        for (size_t i = start; i < end; i++) {
            if (p->layout.bars.items[i].frame)
                place_children(p, (cg_id)i, least_width);
        }
    }
}

cg_flame_layout cg_flame_lay_out(const cg_graph *graph, const cg_call_tree *frames,
                                 cg_flame_room room)
{
    placing p = {frames, room, .widths = CG_NEW(double, frames->count)};
    double whole = cg_flame_weight(graph, frames->items[0].total);
    for (cg_id i = 1; whole > 0 && i < frames->count; i++)
        p.widths[i] = room.width * (cg_flame_weight(graph, frames->items[i].total) / whole);
    place_rows(&p);
    free(p.widths);
    free(p.children.items);
    return p.layout;
}
