#include "render/report/report.h"

#include "render/text/caption.h"
#include "render/text/heading.h"
#include "render/text/rows.h"

cg_report cg_report_start(const cg_writing *writing, FILE *out)
{
    const cg_graph *graph = writing->view->graph;
    const cg_terminal *terminal = &writing->terminal;
    if (writing->style->numbers)
        cg_heading_write(graph, writing->style, terminal->columns > 0, out);
    size_t name_width = cg_rows_name_width(writing, terminal->columns * 3 / 5);
    return (cg_report){.writing = writing,
                       .graph = graph,
                       .names = cg_short_names_new(graph, name_width),
                       .grid = {.ends_in_text = true,
                                .in_colour = terminal->has_colour,
                                .line_width = terminal->columns}};
}

void cg_report_finish(cg_report *report, FILE *out)
{
    cg_grid_finish(&report->grid, out);
    cg_short_names_free(&report->names);
    cg_buffer_free(&report->text);
}

static size_t columns_per_cost(const cg_report *report)
{
    const cg_style *style = report->writing->style;
    if (!style->numbers)
        return 0;
    return report->graph->comparison || style->raw ? 2 : 1;
}

void cg_report_add_cost_columns(cg_report *report, const char *heading)
{
    bool compares = report->graph->comparison != NULL;
    cg_buffer first = {0};
    cg_buffer_format(&first, "%s%s", heading, compares ? " before" : "");
    const char *headings[] = {first.data, compares ? "after" : "raw"};
    for (size_t i = 0; i < columns_per_cost(report); i++)
        cg_grid_add_column(&report->grid, headings[i], CG_ALIGN_RIGHT);
    cg_buffer_free(&first);
}

static cg_amount spell_cost(const cg_report *report, cg_figure cost, cg_scale scale)
{
    return report->writing->style->raw ? cg_caption_count(cost, scale)
                                       : cg_caption_amount(cost, scale, report->graph->unit);
}

void cg_report_add_cost(cg_report *report, cg_figure cost, cg_figure base_cost, bool is_self)
{
    const cg_graph *graph = report->graph;
    cg_amount cells[2] = {cg_amount_percent(cost, graph->total, report->writing->style->precision),
                          spell_cost(report, cost, graph->scale)};
    if (graph->comparison)
        cells[0] = spell_cost(report, base_cost, graph->comparison->scale);
    cg_tone tone = is_self ? cg_tone_of_cost(cg_percent(cost.value, graph->total)) : CG_TONE_PLAIN;
    for (size_t i = 0; i < columns_per_cost(report); i++)
        cg_grid_add_toned_cell(&report->grid, cost.known || base_cost.known ? cells[i].text : "",
                               tone);
}

void cg_report_add_node_columns(cg_report *report)
{
    cg_report_add_cost_columns(report, "self");
    if (report->graph->has_stack)
        cg_report_add_cost_columns(report, "stack");
}

void cg_report_add_node_costs(cg_report *report, cg_id node)
{
    const cg_graph *graph = report->graph;
    cg_change change = graph->comparison ? graph->comparison->changes[node] : (cg_change){0};
    cg_report_add_cost(report, graph->nodes.items[node].self, change.base_self, true);
    if (graph->has_stack)
        cg_report_add_cost(report, graph->nodes.items[node].stack, change.base_stack, false);
}

void cg_report_add_edge_cost(cg_report *report, cg_figure cost, cg_figure base_cost)
{
    cg_report_add_cost(report, (cg_figure){0}, (cg_figure){0}, false);
    if (report->graph->has_stack)
        cg_report_add_cost(report, cost, base_cost, false);
}

void cg_report_add_name(cg_report *report, cg_id node)
{
    cg_buffer_add_text(&report->text, report->names.of[node]);
    cg_rows_add_remarks(&report->text, report->graph, &report->names, node);
}

void cg_report_end_row(cg_report *report, cg_tone tone)
{
    cg_grid *grid = &report->grid;
    while ((grid->cell_count + 1) % grid->columns.count)
        cg_grid_add_cell(grid, "");
    cg_grid_add_toned_cell(grid, cg_buffer_text(&report->text), tone);
    cg_buffer_truncate(&report->text, 0);
}

bool cg_report_is_chosen(const cg_writing *writing)
{
    return writing->style->selected || writing->style->max_nodes != CG_MAX_NODES_UNSET;
}
