/* The view as JSON, for scripts: one line for each node and edge. docs/outputs.md has the members.
 */
#include "render/text/columns.h"
#include "render/text/json_text.h"
#include "render/text/order.h"
#include "render/writer.h"

typedef struct {
    const cg_view *view;
    const cg_graph *graph;
    bool numbers;
    cg_json_text *json;
    cg_columns attributes;
} document;

static void add_figure(const document *d, const char *key, cg_figure figure, cg_scale scale)
{
    cg_json_add_figure(d->json, key, d->numbers ? figure : (cg_figure){0}, scale);
}

static void add_interval(const document *d, const char *key, cg_interval interval)
{
    cg_json_open(d->json, key, '[');
    cg_json_add_real(d->json, NULL, interval.low);
    cg_json_add_real(d->json, NULL, interval.high);
    cg_json_close(d->json, ']');
}

static void add_noise(const document *d)
{
    const cg_comparison *comparison = d->graph->comparison;
    if (comparison->noise.is_sampled) {
        cg_json_add_count(d->json, "base_samples", comparison->base_samples);
        cg_json_add_count(d->json, "samples", comparison->new_samples);
    }
    cg_json_add_real(d->json, "detectable_pct", 100 * cg_noise_least_growth(&comparison->noise, 0));
    cg_json_add_real(d->json, "machine_pct", comparison->machine_percent);
    add_interval(d, "total_interval", comparison->total_interval);
}

static void add_causes(const document *d)
{
    const cg_causes *causes = &d->graph->comparison->causes;
    const cg_node *nodes = d->graph->nodes.items;
    cg_json_open(d->json, "causes", '[');
    for (size_t i = 0; i < causes->count; i++) {
        const cg_cause *cause = &causes->items[i];
        cg_json_open(d->json, NULL, '{');
        cg_json_add_text(d->json, "id", nodes[cause->node].id);
        cg_json_add_text(d->json, "figure", cause->is_stack ? "stack" : "self");
        cg_json_add_real(d->json, "change_pct", cause->percent);
        cg_json_open(d->json, "path", '[');
        for (size_t step = 0; step < cause->path.count; step++)
            cg_json_add_text(d->json, NULL, nodes[cause->path.items[step]].id);
        cg_json_close(d->json, ']');
        cg_json_close(d->json, '}');
    }
    cg_json_close(d->json, ']');
}

static void add_comparison(const document *d)
{
    const cg_comparison *comparison = d->graph->comparison;
    add_figure(d, "base_total", cg_exact(comparison->base_total), comparison->scale);
    cg_json_open(d->json, "comparison", '{');
    cg_json_add_count(d->json, "base_runs", comparison->base_runs);
    cg_json_add_count(d->json, "runs", comparison->new_runs);
    cg_json_add_flag(d->json, "normalized", comparison->normalized);
    cg_json_add_flag(d->json, "tested", comparison->tested);
    if (comparison->tested && d->numbers)
        add_noise(d);
    if (d->numbers) {
        cg_json_add_flag(d->json, "significant_total", comparison->significant_total);
        cg_json_add_real(d->json, "overall_pct", comparison->overall_percent);
        add_causes(d);
    }
    cg_json_close(d->json, '}');
}

static void add_health(const document *d, const cg_health *health)
{
    cg_json_open(d->json, "health", '{');
    cg_json_add_real(d->json, "lost_pct", cg_health_lost_percent(health));
    cg_json_add_real(d->json, "cut_pct",
                     cg_percent(health->too_deep + health->too_large, health->stacks));
    cg_json_add_real(d->json, "broken_pct", cg_percent(health->broken, health->stacks));
    cg_json_add_real(d->json, "no_symbol_pct", cg_percent(health->nameless_cost, health->cost));
    cg_json_close(d->json, '}');
}

static void add_header(const document *d)
{
    const cg_graph *graph = d->graph;
    const cg_profile *profile = graph->profile;
    cg_json_add_count(d->json, "schema", CG_JSON_SCHEMA);
    cg_json_add_text(d->json, "format", profile->format);
    cg_json_add_text(d->json, "metric", graph->metric_name);
    cg_json_add_text(d->json, "unit", graph->unit);
    add_figure(d, "total", cg_exact(graph->total), graph->scale);
    cg_id_list metrics = cg_metrics_in_order(profile);
    cg_json_open(d->json, "metrics", '[');
    for (size_t i = 0; i < metrics.count; i++)
        cg_json_add_text(d->json, NULL, profile->metrics.items[metrics.items[i]].name);
    cg_json_close(d->json, ']');
    free(metrics.items);
    cg_json_add_texts(d->json, "caveats", profile->caveats.items, profile->caveats.count);
    if ((profile->health.samples || profile->health.too_deep) && d->numbers)
        add_health(d, &profile->health);
    if (graph->comparison)
        add_comparison(d);
    cg_json_open_line(d->json, " ", "omitted", '{');
    cg_json_add_count(d->json, "nodes", d->view->omitted_nodes);
    cg_json_add_count(d->json, "edges", d->view->omitted_edges);
    cg_json_close(d->json, '}');
}

static void add_attributes(const document *d, cg_id node)
{
    cg_json_open(d->json, "attributes", '{');
    for (size_t i = 0; i < d->attributes.columns.count; i++) {
        const cg_text_column *column = &d->attributes.columns.items[i];
        if (column->values[node])
            cg_json_add_text(d->json, column->key, column->values[node]);
    }
    cg_json_close(d->json, '}');
}

static void add_change(const document *d, const cg_change *change)
{
    add_figure(d, "base_self", change->base_self, d->graph->comparison->scale);
    add_figure(d, "base_stack", change->base_stack, d->graph->comparison->scale);
    cg_json_add_flag(d->json, "significant_self", change->significant_self && d->numbers);
    cg_json_add_flag(d->json, "significant_stack", change->significant_stack && d->numbers);
    if (d->graph->comparison->tested && d->numbers) {
        add_interval(d, "self_interval", change->self_interval);
        if (change->base_stack.known)
            add_interval(d, "stack_interval", change->stack_interval);
    }
    cg_json_add_flag(d->json, "added", change->added);
    cg_json_add_flag(d->json, "removed", change->removed);
    cg_json_add_text(d->json, "renamed_from", change->renamed_from);
}

static void add_node(const document *d, size_t position)
{
    const cg_graph *graph = d->graph;
    cg_id id = d->view->nodes.items[position];
    const cg_node *node = &graph->nodes.items[id];
    cg_json_add_text(d->json, "id", node->id);
    cg_json_add_text(d->json, "name", node->name);
    cg_json_add_text(d->json, "file", node->file);
    cg_json_add_figure(d->json, "line", (cg_figure){node->line, node->line > 0, true},
                       CG_SCALE_WHOLE);
    cg_json_add_text(d->json, "module", node->module);
    cg_json_add_text(d->json, "context", node->context);
    add_attributes(d, id);
    add_figure(d, "self", node->self, graph->scale);
    add_figure(d, "stack", node->stack, graph->scale);
    add_figure(d, "gc", node->gc, graph->scale);
    add_figure(d, "calls", node->calls, CG_SCALE_WHOLE);
    cg_json_add_flag(d->json, "exact", cg_node_is_exact(node) || !d->numbers);
    cg_json_add_flag(d->json, "recursive", node->recursive);
    if (graph->comparison)
        add_change(d, &graph->comparison->changes[id]);
}

static void add_edge(const document *d, size_t position)
{
    const cg_graph *graph = d->graph;
    const cg_edge *edge = &d->view->edges.items[position];
    cg_json_add_text(d->json, "from", graph->nodes.items[edge->from].id);
    cg_json_add_text(d->json, "to", graph->nodes.items[edge->to].id);
    cg_json_add_text(d->json, "kind", cg_edge_kind_name(edge->kind));
    cg_json_add_flag(d->json, "direct", edge->direct);
    cg_json_add_flag(d->json, "elided", edge->elided);
    add_figure(d, "weight", edge->weight, graph->scale);
    add_figure(d, "calls", edge->calls, CG_SCALE_WHOLE);
    cg_json_add_flag(d->json, "exact", edge->weight.exact || !edge->weight.known || !d->numbers);
    if (graph->comparison)
        add_figure(d, "base_weight", edge->base_weight, graph->comparison->scale);
    if (graph->comparison && graph->profile->traits.has_no_costs) {
        cg_json_add_flag(d->json, "added", edge->only_on == CG_ONLY_NEW);
        cg_json_add_flag(d->json, "removed", edge->only_on == CG_ONLY_BASE);
    }
}

static void write_list(const document *d, const char *key, size_t count,
                       void (*add_members)(const document *, size_t), FILE *out)
{
    cg_json_open_line(d->json, " ", key, '[');
    for (size_t i = 0; i < count; i++) {
        cg_json_open_line(d->json, "  ", NULL, '{');
        add_members(d, i);
        cg_json_close(d->json, '}');
        cg_emit(d->json->out, out);
    }
    cg_json_close(d->json, ']');
}

static bool write_json(const cg_writing *writing, FILE *out)
{
    const cg_view *view = writing->view;
    cg_buffer text = {0};
    cg_json_text json = {.out = &text};
    document d = {view, view->graph, writing->style->numbers, &json,
                  cg_columns_of_attributes(view, writing->style->lists_threads)};
    cg_json_open(&json, NULL, '{');
    add_header(&d);
    write_list(&d, "nodes", view->nodes.count, add_node, out);
    write_list(&d, "edges", view->edges.count, add_edge, out);
    cg_json_close(&json, '}');
    fprintf(out, "%s\n", cg_buffer_text(&text));
    cg_columns_free(&d.attributes);
    cg_buffer_free(&text);
    return true;
}

const cg_writer cg_json_writer = {.name = "json",
                                  .needs_labels = true,
                                  .description = "the view, for scripts",
                                  .needs_edges = true,
                                  .write = write_json};
