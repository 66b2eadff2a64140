/* render/text/rows.h: which nodes the table and the reports list, in what order, and under what
 * names. */
#ifndef CG_ROWS_H
#define CG_ROWS_H

#include "cg/graph/short_names.h"
#include "render/writer.h"

/* The view's nodes that have anything to show, by -sort. The caller frees the array. */
cg_id_list cg_rows_in_order(const cg_writing *writing);

/* The width for cg_short_names_new. `room` is what a terminal has for names. */
size_t cg_rows_name_width(const cg_writing *writing, size_t room);

/* Appends what follows a name: which copy it is, and whether it was added or removed. */
void cg_rows_add_remarks(cg_buffer *out, const cg_graph *graph, const cg_short_names *names,
                         cg_id node);

/* Writes a line that sums up the rows from index `shown` on, if there are any. */
void cg_rows_write_rest(const cg_writing *writing, const cg_id_list *rows, size_t shown, FILE *out);

#endif
