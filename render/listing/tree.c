/* -T tree: the call tree, from the top or from the leaves. It is indented only where it branches,
 * so that a deep stack stays on the screen. */
#include "cg/tree/from_arcs.h"
#include "render/listing/listing.h"

enum { LEAST_PERCENT = 1, MOST_DEPTH = 256 };

typedef struct {
    cg_id frame;     /* CG_NONE for a row that stands for the siblings that were left out */
    size_t left_out; /* how many those are */
    cg_call_cost total;
    size_t depth;           /* from 1 */
    bool is_first, is_last; /* among its siblings */
} tree_row;

typedef struct {
    cg_listing listing;
    cg_call_tree tree;
    CG_ARRAY(tree_row) waiting;          /* rows still to be written; the last is the next */
    cg_buffer margin;                    /* the branch lines that pass the current row */
    size_t margin_bytes[MOST_DEPTH + 2]; /* by depth: how much of the margin the children inherit */
} drawing;

static int by_falling_cost(const void *context, cg_id a, cg_id b)
{
    const cg_call_tree *tree = context;
    int order = CG_COMPARE(cg_call_tree_percent(tree, tree->items[b].total),
                           cg_call_tree_percent(tree, tree->items[a].total));
    return order ? order : CG_COMPARE(tree->items[a].node, tree->items[b].node);
}

/* Makes the frame's children the next rows. Those too small or too deep share one last row. */
static void queue_children(drawing *work, cg_id parent, size_t depth)
{
    const cg_call_tree *tree = &work->tree;
    cg_id_list shown = {0};
    tree_row rest = {.frame = CG_NONE, .depth = depth};
    for (cg_id child = tree->items[parent].first_child; child != CG_NONE;
         child = tree->items[child].next_sibling) {
        double percent = cg_call_tree_percent(tree, tree->items[child].total);
        if (percent >= LEAST_PERCENT && depth <= MOST_DEPTH) {
            CG_PUSH(shown, child);
        } else if (percent > 0) {
            cg_call_cost_add(&rest.total, tree->items[child].total);
            rest.left_out++;
        }
    }
    cg_ids_sort(shown.items, shown.count, by_falling_cost, tree);
    size_t last = work->waiting.count;
    if (cg_call_tree_percent(tree, rest.total) >= LEAST_PERCENT)
        CG_PUSH(work->waiting, rest);
    for (size_t i = shown.count; i--;) {
        cg_id child = shown.items[i];
        CG_PUSH(work->waiting,
                (tree_row){.frame = child, .total = tree->items[child].total, .depth = depth});
    }
    if (work->waiting.count > last) {
        work->waiting.items[last].is_last = true;
        work->waiting.items[work->waiting.count - 1].is_first = true;
    }
    free(shown.items);
}

static void add_branches(drawing *work, const tree_row *row)
{
    cg_buffer_truncate(&work->margin, work->margin_bytes[row->depth - 1]);
    cg_buffer_add(&work->listing.text, cg_buffer_span(&work->margin));
    if (!row->is_first || !row->is_last) {
        cg_buffer_add_text(&work->listing.text, row->is_last ? "\xe2\x94\x94 " : "\xe2\x94\x9c ");
        cg_buffer_add_text(&work->margin, row->is_last ? "  " : "\xe2\x94\x82 ");
    }
    work->margin_bytes[row->depth] = work->margin.length;
}

static void add_cost(cg_listing *listing, cg_call_cost cost, bool is_self)
{
    cg_figure before = listing->graph->comparison ? cg_call_cost_before(cost) : (cg_figure){0};
    cg_listing_add_cost(listing, cg_call_cost_after(cost), before, is_self);
}

static void add_row(drawing *work, const tree_row *row)
{
    cg_listing *listing = &work->listing;
    const cg_call_frame *frame = row->frame == CG_NONE ? NULL : &work->tree.items[row->frame];
    bool inverted = listing->writing->style->invert;
    bool total_is_self = inverted && row->depth == 1;
    if (!inverted && frame)
        add_cost(listing, frame->self, true);
    else if (!inverted)
        cg_listing_add_cost(listing, (cg_figure){0}, (cg_figure){0}, true);
    add_cost(listing, row->total, total_is_self);
    add_branches(work, row);
    if (frame)
        cg_listing_add_name(listing, frame->node);
    else
        cg_buffer_format(&listing->text, "(%zu more)", row->left_out);
    cg_listing_end_row(listing, total_is_self ? CG_TONE_STRONG : CG_TONE_PLAIN);
}

static void add_rows(drawing *work)
{
    queue_children(work, 0, 1);
    while (work->waiting.count) {
        tree_row row = work->waiting.items[--work->waiting.count];
        add_row(work, &row);
        if (row.frame != CG_NONE)
            queue_children(work, row.frame, row.depth + 1);
    }
}

static cg_call_tree tree_of(const cg_view *view, bool inverted)
{
    /* The extra level is what the rows that say "(N more)" count. */
    cg_call_tree_limits limits = {LEAST_PERCENT, MOST_DEPTH + 1};
    if (!view->graph->tree)
        return cg_call_tree_from_arcs(view, inverted, limits);
    cg_call_tree top_down = cg_call_tree_of(view);
    if (!inverted)
        return top_down;
    cg_call_tree bottom_up = cg_call_tree_invert(&top_down, limits);
    free(top_down.items);
    return bottom_up;
}

static void explain(const cg_writing *writing, FILE *out)
{
    fprintf(out, "A row without a branch %s the one above. Rows below %d%% are left out.\n",
            writing->style->invert ? "leads to" : "is under", LEAST_PERCENT);
    if (!writing->view->graph->tree)
        fputs("This profile has no stacks: ~ marks an estimate, which takes a function's cost to "
              "divide alike for all its callers.\n",
              out);
}

static void draw(const cg_writing *writing, const cg_view *view, FILE *out)
{
    drawing work = {.listing = cg_listing_start(writing, out),
                    .tree = tree_of(view, writing->style->invert)};
    if (writing->style->invert)
        cg_listing_add_cost_columns(&work.listing, "self");
    else
        cg_listing_add_node_columns(&work.listing);
    cg_grid_add_column(&work.listing.grid, view->graph->noun, CG_ALIGN_LEFT);
    add_rows(&work);
    explain(writing, out);
    cg_listing_finish(&work.listing, out);
    cg_buffer_free(&work.margin);
    free(work.waiting.items);
    free(work.tree.items);
}

static bool write_tree(const cg_writing *writing, FILE *out)
{
    const cg_graph *graph = writing->view->graph;
    if (graph->grouped && !graph->tree)
        return cg_fail_usage(writing->err,
                             "-T tree with -group needs whole stacks, and %s profiles have none",
                             graph->profile->format);
    if (!graph->tree && !cg_can_divide_arcs(graph))
        return cg_fail_usage(writing->err,
                             "-T tree needs stacks, or calls with costs, and this %s profile has "
                             "neither; try -T callers",
                             graph->profile->format);
    cg_view *view = cg_view_new(graph, writing->view->kept);
    bool ok = graph->tree || cg_view_project(view, writing->err);
    if (ok)
        draw(writing, view, out);
    cg_view_free(view);
    return ok;
}

const cg_writer cg_tree_writer = {.name = "tree",
                                  .description = "the call tree; with -invert, from the leaves",
                                  .write = write_tree};
