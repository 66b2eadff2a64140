/* The view as JSON, for scripts: one line for each node and edge. docs/outputs.md has the members.
 */
#include "render/text/attribute_table.h"
#include "render/text/json_text.h"
#include "render/writer.h"

typedef struct {
    const cg_view *view;
    const cg_graph *graph;
    bool numbers;
    cg_buffer line;
    cg_attribute_table attributes;
} json_writer;

static void add_figure(json_writer *json, const char *key, cg_figure figure, cg_scale scale)
{
    cg_json_add_figure(&json->line, key, json->numbers ? figure : (cg_figure){0}, scale);
}

static void add_comparison(json_writer *json)
{
    const cg_comparison *comparison = json->graph->comparison;
    cg_buffer *line = &json->line;
    add_figure(json, "base_total", cg_exact(comparison->base_total), comparison->scale);
    cg_json_add_key(line, "comparison");
    cg_buffer_add_char(line, '{');
    cg_json_add_count(line, "base_runs", comparison->base_runs);
    cg_json_add_count(line, "runs", comparison->new_runs);
    cg_json_add_flag(line, "normalized", comparison->normalized);
    cg_json_add_flag(line, "tested", comparison->tested);
    if (comparison->tested && json->numbers) {
        cg_json_add_count(line, "base_samples", comparison->base_samples);
        cg_json_add_count(line, "samples", comparison->new_samples);
        cg_json_add_real(line, "detectable_pct", comparison->detectable_percent);
    }
    cg_buffer_add_char(line, '}');
}

static void add_header(json_writer *json)
{
    const cg_graph *graph = json->graph;
    const cg_profile *profile = graph->profile;
    cg_buffer *line = &json->line;
    cg_buffer_add_char(line, '{');
    cg_json_add_count(line, "schema", CG_JSON_SCHEMA);
    cg_json_add_text(line, "format", profile->format);
    cg_json_add_text(line, "metric", graph->metric_name);
    cg_json_add_text(line, "unit", graph->unit);
    add_figure(json, "total", cg_exact(graph->total), graph->scale);
    cg_id_list metrics = cg_metrics_in_order(profile);
    const char **names = CG_NEW(const char *, metrics.count);
    for (size_t i = 0; i < metrics.count; i++)
        names[i] = profile->metrics.items[metrics.items[i]].name;
    cg_json_add_texts(line, "metrics", names, metrics.count);
    free(names);
    free(metrics.items);
    cg_json_add_texts(line, "caveats", profile->caveats.items, profile->caveats.count);
    if (graph->comparison)
        add_comparison(json);
    cg_buffer_format(line, ",\n \"omitted\": {\"nodes\": %zu, \"edges\": %zu}",
                     json->view->omitted_nodes, json->view->omitted_edges);
}

static void add_attributes(json_writer *json, cg_id node)
{
    cg_json_add_key(&json->line, "attributes");
    cg_buffer_add_char(&json->line, '{');
    for (size_t i = 0; i < json->attributes.columns.count; i++) {
        const cg_attribute_column *column = &json->attributes.columns.items[i];
        if (column->values[node])
            cg_json_add_text(&json->line, column->key, column->values[node]);
    }
    cg_buffer_add_char(&json->line, '}');
}

static void add_change(json_writer *json, const cg_change *change)
{
    cg_buffer *line = &json->line;
    add_figure(json, "base_self", change->base_self, json->graph->comparison->scale);
    add_figure(json, "base_stack", change->base_stack, json->graph->comparison->scale);
    cg_json_add_flag(line, "significant_self", change->significant_self && json->numbers);
    cg_json_add_flag(line, "significant_stack", change->significant_stack && json->numbers);
    cg_json_add_flag(line, "added", change->added);
    cg_json_add_flag(line, "removed", change->removed);
}

static void add_node(json_writer *json, cg_id id)
{
    const cg_graph *graph = json->graph;
    const cg_node *node = &graph->nodes.items[id];
    cg_buffer *line = &json->line;
    cg_json_add_text(line, "id", node->id);
    cg_json_add_text(line, "name", node->name);
    cg_json_add_text(line, "file", node->file);
    cg_json_add_figure(line, "line", (cg_figure){node->line, node->line > 0, true}, CG_SCALE_WHOLE);
    cg_json_add_text(line, "module", node->module);
    cg_json_add_text(line, "context", node->context);
    add_attributes(json, id);
    add_figure(json, "self", node->self, graph->scale);
    add_figure(json, "stack", node->stack, graph->scale);
    add_figure(json, "gc", node->gc, graph->scale);
    add_figure(json, "calls", node->calls, CG_SCALE_WHOLE);
    cg_json_add_flag(line, "exact", cg_node_is_exact(node) || !json->numbers);
    cg_json_add_flag(line, "recursive", node->recursive);
    if (graph->comparison)
        add_change(json, &graph->comparison->changes[id]);
}

static void add_edge(json_writer *json, const cg_edge *edge)
{
    const cg_graph *graph = json->graph;
    cg_buffer *line = &json->line;
    cg_json_add_text(line, "from", graph->nodes.items[edge->from].id);
    cg_json_add_text(line, "to", graph->nodes.items[edge->to].id);
    cg_json_add_text(line, "kind", cg_edge_kind_name(edge->kind));
    cg_json_add_flag(line, "direct", edge->direct);
    cg_json_add_flag(line, "elided", edge->elided);
    add_figure(json, "weight", edge->weight, graph->scale);
    add_figure(json, "calls", edge->calls, CG_SCALE_WHOLE);
    cg_json_add_flag(line, "exact", edge->weight.exact || !edge->weight.known || !json->numbers);
    if (graph->comparison)
        add_figure(json, "base_weight", edge->base_weight, graph->comparison->scale);
}

static void write_members(json_writer *json, FILE *out)
{
    const cg_view *view = json->view;
    add_header(json);
    cg_buffer_add_text(&json->line, ",\n \"nodes\": [");
    for (size_t i = 0; i < view->nodes.count; i++) {
        cg_buffer_add_text(&json->line, i ? ",\n  {" : "\n  {");
        add_node(json, view->nodes.items[i]);
        cg_buffer_add_char(&json->line, '}');
        cg_emit(&json->line, out);
    }
    cg_buffer_add_text(&json->line, "],\n \"edges\": [");
    for (size_t i = 0; i < view->edges.count; i++) {
        cg_buffer_add_text(&json->line, i ? ",\n  {" : "\n  {");
        add_edge(json, &view->edges.items[i]);
        cg_buffer_add_char(&json->line, '}');
        cg_emit(&json->line, out);
    }
    cg_buffer_add_text(&json->line, "]}\n");
    cg_emit(&json->line, out);
}

static bool write_json(const cg_writing *writing, FILE *out)
{
    json_writer json = {.view = writing->view,
                        .graph = writing->view->graph,
                        .numbers = writing->style->numbers,
                        .attributes = cg_attribute_table_of(writing->view)};
    write_members(&json, out);
    cg_attribute_table_free(&json.attributes);
    cg_buffer_free(&json.line);
    return true;
}

const cg_writer cg_json_writer = {.name = "json",
                                  .description = "the view, for scripts",
                                  .needs_edges = true,
                                  .write = write_json};
