/* -T callers: each selected function between its callers and its callees, selected or not. */
#include "cg/view/neighbours.h"
#include "render/report/report.h"
#include "render/text/caption.h"
#include "render/text/rows.h"

typedef struct {
    cg_report report;
    const cg_view *whole;
    cg_links links[2]; /* by cg_direction */
} listing;

static bool shows_calls(const cg_report *report)
{
    return report->graph->has_calls && report->writing->style->numbers &&
           !report->graph->comparison;
}

static void add_calls(cg_report *report, cg_figure calls)
{
    if (shows_calls(report))
        cg_grid_add_cell(&report->grid,
                         calls.known ? cg_caption_count(calls, CG_SCALE_WHOLE).text : "");
}

static int compare_edges(const void *context, cg_id first, cg_id second)
{
    const cg_edge *edges = context, *a = &edges[first], *b = &edges[second];
    int order = CG_COMPARE(b->strength, a->strength);
    return order ? order : CG_COMPARE(b->base_weight.value, a->base_weight.value);
}

static void add_edge(cg_report *report, const cg_edge *edge, cg_direction direction)
{
    static const char *const remarks[][2] = {
        [CG_EDGE_CALL] = {"", ""},
        [CG_EDGE_INLINE] = {[CG_TO_CALLEES] = " (inlined)", [CG_TO_CALLERS] = " (inlined there)"},
        [CG_EDGE_CONTAINS] = {[CG_TO_CALLEES] = " (a part)", [CG_TO_CALLERS] = " (contains it)"}};
    cg_report_add_edge_cost(report, edge->weight, edge->base_weight);
    add_calls(report, edge->calls);
    cg_buffer_add_text(&report->text, direction == CG_TO_CALLERS ? "  <- " : "  -> ");
    cg_report_add_name(report, direction == CG_TO_CALLERS ? edge->from : edge->to);
    cg_buffer_add_text(&report->text, remarks[edge->kind][direction]);
    cg_report_end_row(report, CG_TONE_PLAIN);
}

static void add_edges(listing *work, cg_id node, cg_direction direction)
{
    const cg_links *links = &work->links[direction];
    cg_id *edges = links->arc + links->first[node];
    size_t count = links->first[node + 1] - links->first[node];
    if (work->report.writing->style->numbers)
        cg_ids_sort(edges, count, compare_edges, work->whole->edges.items);
    for (size_t i = 0; i < count; i++)
        add_edge(&work->report, &work->whole->edges.items[edges[i]], direction);
}

static void add_function(listing *work, cg_id id)
{
    cg_report *report = &work->report;
    const cg_node *node = &report->graph->nodes.items[id];
    cg_report_add_node_costs(report, id);
    add_calls(report, node->calls);
    cg_report_add_name(report, id);
    if (report->writing->style->show_line && node->file && !report->graph->grouped) {
        cg_buffer_add_text(&report->text, "  ");
        cg_position_add(&report->text, node->file, node->line);
    }
    cg_report_end_row(report, CG_TONE_STRONG);
    add_edges(work, id, CG_TO_CALLERS);
    add_edges(work, id, CG_TO_CALLEES);
}

static void explain(const cg_view *whole, FILE *out)
{
    bool has_estimate = false;
    for (size_t i = 0; i < whole->edges.count; i++)
        has_estimate |= whole->edges.items[i].weight.known && !whole->edges.items[i].weight.exact;
    if (whole->graph->profile->traits.edges_are_possible)
        fputs("These calls are those that the compiler found possible; they have no costs.\n", out);
    else if (has_estimate && !whole->graph->tree)
        fputs("This profile has no stacks, so a cost with ~ is an estimate.\n", out);
}

static void write_listing(const cg_writing *writing, const cg_view *whole, FILE *out)
{
    listing work = {.report = cg_report_start(writing, out),
                    .whole = whole,
                    .links = {[CG_TO_CALLEES] = cg_view_neighbours(whole, CG_TO_CALLEES),
                              [CG_TO_CALLERS] = cg_view_neighbours(whole, CG_TO_CALLERS)}};
    cg_report_add_node_columns(&work.report);
    if (shows_calls(&work.report))
        cg_grid_add_column(&work.report.grid, "calls", CG_ALIGN_RIGHT);
    cg_buffer heading = {0};
    cg_buffer_format(&heading, "%s, <- from, -> to", whole->graph->noun);
    cg_grid_add_column(&work.report.grid, heading.data, CG_ALIGN_LEFT);
    cg_id_list rows = cg_rows_in_order(writing);
    size_t shown = rows.count;
    if (writing->terminal.rows && !cg_report_is_chosen(writing))
        shown = CG_MIN(shown, CG_REPORT_HOTTEST);
    for (size_t i = 0; i < shown; i++) {
        if (i)
            cg_report_end_row(&work.report, CG_TONE_PLAIN);
        add_function(&work, rows.items[i]);
    }
    explain(whole, out);
    cg_report_finish(&work.report, out);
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
        write_listing(writing, whole, out);
    cg_view_free(whole);
    return ok;
}

const cg_writer cg_callers_writer = {.name = "callers",
                                     .description = "each function with its callers and callees",
                                     .write = write_callers};
