#include "render/text/columns.h"

#include "cg/base/text.h"
#include "cg/graph/measure.h"
#include "render/text/caption.h"
#include "render/text/order.h"

static const char *const fields[] = {"file", "line", "module", "id", "name"};

static const char **field_values(const cg_graph *graph, size_t field, cg_pool *texts)
{
    const char **values = CG_NEW(const char *, graph->nodes.count);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const cg_node *node = &graph->nodes.items[i];
        cg_amount line = cg_amount_exact(node->line, CG_SCALE_WHOLE);
        const char *all[] = {node->file, node->line ? line.text : NULL, node->module, node->id,
                             node->name};
        values[i] = all[field] ? cg_pool_intern(texts, cg_span_of(all[field])) : NULL;
    }
    return values;
}

static const char **metric_values(const cg_graph *graph, cg_id metric, cg_pool *texts)
{
    cg_scale scale = cg_metric_scale(&graph->profile->metrics.items[metric]);
    scale.factor = graph->scale.factor;
    cg_costs *costs = cg_measure_costs(graph, metric);
    const char **values = CG_NEW(const char *, graph->nodes.count);
    for (size_t i = 0; i < graph->nodes.count; i++)
        values[i] = cg_pool_intern(texts, cg_span_of(cg_caption_count(costs[i].self, scale).text));
    free(costs);
    return values;
}

static bool fail_unknown_key(const cg_profile *profile, const char *key, cg_error *err)
{
    cg_choices choices = {.nearest.word = cg_span_of(key)};
    for (size_t i = 0; i < CG_COUNT(fields); i++)
        cg_choices_offer(&choices, fields[i]);
    for (size_t i = 0; i < profile->attributes.count; i++)
        cg_choices_offer(&choices, profile->attributes.items[i].key);
    for (size_t i = 0; i < profile->metrics.count; i++) {
        if (!profile->metrics.items[i].hidden)
            cg_choices_offer(&choices, profile->metrics.items[i].name);
    }
    return cg_fail_usage(err, "-columns: %s", cg_choices_explain(&choices, "key").text);
}

static bool add_column(cg_columns *table, const cg_graph *graph, cg_span key, cg_error *err)
{
    const cg_profile *profile = graph->profile;
    cg_text_column added = {.key = cg_pool_intern(&table->texts, key)};
    cg_id attribute = cg_profile_find_attribute(profile, added.key);
    cg_id metric = cg_profile_find_metric(profile, added.key);
    size_t field = 0;
    while (field < CG_COUNT(fields) && !cg_span_is(key, fields[field]))
        field++;
    added.is_metric = metric != CG_NONE && !profile->metrics.items[metric].hidden;
    if (added.is_metric)
        added.values = metric_values(graph, metric, &table->texts);
    else if (attribute != CG_NONE)
        added.values = cg_graph_attribute_values(graph, attribute, &table->texts);
    else if (field < CG_COUNT(fields))
        added.values = field_values(graph, field, &table->texts);
    else
        return fail_unknown_key(profile, added.key, err);
    CG_PUSH(table->columns, added);
    return true;
}

bool cg_columns_add(cg_columns *table, const cg_graph *graph, const char *keys, cg_error *err)
{
    for (cg_span rest = cg_span_of(keys); rest.length;) {
        cg_span key = rest;
        if (!cg_span_cut(rest, ",", &key, &rest))
            rest.length = 0;
        if (!add_column(table, graph, cg_span_trim(key), err))
            return false;
    }
    return true;
}

static bool is_used(const cg_view *view, const char **values)
{
    for (size_t i = 0; i < view->nodes.count; i++) {
        if (values[view->nodes.items[i]])
            return true;
    }
    return false;
}

cg_columns cg_columns_of_attributes(const cg_view *view, bool with_threads)
{
    const cg_profile *profile = view->graph->profile;
    size_t count = profile->attributes.count;
    cg_id *order = cg_attributes_in_order(profile);
    cg_columns table = {0};
    for (size_t i = 0; i < count; i++) {
        if (!with_threads && !profile->traits.threads_are_labels &&
            cg_is_thread_key(cg_span_of(profile->attributes.items[order[i]].key)))
            continue;
        const char **values = cg_graph_attribute_values(view->graph, order[i], &table.texts);
        if (!is_used(view, values)) {
            free(values);
            continue;
        }
        const char *key = cg_text_clean(&table.texts, profile->attributes.items[order[i]].key);
        CG_PUSH(table.columns, (cg_text_column){.key = key, .values = values});
    }
    free(order);
    return table;
}

void cg_columns_free(cg_columns *table)
{
    for (size_t i = 0; i < table->columns.count; i++)
        free(table->columns.items[i].values);
    free(table->columns.items);
    cg_pool_free(&table->texts);
}
