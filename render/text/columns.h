/* render/text/columns.h: extra columns of text about nodes, such as attributes and what -columns
 * names. */
#ifndef CG_COLUMNS_H
#define CG_COLUMNS_H

#include "cg/base/error.h"
#include "cg/view/view.h"

typedef struct {
    const char *key;
    const char **values; /* by node of the graph; NULL where there is none */
    bool is_metric;
} cg_text_column;

/* Start from all zeros. */
typedef struct {
    CG_ARRAY(cg_text_column) columns;
    cg_pool texts;
} cg_columns;

/* Returns a column for each attribute that some node of the view has, sorted by key. Threads and
 * processes may have been read only for another output, so they are included only if `with_threads`
 * is set or the profile holds them as ordinary labels. All texts are clean. O(attributes *
 * copies). */
cg_columns cg_columns_of_attributes(const cg_view *view, bool with_threads);

/* Adds a column for each key in a comma-separated list, which may be NULL. A key is an attribute, a
 * metric, or one of file, line, module and id. Any other key is a usage error. */
bool cg_columns_add(cg_columns *table, const cg_graph *graph, const char *keys, cg_error *err);
void cg_columns_free(cg_columns *table);

#endif
