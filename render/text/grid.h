/* render/text/grid.h: text in aligned columns, laid out as mlprof does. */
#ifndef CG_GRID_H
#define CG_GRID_H

#include <stdio.h>

#include "cg/base/buffer.h"
#include "cg/base/memory.h"
#include "render/text/tone.h"

typedef enum { CG_ALIGN_LEFT, CG_ALIGN_RIGHT } cg_alignment;

typedef struct {
    cg_alignment alignment;
    size_t width; /* in characters */
} cg_grid_column;

/* Initialize to zeros. Add the columns, then the cells row by row. A cell's text need not be
 * clean. */
typedef struct {
    size_t widest;     /* a longer cell sticks out instead of widening its column; 0: no limit */
    bool in_colour;    /* cells are written in the colour of their tone */
    bool ends_in_text; /* the last column is as wide as its heading, and longer cells overflow it */
    size_t line_width; /* overflowing text is cut at this line width; 0 means no limit */
    CG_ARRAY(cg_grid_column) columns;
    cg_buffer cells; /* each starts with its tone, as a digit, and ends with a newline */
    size_t cell_count;
} cg_grid;

void cg_grid_add_column(cg_grid *grid, const char *heading, cg_alignment alignment);
void cg_grid_add_cell(cg_grid *grid, const char *text);
void cg_grid_add_toned_cell(cg_grid *grid, const char *text, cg_tone tone);

/* Returns the width of a row in which no cell overflows its column. */
size_t cg_grid_width(const cg_grid *grid);
void cg_grid_free(cg_grid *grid);

/* Writes centred headings, a rule and the rows, and releases the grid. */
void cg_grid_finish(cg_grid *grid, FILE *out);

#endif
