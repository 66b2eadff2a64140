#include "render/listing/listing.h"

#include "render/text/caption.h"
#include "render/text/heading.h"
#include "render/text/rows.h"

cg_listing cg_listing_start(const cg_writing *writing, FILE *out)
{
    const cg_graph *graph = writing->view->graph;
    const cg_terminal *terminal = &writing->terminal;
    if (writing->style->numbers)
        cg_heading_write(graph, writing->style, out);
    size_t name_width = cg_rows_name_width(writing, terminal->columns * 3 / 5);
    return (cg_listing){.writing = writing,
                        .graph = graph,
                        .names = cg_short_names_new(graph, name_width),
                        .grid = {.ends_in_text = true,
                                 .in_colour = terminal->has_colour,
                                 .line_width = terminal->columns}};
}

void cg_listing_finish(cg_listing *listing, FILE *out)
{
    cg_grid_finish(&listing->grid, out);
    cg_short_names_free(&listing->names);
    cg_buffer_free(&listing->text);
}

static size_t columns_per_cost(const cg_listing *listing)
{
    const cg_style *style = listing->writing->style;
    if (!style->numbers)
        return 0;
    return listing->graph->comparison || style->raw ? 2 : 1;
}

void cg_listing_add_cost_columns(cg_listing *listing, const char *heading)
{
    bool compares = listing->graph->comparison != NULL;
    cg_buffer first = {0};
    cg_buffer_format(&first, "%s%s", heading, compares ? " before" : "");
    const char *headings[] = {first.data, compares ? "after" : "raw"};
    for (size_t i = 0; i < columns_per_cost(listing); i++)
        cg_grid_add_column(&listing->grid, headings[i], CG_ALIGN_RIGHT);
    cg_buffer_free(&first);
}

static cg_amount spell_cost(const cg_listing *listing, cg_figure cost, cg_scale scale)
{
    return listing->writing->style->raw ? cg_caption_count(cost, scale)
                                        : cg_caption_amount(cost, scale, listing->graph->unit);
}

void cg_listing_add_cost(cg_listing *listing, cg_figure cost, cg_figure base_cost, bool is_self)
{
    const cg_graph *graph = listing->graph;
    cg_amount cells[2] = {cg_caption_cost(graph, listing->writing->style, cost),
                          spell_cost(listing, cost, graph->scale)};
    if (graph->comparison)
        cells[0] = spell_cost(listing, base_cost, graph->comparison->scale);
    cg_tone tone = is_self ? cg_tone_of_cost(cg_percent(cost.value, graph->total)) : CG_TONE_PLAIN;
    for (size_t i = 0; i < columns_per_cost(listing); i++)
        cg_grid_add_toned_cell(&listing->grid, cost.known || base_cost.known ? cells[i].text : "",
                               tone);
}

void cg_listing_add_node_columns(cg_listing *listing)
{
    cg_listing_add_cost_columns(listing, "self");
    if (listing->graph->has_stack)
        cg_listing_add_cost_columns(listing, "stack");
}

void cg_listing_add_node_costs(cg_listing *listing, cg_id node)
{
    const cg_graph *graph = listing->graph;
    cg_change change = graph->comparison ? graph->comparison->changes[node] : (cg_change){0};
    cg_listing_add_cost(listing, graph->nodes.items[node].self, change.base_self, true);
    if (graph->has_stack)
        cg_listing_add_cost(listing, graph->nodes.items[node].stack, change.base_stack, false);
}

void cg_listing_add_edge_cost(cg_listing *listing, cg_figure cost, cg_figure base_cost)
{
    cg_listing_add_cost(listing, (cg_figure){0}, (cg_figure){0}, false);
    if (listing->graph->has_stack)
        cg_listing_add_cost(listing, cost, base_cost, false);
}

void cg_listing_add_name(cg_listing *listing, cg_id node)
{
    cg_buffer_add_text(&listing->text, listing->names.of[node]);
    cg_rows_add_remarks(&listing->text, listing->graph, &listing->names, node);
}

void cg_listing_end_row(cg_listing *listing, cg_tone tone)
{
    cg_grid *grid = &listing->grid;
    while ((grid->cell_count + 1) % grid->columns.count)
        cg_grid_add_cell(grid, "");
    cg_grid_add_toned_cell(grid, cg_buffer_text(&listing->text), tone);
    cg_buffer_truncate(&listing->text, 0);
}

bool cg_listing_is_chosen(const cg_writing *writing)
{
    return writing->style->selected || writing->style->max_nodes != CG_MAX_NODES_UNSET;
}
