#include "render/text/grid.h"

#include "cg/base/text.h"
#include "render/writer.h"

static void add_to_column(cg_grid *grid, cg_grid_column *column, const char *text)
{
    size_t start = grid->cells.length;
    cg_text_add_clean(&grid->cells, cg_span_of(text));
    size_t width = cg_text_length(cg_span_from(cg_buffer_span(&grid->cells), start));
    if (!grid->widest || width <= grid->widest)
        column->width = CG_MAX(column->width, width);
    cg_buffer_add_char(&grid->cells, '\n');
    grid->cell_count++;
}

void cg_grid_add_column(cg_grid *grid, const char *heading, cg_alignment alignment)
{
    CG_PUSH(grid->columns, (cg_grid_column){alignment, 0});
    add_to_column(grid, &grid->columns.items[grid->columns.count - 1], heading);
}

void cg_grid_add_cell(cg_grid *grid, const char *text)
{
    add_to_column(grid, &grid->columns.items[grid->cell_count % grid->columns.count], text);
}

static void repeat(cg_buffer *line, char c, size_t count)
{
    while (count--)
        cg_buffer_add_char(line, c);
}

static void add_row(cg_buffer *line, const cg_grid *grid, cg_span *cells, bool is_heading)
{
    for (size_t i = 0; i < grid->columns.count; i++) {
        const cg_grid_column *column = &grid->columns.items[i];
        cg_span cell = cg_span_take_line(cells);
        size_t spare = column->width - CG_MIN(column->width, cg_text_length(cell));
        size_t before = column->alignment == CG_ALIGN_RIGHT ? spare : 0;
        if (is_heading)
            before = spare / 2;
        bool is_last = i + 1 == grid->columns.count;
        repeat(line, ' ', before);
        cg_buffer_add(line, cell);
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
    cg_buffer_free(&grid->cells);
    free(grid->columns.items);
    *grid = (cg_grid){0};
}
