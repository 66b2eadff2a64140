#include "render/text/grid.h"

#include "cg/base/text.h"
#include "cg/names/abridge.h"
#include "render/writer.h"

enum { LEAST_TEXT_WIDTH = 20 };

static void add_to_column(cg_grid *grid, cg_grid_column *column, const char *text, cg_tone tone)
{
    cg_buffer_add_char(&grid->cells, (char)('0' + (grid->in_colour ? tone : CG_TONE_PLAIN)));
    size_t start = grid->cells.length;
    cg_text_add_clean(&grid->cells, cg_span_of(text));
    size_t width = cg_text_width(cg_span_from(cg_buffer_span(&grid->cells), start));
    bool is_text = grid->ends_in_text && grid->cell_count >= grid->columns.count &&
                   column == &grid->columns.items[grid->columns.count - 1];
    if (!is_text && (!grid->widest || width <= grid->widest))
        column->width = CG_MAX(column->width, width);
    cg_buffer_add_char(&grid->cells, '\n');
    grid->cell_count++;
}

void cg_grid_add_column(cg_grid *grid, const char *heading, cg_alignment alignment)
{
    CG_PUSH(grid->columns, (cg_grid_column){alignment, 0});
    add_to_column(grid, &grid->columns.items[grid->columns.count - 1], heading, CG_TONE_STRONG);
}

void cg_grid_add_toned_cell(cg_grid *grid, const char *text, cg_tone tone)
{
    add_to_column(grid, &grid->columns.items[grid->cell_count % grid->columns.count], text, tone);
}

void cg_grid_add_cell(cg_grid *grid, const char *text)
{
    cg_grid_add_toned_cell(grid, text, CG_TONE_PLAIN);
}

size_t cg_grid_width(const cg_grid *grid)
{
    size_t width = 0;
    for (size_t i = 0; i < grid->columns.count; i++)
        width += (i > 0) + grid->columns.items[i].width;
    return width;
}

void cg_grid_free(cg_grid *grid)
{
    cg_buffer_free(&grid->cells);
    free(grid->columns.items);
    *grid = (cg_grid){0};
}

static void repeat(cg_buffer *line, char c, size_t count)
{
    while (count--)
        cg_buffer_add_char(line, c);
}

static void end_with_text(cg_buffer *line, const cg_grid *grid, cg_span text, cg_tone tone)
{
    size_t taken = cg_grid_width(grid) - grid->columns.items[grid->columns.count - 1].width;
    size_t room = grid->line_width > taken + LEAST_TEXT_WIDTH ? grid->line_width - taken : SIZE_MAX;
    cg_buffer cut = {0};
    cg_name_add_cut(&cut, text, room, room - 1);
    cg_tone_add(line, tone, cg_buffer_span(&cut));
    cg_buffer_free(&cut);
    while (cg_span_ends(cg_buffer_span(line), " "))
        cg_buffer_truncate(line, line->length - 1);
    cg_buffer_add_char(line, '\n');
}

static void add_row(cg_buffer *line, const cg_grid *grid, cg_span *cells, bool is_heading)
{
    for (size_t i = 0; i < grid->columns.count; i++) {
        const cg_grid_column *column = &grid->columns.items[i];
        cg_span cell = cg_span_take_line(cells);
        cg_tone tone = (cg_tone)(cell.data[0] - '0');
        cell = cg_span_from(cell, 1);
        bool is_last = i + 1 == grid->columns.count;
        if (is_last && grid->ends_in_text) {
            end_with_text(line, grid, cell, tone);
            break;
        }
        size_t spare = column->width - CG_MIN(column->width, cg_text_width(cell));
        size_t before = column->alignment == CG_ALIGN_RIGHT ? spare : 0;
        if (is_heading)
            before = spare / 2;
        repeat(line, ' ', before);
        cg_tone_add(line, tone, cell);
        repeat(line, ' ', is_last && !is_heading ? 0 : spare - before);
        cg_buffer_add_char(line, is_last ? '\n' : ' ');
    }
}

void cg_grid_finish(cg_grid *grid, FILE *out)
{
    cg_span cells = cg_buffer_span(&grid->cells);
    cg_buffer line = {0};
    add_row(&line, grid, &cells, true);
    for (size_t i = 0; i < grid->columns.count; i++) {
        repeat(&line, '-', grid->columns.items[i].width);
        cg_buffer_add_char(&line, i + 1 == grid->columns.count ? '\n' : ' ');
    }
    cg_emit(&line, out);
    while (cells.length) {
        add_row(&line, grid, &cells, false);
        cg_emit(&line, out);
    }
    cg_buffer_free(&line);
    cg_grid_free(grid);
}
