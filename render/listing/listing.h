/* render/listing/listing.h: what the source, callers and tree listings share. Each is one grid,
 * with figures on the left and text of any length on the right. */
#ifndef CG_LISTING_H
#define CG_LISTING_H

#include "cg/graph/short_names.h"
#include "render/text/grid.h"
#include "render/writer.h"

/* How many functions are listed if the user selected none. */
enum { CG_LISTING_HOTTEST = 5 };

typedef struct {
    const cg_writing *writing;
    const cg_graph *graph;
    cg_short_names names;
    cg_grid grid;
    cg_buffer text; /* the last cell of the current row */
} cg_listing;

/* Writes the heading at once, so call it only after every check that can fail. */
cg_listing cg_listing_start(const cg_writing *writing, FILE *out);
/* Writes the grid, and releases the listing. */
void cg_listing_finish(cg_listing *listing, FILE *out);

/* A cost takes one column, or two with -raw or a base, or none without numbers. An unknown cost is
 * left blank. */
void cg_listing_add_cost_columns(cg_listing *listing, const char *heading);
void cg_listing_add_cost(cg_listing *listing, cg_figure cost, cg_figure base_cost, bool is_self);

/* Columns and cells for self cost, and for stack cost if the profile has that. */
void cg_listing_add_node_columns(cg_listing *listing);
void cg_listing_add_node_costs(cg_listing *listing, cg_id node);
void cg_listing_add_edge_cost(cg_listing *listing, cg_figure cost, cg_figure base_cost);

/* Appends to `text`. */
void cg_listing_add_name(cg_listing *listing, cg_id node);

/* Ends the row: fills its missing cells with blanks, moves `text` into the last, and empties
 * `text`. */
void cg_listing_end_row(cg_listing *listing, cg_tone tone);

/* Whether -keep, -thresh or -max-nodes chose the view's nodes. */
bool cg_listing_is_chosen(const cg_writing *writing);

#endif
