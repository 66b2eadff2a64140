/* render/text/columns.h: the further columns that -columns adds to the table. */
#ifndef CG_COLUMNS_H
#define CG_COLUMNS_H

#include "render/text/grid.h"
#include "render/writer.h"

typedef struct cg_columns cg_columns;

/* `keys` is a list with commas, or NULL: attributes, metrics, file, line, module or id. NULL, with
 * a usage error, if one is none of those. */
cg_columns *cg_columns_new(const cg_graph *graph, const char *keys, cg_error *err);
void cg_columns_free(cg_columns *columns);

void cg_columns_add_headings(const cg_columns *columns, cg_grid *grid);
void cg_columns_add_cells(const cg_columns *columns, cg_id node, cg_grid *grid);

#endif
