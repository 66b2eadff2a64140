/* -T tree: the call tree, from the top or from the leaves. It is indented only where it branches,
 * so that a deep stack stays on the screen. */
#include "cg/view/outline.h"
#include "render/listing/listing.h"

typedef struct {
    cg_listing listing;
    cg_outline outline;
    cg_buffer margin; /* the branches that pass the row in hand */
    size_t
        margin_bytes[CG_OUTLINE_MOST_DEPTH + 2]; /* by depth: how much of it the children share */
} drawing;

static bool is_last_child(const cg_outline *outline, cg_id id)
{
    const cg_outline_row *parent = &outline->items[outline->items[id].parent];
    return id + 1 == parent->first_child + parent->child_count;
}

static void add_branches(drawing *work, cg_id id)
{
    const cg_outline_row *row = &work->outline.items[id];
    cg_buffer_truncate(&work->margin, work->margin_bytes[row->depth - 1]);
    cg_buffer_add(&work->listing.text, cg_buffer_span(&work->margin));
    if (work->outline.items[row->parent].child_count > 1) {
        bool is_last = is_last_child(&work->outline, id);
        cg_buffer_add_text(&work->listing.text, is_last ? "\xe2\x94\x94 " : "\xe2\x94\x9c ");
        cg_buffer_add_text(&work->margin, is_last ? "  " : "\xe2\x94\x82 ");
    }
    work->margin_bytes[row->depth] = work->margin.length;
}

static void add_row(drawing *work, cg_id id)
{
    cg_listing *listing = &work->listing;
    const cg_outline_row *row = &work->outline.items[id];
    bool inverted = listing->writing->style->invert;
    if (!inverted)
        cg_listing_add_cost(listing, row->costs[0].self, row->costs[1].self, true);
    cg_listing_add_cost(listing, row->costs[0].stack, row->costs[1].stack,
                        inverted && row->depth == 1);
    add_branches(work, id);
    if (row->node == CG_NONE)
        cg_buffer_format(&listing->text, "(%u more)", (unsigned)row->left_out);
    else
        cg_listing_add_name(listing, row->node);
    cg_listing_end_row(listing, inverted && row->depth == 1 ? CG_TONE_STRONG : CG_TONE_PLAIN);
}

/* In depth-first order; 0 after the last. */
static cg_id next_row(const cg_outline *outline, cg_id id)
{
    if (outline->items[id].child_count)
        return outline->items[id].first_child;
    while (id && is_last_child(outline, id))
        id = outline->items[id].parent;
    return id ? id + 1 : 0;
}

static void explain(const cg_writing *writing, FILE *out)
{
    fprintf(out, "A row without a branch %s the one above. Rows below %d%% are left out.\n",
            writing->style->invert ? "leads to" : "is under", CG_OUTLINE_LEAST_PERCENT);
    if (!writing->view->graph->tree)
        fputs("This profile has no stacks: ~ marks an estimate, which takes a function's cost to "
              "divide alike for all its callers.\n",
              out);
}

static void draw(const cg_writing *writing, const cg_view *view, FILE *out)
{
    drawing work = {.listing = cg_listing_start(writing, out),
                    .outline = cg_outline_new(view, writing->style->invert)};
    if (writing->style->invert)
        cg_listing_add_cost_columns(&work.listing, "self");
    else
        cg_listing_add_node_columns(&work.listing);
    cg_grid_add_column(&work.listing.grid, view->graph->noun, CG_ALIGN_LEFT);
    for (cg_id id = next_row(&work.outline, 0); id; id = next_row(&work.outline, id))
        add_row(&work, id);
    explain(writing, out);
    cg_listing_finish(&work.listing, out);
    cg_buffer_free(&work.margin);
    free(work.outline.items);
}

static bool write_tree(const cg_writing *writing, FILE *out)
{
    const cg_graph *graph = writing->view->graph;
    if (graph->grouped && !graph->tree)
        return cg_fail_usage(writing->err,
                             "-T tree with -group needs whole stacks, and %s profiles have none",
                             graph->profile->format);
    if (!cg_can_outline(graph))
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
