#include "render/text/attribute_table.h"

#include "cg/base/text.h"
#include "render/text/order.h"

static bool is_used(const cg_view *view, const char **values)
{
    for (size_t i = 0; i < view->nodes.count; i++) {
        if (values[view->nodes.items[i]])
            return true;
    }
    return false;
}

cg_attribute_table cg_attribute_table_of(const cg_view *view)
{
    const cg_profile *profile = view->graph->profile;
    size_t count = profile->attributes.count;
    cg_id *order = cg_attributes_in_order(profile);
    cg_attribute_table table = {0};
    for (size_t i = 0; i < count; i++) {
        const char **values = cg_graph_attribute_values(view->graph, order[i], &table.texts);
        if (!is_used(view, values)) {
            free(values);
            continue;
        }
        const char *key = cg_text_clean(&table.texts, profile->attributes.items[order[i]].key);
        CG_PUSH(table.columns, (cg_attribute_column){key, values});
    }
    free(order);
    return table;
}

void cg_attribute_table_free(cg_attribute_table *table)
{
    for (size_t i = 0; i < table->columns.count; i++)
        free(table->columns.items[i].values);
    free(table->columns.items);
    cg_pool_free(&table->texts);
}
