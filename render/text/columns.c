#include "render/text/columns.h"

#include "cg/base/text.h"
#include "cg/graph/measure.h"
#include "render/text/caption.h"

typedef struct {
    const char *key;
    const char **values; /* by node, for all but a metric */
    cg_costs *costs;     /* by node, for a metric */
    cg_scale scale;
} column;

struct cg_columns {
    CG_ARRAY(column) list;
    cg_pool texts;
};

static const char *const fields[] = {"file", "line", "module", "id"};

static const char **field_values(const cg_graph *graph, size_t field, cg_pool *texts)
{
    const char **values = CG_NEW(const char *, graph->nodes.count);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const cg_node *node = &graph->nodes.items[i];
        cg_amount line = cg_amount_exact(node->line, CG_SCALE_WHOLE);
        const char *all[] = {node->file, node->line ? line.text : NULL, node->module, node->id};
        values[i] = all[field] ? cg_pool_intern(texts, cg_span_of(all[field])) : NULL;
    }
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

static bool add_column(cg_columns *columns, const cg_graph *graph, cg_span key, cg_error *err)
{
    const cg_profile *profile = graph->profile;
    column added = {.key = cg_pool_intern(&columns->texts, key)};
    cg_id attribute = cg_profile_find_attribute(profile, added.key);
    cg_id metric = cg_profile_find_metric(profile, added.key);
    size_t field = 0;
    while (field < CG_COUNT(fields) && !cg_span_is(key, fields[field]))
        field++;
    if (metric != CG_NONE && !profile->metrics.items[metric].hidden) {
        added.costs = cg_measure_costs(graph, metric);
        added.scale = (cg_scale){profile->metrics.items[metric].fractional, graph->scale.factor};
    } else if (attribute != CG_NONE) {
        added.values = cg_graph_attribute_values(graph, attribute, &columns->texts);
    } else if (field < CG_COUNT(fields)) {
        added.values = field_values(graph, field, &columns->texts);
    } else {
        return fail_unknown_key(profile, added.key, err);
    }
    CG_PUSH(columns->list, added);
    return true;
}

cg_columns *cg_columns_new(const cg_graph *graph, const char *keys, cg_error *err)
{
    cg_columns *columns = CG_NEW(cg_columns, 1);
    for (cg_span rest = cg_span_of(keys); rest.length;) {
        cg_span key = rest;
        if (!cg_span_cut(rest, ",", &key, &rest))
            rest.length = 0;
        if (!add_column(columns, graph, cg_span_trim(key), err)) {
            cg_columns_free(columns);
            return NULL;
        }
    }
    return columns;
}

void cg_columns_free(cg_columns *columns)
{
    if (!columns)
        return;
    for (size_t i = 0; i < columns->list.count; i++) {
        free(columns->list.items[i].values);
        free(columns->list.items[i].costs);
    }
    free(columns->list.items);
    cg_pool_free(&columns->texts);
    free(columns);
}

void cg_columns_add_headings(const cg_columns *columns, cg_grid *grid)
{
    for (size_t i = 0; i < columns->list.count; i++) {
        const column *shown = &columns->list.items[i];
        cg_grid_add_column(grid, shown->key, shown->costs ? CG_ALIGN_RIGHT : CG_ALIGN_LEFT);
    }
}

void cg_columns_add_cells(const cg_columns *columns, cg_id node, cg_grid *grid)
{
    for (size_t i = 0; i < columns->list.count; i++) {
        const column *shown = &columns->list.items[i];
        if (shown->costs)
            cg_grid_add_cell(grid, cg_caption_count(shown->costs[node].self, shown->scale).text);
        else
            cg_grid_add_cell(grid, shown->values[node] ? shown->values[node] : "-");
    }
}
