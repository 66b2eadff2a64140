/* The table output. For an MLton profile it matches mlprof's byte for byte. Other profiles get the
 * same layout, fitted to the terminal if the output is one. */
#include "render/text/caption.h"
#include "render/text/columns.h"
#include "render/text/grid.h"
#include "render/text/heading.h"
#include "render/text/history.h"
#include "render/text/rows.h"

enum { FEWEST_ROWS = 10 };

typedef struct {
    const cg_writing *writing;
    const cg_graph *graph;
    const cg_style *style;
    bool is_mlprofs;
    cg_terminal terminal;
    cg_columns extra;
    cg_short_names names;
    cg_short_names narrow; /* shorter names, for terminal rows in which a remark follows the name */
    cg_grid grid;
} table;

static bool shows_changes(const table *work)
{
    return work->graph->comparison && work->style->numbers;
}

static bool shows_calls(const table *work)
{
    return work->graph->has_calls && work->style->numbers && !shows_changes(work);
}

static bool shows_amounts(const table *work)
{
    return work->terminal.columns && work->style->numbers && !work->style->raw &&
           !work->style->absolute;
}

static bool shows_position(const table *work, const cg_node *node)
{
    return work->style->show_line && node->file && !work->graph->grouped;
}

static void add_after_name(cg_buffer *out, const table *work, cg_id id)
{
    const cg_node *node = &work->graph->nodes.items[id];
    if (shows_position(work, node)) {
        cg_buffer_add_text(out, "  ");
        cg_position_add(out, node->file, node->line);
    }
    if (!work->is_mlprofs)
        cg_rows_add_remarks(out, work->graph, &work->names, id);
}

static void add_name(cg_buffer *out, const table *work, cg_id id)
{
    const cg_node *node = &work->graph->nodes.items[id];
    add_after_name(out, work, id);
    const char *name = out->length && work->narrow.of ? work->narrow.of[id] : work->names.of[id];
    bool is_told_by_position =
        shows_position(work, node) && cg_span_is(cg_node_full_name(work->graph, node), name);
    cg_buffer_truncate(out, 0);
    cg_buffer_add_text(out, work->is_mlprofs || is_told_by_position ? node->name : name);
    add_after_name(out, work, id);
}

/* Confidence intervals are left out on a narrow terminal, where they would leave no room for
 * names. */
static bool shows_intervals(const table *work)
{
    const size_t least_columns = 130;
    return work->graph->comparison->tested &&
           (!work->terminal.columns || work->terminal.columns >= least_columns);
}

static void add_figure_headings(table *work)
{
    static const char *const of_changes[] = {"self before",  "after", "change",
                                             "stack before", "after", "change"};
    if (shows_changes(work)) {
        for (size_t i = 0; i < CG_COUNT(of_changes) / (work->graph->has_stack ? 1 : 2); i++)
            cg_grid_add_column(&work->grid, of_changes[i], CG_ALIGN_RIGHT);
        if (shows_intervals(work))
            cg_grid_add_column(&work->grid, "self interval", CG_ALIGN_RIGHT);
        if (shows_intervals(work) && work->graph->has_stack)
            cg_grid_add_column(&work->grid, "stack interval", CG_ALIGN_RIGHT);
        return;
    }
    cg_cells cells = cg_caption_cells(work->graph, &(cg_node){0}, work->style);
    for (size_t i = 0; i < cells.count; i++) {
        cg_grid_add_column(&work->grid, cells.headings[i], CG_ALIGN_RIGHT);
        if (shows_amounts(work))
            cg_grid_add_column(&work->grid, "cost", CG_ALIGN_RIGHT);
    }
    if (shows_calls(work))
        cg_grid_add_column(&work->grid, "calls", CG_ALIGN_RIGHT);
}

static void start_grid(table *work)
{
    work->grid = (cg_grid){.widest = work->graph->profile->traits.reports_like_mlprof
                                         ? 0
                                         : CG_MAX(work->terminal.columns, CG_NAME_WIDTH),
                           .in_colour = work->terminal.has_colour};
    cg_grid_add_column(&work->grid, work->graph->noun, CG_ALIGN_LEFT);
    add_figure_headings(work);
    for (size_t i = 0; i < work->extra.columns.count; i++) {
        const cg_text_column *column = &work->extra.columns.items[i];
        cg_grid_add_column(&work->grid, column->key,
                           column->is_metric ? CG_ALIGN_RIGHT : CG_ALIGN_LEFT);
    }
}

static void add_side(table *work, cg_figure figure, cg_scale scale)
{
    cg_grid_add_cell(&work->grid, work->style->raw
                                      ? cg_caption_count(figure, scale).text
                                      : cg_caption_amount(figure, scale, work->graph->unit).text);
}

static void add_change(table *work, cg_figure before, cg_figure after, double percent,
                       bool significant)
{
    add_side(work, before, work->graph->comparison->scale);
    add_side(work, after, work->graph->scale);
    cg_amount change = cg_caption_growth(work->graph, percent, significant, work->style->precision);
    cg_grid_add_toned_cell(&work->grid, before.known && after.known ? change.text : "-",
                           cg_tone_of_change(percent, significant));
}

static void add_interval(table *work, cg_interval interval)
{
    cg_amount text = cg_caption_growth_interval(work->graph, interval, work->style->precision);
    cg_grid_add_toned_cell(&work->grid, interval.low < interval.high ? text.text : "-",
                           CG_TONE_FAINT);
}

static void add_changes(table *work, cg_id id)
{
    const cg_node *node = &work->graph->nodes.items[id];
    const cg_change *change = &work->graph->comparison->changes[id];
    add_change(work, change->base_self, node->self, change->self_percent, change->significant_self);
    if (work->graph->has_stack)
        add_change(work, change->base_stack, node->stack, change->stack_percent,
                   change->significant_stack);
    if (shows_intervals(work))
        add_interval(work, change->self_interval);
    if (shows_intervals(work) && work->graph->has_stack)
        add_interval(work, change->stack_interval);
}

static void add_costs(table *work, cg_id id)
{
    const cg_graph *graph = work->graph;
    const cg_node *node = &graph->nodes.items[id];
    cg_figure figures[] = {node->self, graph->has_stack ? node->stack : node->gc, node->gc};
    cg_tone heat = cg_tone_of_cost(cg_percent(node->self.value, graph->total));
    cg_cells cells = cg_caption_cells(graph, node, work->style);
    for (size_t i = 0; i < cells.count; i++) {
        cg_grid_add_toned_cell(&work->grid, cells.texts[i].text, i ? CG_TONE_PLAIN : heat);
        if (shows_amounts(work) && i < CG_COUNT(figures))
            cg_grid_add_toned_cell(&work->grid,
                                   cg_caption_amount(figures[i], graph->scale, graph->unit).text,
                                   CG_TONE_FAINT);
    }
    if (shows_calls(work))
        cg_grid_add_cell(&work->grid, cg_caption_count(node->calls, CG_SCALE_WHOLE).text);
}

static void add_row(table *work, cg_id id, const char *name)
{
    cg_grid_add_cell(&work->grid, name);
    if (shows_changes(work))
        add_changes(work, id);
    else
        add_costs(work, id);
    for (size_t i = 0; i < work->extra.columns.count; i++) {
        const char *value = work->extra.columns.items[i].values[id];
        cg_grid_add_cell(&work->grid, value ? value : "-");
    }
}

/* Lays out the rows without names, and shortens the names to the terminal width that remains. */
static void fit_names(table *work, const cg_id *rows, size_t count)
{
    start_grid(work);
    for (size_t i = 0; i < count; i++)
        add_row(work, rows[i], "");
    size_t taken = cg_grid_width(&work->grid) - work->grid.columns.items[0].width;
    size_t room = work->terminal.columns - CG_MIN(taken, work->terminal.columns), most_after = 0;
    cg_grid_free(&work->grid);
    work->names = cg_short_names_new(work->graph, cg_rows_name_width(work->writing, room));
    cg_buffer after = {0};
    for (size_t i = 0; i < count; i++) {
        cg_buffer_truncate(&after, 0);
        add_after_name(&after, work, rows[i]);
        most_after = CG_MAX(most_after, cg_text_width(cg_buffer_span(&after)));
    }
    cg_buffer_free(&after);
    if (most_after)
        work->narrow = cg_short_names_new(
            work->graph, cg_rows_name_width(work->writing, room - CG_MIN(room, most_after)));
}

static void choose_names(table *work, const cg_id *rows, size_t count)
{
    if (work->terminal.columns)
        fit_names(work, rows, count);
    else
        work->names = cg_short_names_new(
            work->graph, work->is_mlprofs ? 0 : cg_rows_name_width(work->writing, 0));
}

/* Writes the heading, and returns how many terminal lines it takes. */
static size_t write_heading(const table *work, FILE *out)
{
    char *text = NULL;
    size_t length = 0, lines = 0;
    FILE *memory = open_memstream(&text, &length);
    if (!memory)
        cg_memory_exhausted();
    cg_heading_write(work->graph, work->style, memory);
    bool failed = ferror(memory);
    if (fclose(memory) != 0 || failed || !text)
        cg_memory_exhausted();
    fwrite(text, 1, length, out);
    for (cg_span rest = {text, length}; work->terminal.columns && rest.length;)
        lines += 1 + cg_text_width(cg_span_take_line(&rest)) / work->terminal.columns;
    free(text);
    return lines;
}

/* Returns how many rows fit on the screen together with the command, the headings, the line that
 * sums up the other rows, and the next prompt. */
static size_t rows_that_fit(const table *work, size_t count, size_t heading_lines)
{
    if (!work->terminal.rows || work->style->max_nodes != CG_MAX_NODES_UNSET)
        return count;
    size_t room = work->terminal.rows - CG_MIN(work->terminal.rows, heading_lines + 5);
    room = CG_MAX(room, FEWEST_ROWS);
    return count <= room + 1 ? count : room;
}

/* Where graphs without costs are compared, all that can change is which functions and calls they
 * have. The table is then a list of those changes. */
static void write_changes_of_structure(table *work, FILE *out)
{
    const cg_view *view = work->writing->view;
    const cg_node *nodes = work->graph->nodes.items;
    cg_buffer text = {0}, name = {0};
    work->names = cg_short_names_new(work->graph, 0);
    for (size_t i = 0; i < view->nodes.count; i++) {
        if (!cg_history_words(work->graph, view->nodes.items[i]))
            continue;
        cg_buffer_truncate(&name, 0);
        add_name(&name, work, view->nodes.items[i]);
        cg_buffer_format(&text, "%s\n", cg_buffer_text(&name));
    }
    const char *gap = text.length ? "\n" : "";
    for (size_t i = 0; i < view->edges.count; i++) {
        const cg_edge *edge = &view->edges.items[i];
        if (!edge->only_on)
            continue;
        cg_buffer_format(&text, "%s%s -> %s (%s)\n", gap, nodes[edge->from].id, nodes[edge->to].id,
                         edge->only_on == CG_ONLY_NEW ? "added" : "removed");
        gap = "";
    }
    fputs(text.length ? text.data : "Nothing was added or removed.\n", out);
    cg_buffer_free(&text);
    cg_buffer_free(&name);
    cg_short_names_free(&work->names);
}

static void write_rows(table *work, FILE *out)
{
    size_t heading_lines = work->style->numbers ? write_heading(work, out) : 0;
    cg_id_list rows = cg_rows_in_order(work->writing);
    size_t shown = rows_that_fit(work, rows.count, heading_lines);
    choose_names(work, rows.items, shown);
    start_grid(work);
    cg_buffer name = {0};
    for (size_t i = 0; i < shown; i++) {
        cg_buffer_truncate(&name, 0);
        add_name(&name, work, rows.items[i]);
        add_row(work, rows.items[i], cg_buffer_text(&name));
    }
    cg_grid_finish(&work->grid, out);
    cg_rows_write_rest(work->writing, &rows, shown, out);
    cg_buffer_free(&name);
    cg_short_names_free(&work->names);
    cg_short_names_free(&work->narrow);
    free(rows.items);
}

static bool write_table(const cg_writing *writing, FILE *out)
{
    const cg_graph *graph = writing->view->graph;
    table work = {writing, graph, writing->style,
                  .is_mlprofs = graph->profile->traits.reports_like_mlprof && !graph->comparison};
    if (!work.is_mlprofs)
        work.terminal = writing->terminal;
    bool ok = cg_columns_add(&work.extra, graph, writing->style->columns, writing->err);
    if (ok && graph->comparison && graph->profile->traits.has_no_costs)
        write_changes_of_structure(&work, out);
    else if (ok)
        write_rows(&work, out);
    cg_columns_free(&work.extra);
    return ok;
}

const cg_writer cg_table_writer = {
    .name = "txt", .alias = "table", .description = "the table", .write = write_table};
