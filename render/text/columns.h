/* render/text/columns.h: a text for each node under each of some keys, for writers that list them.
 */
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

/* The attributes that some node of the view has, sorted by key. Threads and processes may have been
 * read for the sake of another output, so they are listed only `with_threads`, or where the profile
 * holds them as ordinary labels. All texts are clean. O(attributes * copies). */
cg_columns cg_columns_of_attributes(const cg_view *view, bool with_threads);

/* `keys` is a list with commas, or NULL: attributes, metrics, file, line, module or id. False, with
 * a usage error, if one is none of those. */
bool cg_columns_add(cg_columns *table, const cg_graph *graph, const char *keys, cg_error *err);
void cg_columns_free(cg_columns *table);

#endif
