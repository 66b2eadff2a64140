/* render/text/grid.h: text in aligned columns, laid out as mlprof does. */
#ifndef CG_GRID_H
#define CG_GRID_H

#include <stdio.h>

#include "cg/base/buffer.h"
#include "cg/base/memory.h"

typedef enum { CG_ALIGN_LEFT, CG_ALIGN_RIGHT } cg_alignment;

typedef struct {
    cg_alignment alignment;
    size_t width; /* in characters */
} cg_grid_column;

/* Start from all zeros. Add the columns, then the cells row by row; any bytes will do. */
typedef struct {
    size_t widest; /* a longer cell sticks out instead of widening its column; 0: no limit */
    CG_ARRAY(cg_grid_column) columns;
    cg_buffer cells; /* each ends with a newline */
    size_t cell_count;
} cg_grid;

void cg_grid_add_column(cg_grid *grid, const char *heading, cg_alignment alignment);
void cg_grid_add_cell(cg_grid *grid, const char *text);

/* Writes centred headings, a rule and the rows, and releases the grid. */
void cg_grid_finish(cg_grid *grid, FILE *out);

#endif
