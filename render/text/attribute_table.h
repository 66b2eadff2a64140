/* render/text/attribute_table.h: every attribute's value for every node, for writers that list all.
 */
#ifndef CG_ATTRIBUTE_TABLE_H
#define CG_ATTRIBUTE_TABLE_H

#include "cg/view/view.h"

typedef struct {
    const char *key;
    const char **values; /* by node of the graph; NULL where there is none */
} cg_attribute_column;

typedef struct {
    CG_ARRAY(cg_attribute_column) columns; /* sorted by key */
    cg_pool texts;
} cg_attribute_table;

/* The attributes that some node of the view has. All texts are clean. O(attributes * copies). */
cg_attribute_table cg_attribute_table_of(const cg_view *view);
void cg_attribute_table_free(cg_attribute_table *table);

#endif
