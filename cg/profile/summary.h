/* cg/profile/summary.h: breakdowns of a profile that belong to no node, such as bails by op. */
#ifndef CG_SUMMARY_H
#define CG_SUMMARY_H

#include "cg/base/cost.h"
#include "cg/base/pool.h"

/* How a cell combines its value with a further one, from the same input or a merged one. */
typedef enum {
    CG_CELL_SUM,
    CG_CELL_MIN,
    CG_CELL_MAX,
    CG_CELL_MEAN /* of merged inputs: weighted by the table's column 0 */
} cg_cell_rule;

typedef struct {
    const char *name, *unit; /* the unit may be NULL */
    cg_cell_rule rule;
} cg_summary_column;

typedef enum {
    CG_ROWS_BY_VALUE, /* falling value, then by key */
    CG_ROWS_BY_KEY,   /* shorter keys first, so that numbers sort as numbers */
    CG_ROWS_AS_ADDED  /* for a fixed list of rows, which the reader always adds in full */
} cg_row_order;

enum { CG_MAX_SUMMARY_COLUMNS = 16 };

/* A reader keeps these as static constants; the address identifies the table. */
typedef struct {
    const char *name;  /* what -summary takes, such as "bails" */
    const char *title; /* "Expression JIT bails by op" */
    const char *key;   /* the heading of the keys, "op" */
    cg_row_order order;
    unsigned sort_column;                              /* for CG_ROWS_BY_VALUE */
    bool headline;                                     /* the default report opens with it */
    cg_summary_column columns[CG_MAX_SUMMARY_COLUMNS]; /* up to the first without a name */
} cg_summary_layout;

typedef struct {
    const cg_summary_layout *layout;
    size_t column_count;
    cg_pool keys;               /* a key's id is its row */
    CG_ARRAY(cg_figure) cells;  /* row by row; unknown until a value is added */
    CG_ARRAY(long double) sums; /* by cell, for merged means; may be shorter than `cells` */
} cg_summary;

cg_summary *cg_summary_new(const cg_summary_layout *layout);
void cg_summary_free(cg_summary *summary);

/* The row with this key, added if it is new. */
cg_id cg_summary_row(cg_summary *summary, cg_span key);

/* False if a sum passes 2^64 - 1. */
bool cg_summary_add(cg_summary *summary, cg_id row, size_t column, cg_cost value);
bool cg_summary_merge(cg_summary *summary, const cg_summary *other);

static inline cg_figure cg_summary_cell(const cg_summary *summary, cg_id row, size_t column)
{
    return summary->cells.items[row * summary->column_count + column];
}

/* The keys.strings.count rows in the layout's order. The caller frees the array. */
cg_id *cg_summary_ordered_rows(const cg_summary *summary);

#endif
