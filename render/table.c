/* The table: mlprof's for an MLton profile, to the byte, and the same layout for all others. */
#include <math.h>

#include "render/text/caption.h"
#include "render/text/columns.h"
#include "render/text/grid.h"
#include "render/text/heading.h"

/* One C++ template would otherwise push every row's figures off the screen. */
enum { WIDEST_NAME = 72 };

static bool follows_mlprof(const cg_graph *graph)
{
    return graph->profile->traits.follows_mlprof;
}

static bool has_row(const cg_writing *writing, cg_id id)
{
    const cg_graph *graph = writing->view->graph;
    const cg_node *node = &graph->nodes.items[id];
    const cg_change *change = graph->comparison ? &graph->comparison->changes[id] : NULL;
    if (!writing->style->numbers || cg_caption_has_cost(node) ||
        (change && (change->base_self.value || change->base_stack.value)))
        return true;
    /* A count profile doubles as a coverage report. */
    if (follows_mlprof(graph))
        return strcmp(graph->unit, "count") == 0 && node->file;
    return writing->style->selected || node->calls.value || !node->self.known;
}

/* The order by the figure of -sort, or if that is a tie by the other. */
static int by_sort_key(const cg_style *style, int by_self, int by_stack)
{
    if (style->sort == CG_SORT_SELF)
        return by_self ? by_self : by_stack;
    return by_stack ? by_stack : by_self;
}

/* Changes within noise only order the rows that the others leave tied. */
static int compare_changes(const cg_style *style, const cg_change *a, const cg_change *b)
{
    double self_a = fabs(a->self_percent), stack_a = fabs(a->stack_percent);
    double self_b = fabs(b->self_percent), stack_b = fabs(b->stack_percent);
    int by_self = CG_COMPARE(b->significant_self ? self_b : 0, a->significant_self ? self_a : 0);
    int by_stack =
        CG_COMPARE(b->significant_stack ? stack_b : 0, a->significant_stack ? stack_a : 0);
    if (by_self || by_stack)
        return by_sort_key(style, by_self, by_stack);
    return by_sort_key(style, CG_COMPARE(self_b, self_a), CG_COMPARE(stack_b, stack_a));
}

static int compare_rows(const void *context, cg_id first, cg_id second)
{
    const cg_writing *writing = context;
    const cg_graph *graph = writing->view->graph;
    const cg_node *a = &graph->nodes.items[first], *b = &graph->nodes.items[second];
    int order = 0;
    if (graph->comparison)
        order = compare_changes(writing->style, &graph->comparison->changes[first],
                                &graph->comparison->changes[second]);
    if (!order)
        order = by_sort_key(writing->style, CG_COMPARE(b->self.value, a->self.value),
                            CG_COMPARE(b->stack.value, a->stack.value));
    return order ? order : strcmp(a->name, b->name);
}

static void add_name(cg_buffer *name, const cg_writing *writing, cg_id id)
{
    const cg_graph *graph = writing->view->graph;
    const cg_node *node = &graph->nodes.items[id];
    bool shows_position = writing->style->show_line && node->file && !graph->grouped;
    if ((follows_mlprof(graph) && !graph->comparison) || shows_position)
        cg_buffer_add_text(name, node->name);
    else
        cg_caption_add_name(name, graph, node);
    if (shows_position) {
        cg_buffer_add_text(name, "  ");
        cg_position_add(name, node->file, node->line);
    }
    if (node->context && (!follows_mlprof(graph) || graph->comparison))
        cg_buffer_format(name, " [%s]", node->context);
    if (cg_caption_side(graph, id))
        cg_buffer_format(name, " (%s)", cg_caption_side(graph, id));
}

static bool shows_changes(const cg_writing *writing)
{
    return writing->view->graph->comparison && writing->style->numbers;
}

static bool shows_calls(const cg_writing *writing)
{
    return writing->view->graph->has_calls && writing->style->numbers && !shows_changes(writing);
}

static void add_headings(cg_grid *grid, const cg_writing *writing)
{
    static const char *const of_changes[] = {"self before",  "after", "change",
                                             "stack before", "after", "change"};
    const cg_graph *graph = writing->view->graph;
    cg_grid_add_column(grid, graph->noun, CG_ALIGN_LEFT);
    if (shows_changes(writing)) {
        for (size_t i = 0; i < CG_COUNT(of_changes) / (graph->has_stack ? 1 : 2); i++)
            cg_grid_add_column(grid, of_changes[i], CG_ALIGN_RIGHT);
        return;
    }
    cg_cells cells = cg_caption_cells(graph, &(cg_node){0}, writing->style);
    for (size_t i = 0; i < cells.count; i++)
        cg_grid_add_column(grid, cells.headings[i], CG_ALIGN_RIGHT);
    if (shows_calls(writing))
        cg_grid_add_column(grid, "calls", CG_ALIGN_RIGHT);
}

static void add_side(cg_grid *grid, const cg_writing *writing, cg_figure figure, cg_scale scale)
{
    cg_grid_add_cell(grid, writing->style->raw
                               ? cg_caption_count(figure, scale).text
                               : cg_caption_amount(figure, scale, writing->view->graph->unit).text);
}

static void add_change(cg_grid *grid, const cg_writing *writing, cg_figure before, cg_figure after,
                       double percent, bool significant)
{
    const cg_graph *graph = writing->view->graph;
    add_side(grid, writing, before, graph->comparison->scale);
    add_side(grid, writing, after, graph->scale);
    cg_amount change = cg_caption_change(percent, significant, writing->style->precision);
    cg_grid_add_cell(grid, before.known && after.known ? change.text : "-");
}

static void add_figures(cg_grid *grid, const cg_writing *writing, cg_id id)
{
    const cg_graph *graph = writing->view->graph;
    const cg_node *node = &graph->nodes.items[id];
    if (shows_changes(writing)) {
        const cg_change *change = &graph->comparison->changes[id];
        add_change(grid, writing, change->base_self, node->self, change->self_percent,
                   change->significant_self);
        if (graph->has_stack)
            add_change(grid, writing, change->base_stack, node->stack, change->stack_percent,
                       change->significant_stack);
        return;
    }
    cg_cells cells = cg_caption_cells(graph, node, writing->style);
    for (size_t i = 0; i < cells.count; i++)
        cg_grid_add_cell(grid, cells.texts[i].text);
    if (shows_calls(writing))
        cg_grid_add_cell(grid, cg_caption_count(node->calls, CG_SCALE_WHOLE).text);
}

static cg_id_list ordered_rows(const cg_writing *writing)
{
    cg_id_list rows = {0};
    for (size_t i = 0; i < writing->view->nodes.count; i++) {
        if (has_row(writing, writing->view->nodes.items[i]))
            CG_PUSH(rows, writing->view->nodes.items[i]);
    }
    if (writing->style->numbers)
        cg_ids_sort(rows.items, rows.count, compare_rows, writing);
    return rows;
}

/* Without costs, calls that came or went are half of what a comparison has to tell. */
static void write_changed_calls(const cg_view *view, FILE *out)
{
    const cg_node *nodes = view->graph->nodes.items;
    const char *gap = "\n";
    for (size_t i = 0; i < view->edges.count; i++) {
        const cg_edge *edge = &view->edges.items[i];
        if (!edge->side)
            continue;
        fprintf(out, "%s%s -> %s (%s)\n", gap, nodes[edge->from].id, nodes[edge->to].id,
                edge->side == CG_SIDE_NEW ? "added" : "removed");
        gap = "";
    }
}

static bool write_table(const cg_writing *writing, FILE *out)
{
    const cg_graph *graph = writing->view->graph;
    cg_columns extra = {0};
    if (!cg_columns_add(&extra, graph, writing->style->columns, writing->err)) {
        cg_columns_free(&extra);
        return false;
    }
    const cg_text_column *columns = extra.columns.items;
    cg_grid grid = {.widest = follows_mlprof(graph) ? 0 : WIDEST_NAME};
    add_headings(&grid, writing);
    for (size_t i = 0; i < extra.columns.count; i++)
        cg_grid_add_column(&grid, columns[i].key,
                           columns[i].is_metric ? CG_ALIGN_RIGHT : CG_ALIGN_LEFT);
    cg_id_list rows = ordered_rows(writing);
    cg_buffer name = {0};
    for (size_t i = 0; i < rows.count; i++) {
        cg_buffer_truncate(&name, 0);
        add_name(&name, writing, rows.items[i]);
        cg_grid_add_cell(&grid, cg_buffer_text(&name));
        add_figures(&grid, writing, rows.items[i]);
        for (size_t column = 0; column < extra.columns.count; column++) {
            const char *value = columns[column].values[rows.items[i]];
            cg_grid_add_cell(&grid, value ? value : "-");
        }
    }
    if (writing->style->numbers)
        cg_heading_write(graph, writing->style, out);
    cg_grid_finish(&grid, out);
    write_changed_calls(writing->view, out);
    cg_buffer_free(&name);
    free(rows.items);
    cg_columns_free(&extra);
    return true;
}

const cg_writer cg_table_writer = {
    .name = "txt", .alias = "table", .description = "the table", .write = write_table};
