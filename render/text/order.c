#include "render/text/order.h"

static int compare_metrics(const void *context, cg_id a, cg_id b)
{
    const cg_metric *metrics = context;
    return strcmp(metrics[a].name, metrics[b].name);
}

cg_id_list cg_metrics_in_order(const cg_profile *profile)
{
    cg_id_list visible = {0};
    for (cg_id id = 0; id < profile->metrics.count; id++) {
        if (!profile->metrics.items[id].hidden)
            CG_PUSH(visible, id);
    }
    cg_ids_sort(visible.items, visible.count, compare_metrics, profile->metrics.items);
    return visible;
}

static int compare_attributes(const void *context, cg_id a, cg_id b)
{
    const cg_attribute *attributes = context;
    return strcmp(attributes[a].key, attributes[b].key);
}

cg_id *cg_attributes_in_order(const cg_profile *profile)
{
    return cg_ids_in_order(profile->attributes.count, compare_attributes,
                           profile->attributes.items);
}
