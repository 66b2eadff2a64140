/* -T callers: each selected function between its callers and its callees, selected or not. */
#include "cg/view/neighbours.h"
#include "render/listing/listing.h"
#include "render/text/caption.h"
#include "render/text/rows.h"

typedef struct {
    cg_listing listing;
    const cg_view *whole;
    cg_links links[2]; /* by cg_direction */
    bool has_estimate; /* among the edges so far */
} walk;

static bool shows_calls(const cg_listing *listing)
{
    bool has_calls = listing->graph->has_calls || listing->graph->profile->arc_calls.values;
    return has_calls && listing->writing->style->numbers && !listing->graph->comparison;
}

static void add_calls(cg_listing *listing, cg_figure calls)
{
    if (shows_calls(listing))
        cg_grid_add_cell(&listing->grid,
                         calls.known ? cg_caption_count(calls, CG_SCALE_WHOLE).text : "");
}

static int compare_edges(const void *context, cg_id first, cg_id second)
{
    const cg_edge *edges = context, *a = &edges[first], *b = &edges[second];
    int order = CG_COMPARE(b->strength, a->strength);
    return order ? order : CG_COMPARE(b->base_weight.value, a->base_weight.value);
}

static void add_edge(cg_listing *listing, const cg_edge *edge, cg_direction direction)
{
    static const char *const remarks[][2] = {
        [CG_EDGE_CALL] = {"", ""},
        [CG_EDGE_INLINE] = {[CG_TO_CALLEES] = " (inlined)", [CG_TO_CALLERS] = " (inlined there)"},
        [CG_EDGE_CONTAINS] = {[CG_TO_CALLEES] = " (a part)", [CG_TO_CALLERS] = " (contains it)"}};
    cg_listing_add_edge_cost(listing, edge->weight, edge->base_weight);
    add_calls(listing, edge->calls);
    cg_buffer_add_text(&listing->text, direction == CG_TO_CALLERS ? "  <- " : "  -> ");
    cg_listing_add_name(listing, direction == CG_TO_CALLERS ? edge->from : edge->to);
    cg_buffer_add_text(&listing->text, remarks[edge->kind][direction]);
    cg_listing_end_row(listing, CG_TONE_PLAIN);
}

static void add_edges(walk *work, cg_id node, cg_direction direction)
{
    const cg_links *links = &work->links[direction];
    cg_id *edges = links->arc + links->first[node];
    size_t count = links->first[node + 1] - links->first[node];
    if (work->listing.writing->style->numbers)
        cg_ids_sort(edges, count, compare_edges, work->whole->edges.items);
    for (size_t i = 0; i < count; i++) {
        const cg_edge *edge = &work->whole->edges.items[edges[i]];
        work->has_estimate |= edge->weight.known && !edge->weight.exact;
        add_edge(&work->listing, edge, direction);
    }
}

static void add_function(walk *work, cg_id id)
{
    cg_listing *listing = &work->listing;
    const cg_node *node = &listing->graph->nodes.items[id];
    cg_listing_add_node_costs(listing, id);
    add_calls(listing, node->calls);
    cg_listing_add_name(listing, id);
    if (listing->writing->style->show_line && node->file && !listing->graph->grouped) {
        cg_buffer_add_text(&listing->text, "  ");
        cg_position_add(&listing->text, node->file, node->line);
    }
    cg_listing_end_row(listing, CG_TONE_STRONG);
    add_edges(work, id, CG_TO_CALLERS);
    add_edges(work, id, CG_TO_CALLEES);
}

static void explain(const walk *work, FILE *out)
{
    const cg_graph *graph = work->listing.graph;
    if (graph->profile->traits.edges_are_possible)
        fputs("These calls are those that the compiler found possible; they have no costs.\n", out);
    else if (work->has_estimate && !graph->tree)
        fputs("This profile has no stacks, so a cost with ~ is an estimate.\n", out);
}

static void write_functions(const cg_writing *writing, const cg_view *whole, FILE *out)
{
    walk work = {.listing = cg_listing_start(writing, out),
                 .whole = whole,
                 .links = {[CG_TO_CALLEES] = cg_view_neighbours(whole, CG_TO_CALLEES),
                           [CG_TO_CALLERS] = cg_view_neighbours(whole, CG_TO_CALLERS)}};
    cg_listing_add_node_columns(&work.listing);
    if (shows_calls(&work.listing))
        cg_grid_add_column(&work.listing.grid, "calls", CG_ALIGN_RIGHT);
    cg_buffer heading = {0};
    cg_buffer_format(&heading, "%s, <- from, -> to", whole->graph->noun);
    cg_grid_add_column(&work.listing.grid, heading.data, CG_ALIGN_LEFT);
    cg_id_list rows = cg_rows_in_order(writing);
    size_t shown = rows.count;
    if (writing->terminal.rows && !cg_listing_is_chosen(writing))
        shown = CG_MIN(shown, CG_LISTING_HOTTEST);
    for (size_t i = 0; i < shown; i++) {
        if (i)
            cg_listing_end_row(&work.listing, CG_TONE_PLAIN);
        add_function(&work, rows.items[i]);
    }
    explain(&work, out);
    cg_listing_finish(&work.listing, out);
    cg_rows_write_rest(writing, &rows, shown, out);
    cg_links_free(&work.links[CG_TO_CALLEES]);
    cg_links_free(&work.links[CG_TO_CALLERS]);
    cg_buffer_free(&heading);
    free(rows.items);
}

static bool write_callers(const cg_writing *writing, FILE *out)
{
    cg_view *whole = cg_view_new(writing->view->graph, NULL);
    bool ok = cg_view_project(whole, writing->err);
    if (ok)
        write_functions(writing, whole, out);
    cg_view_free(whole);
    return ok;
}

const cg_writer cg_callers_writer = {.name = "callers",
                                     .description = "each function with its callers and callees",
                                     .write = write_callers};
