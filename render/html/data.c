/* Figures are formatted here rather than in the script, so that they read as in the other outputs,
 * and are strings, so that none loses a digit. What is unknown or false is left out. */
#include "render/html/data.h"

#include <inttypes.h>

#include "render/text/caption.h"
#include "render/text/colour.h"
#include "render/text/columns.h"
#include "render/text/heading.h"
#include "render/text/json_text.h"
#include "render/text/link.h"

/* What a figure is measured against. */
typedef struct {
    cg_scale scale;
    const char *unit;
    const cg_cost *total; /* NULL if it has no percentage */
} measure;

typedef struct {
    cg_json_text *json;
    const cg_view *view;
    const cg_graph *graph;
    const cg_style *style;
    const cg_comparison *comparison; /* NULL also under -numbers false */
    measure cost, base_cost, calls;
    cg_columns attributes;
} page_data;

/* ["1670000000", "~1.67 s", "~43.8%"], or null. */
static void add_figure(const page_data *d, const char *key, cg_figure figure, const measure *m)
{
    if (!figure.known || !d->style->numbers) {
        cg_json_add_text(d->json, key, NULL);
        return;
    }
    cg_json_open(d->json, key, '[');
    cg_json_add_text(d->json, NULL, cg_amount_exact(figure.value, m->scale).text);
    cg_json_add_text(d->json, NULL, cg_caption_amount(figure, m->scale, m->unit).text);
    if (m->total)
        cg_json_add_text(d->json, NULL,
                         cg_amount_percent(figure, *m->total, d->style->precision).text);
    cg_json_close(d->json, ']');
}

/* [12.5, "+12.5%", true]: the last says whether it is significant. */
static void add_change(const page_data *d, const char *key, cg_figure base, cg_figure now,
                       double percent, bool significant)
{
    if (!base.known || !now.known)
        return;
    cg_amount change = cg_amount_change(percent, d->style->precision);
    cg_json_open(d->json, key, '[');
    cg_json_add_real(d->json, NULL, percent);
    cg_json_add_text(d->json, NULL, cg_caption_estimate(change, !base.exact || !now.exact).text);
    cg_json_add_flag(d->json, NULL, significant);
    cg_json_close(d->json, ']');
}

static void add_base(const page_data *d, cg_id id)
{
    const cg_node *node = &d->graph->nodes.items[id];
    const cg_change *change = &d->comparison->changes[id];
    add_figure(d, "baseSelf", change->base_self, &d->base_cost);
    add_figure(d, "baseStack", change->base_stack, &d->base_cost);
    add_change(d, "selfChange", change->base_self, node->self, change->self_percent,
               change->significant_self);
    add_change(d, "stackChange", change->base_stack, node->stack, change->stack_percent,
               change->significant_stack);
    cg_json_add_text(d->json, "side", cg_caption_side(d->graph, id));
}

/* A list of the attributes' values for a node, or of their keys for CG_NONE. */
static void add_attributes(const page_data *d, cg_id node)
{
    cg_json_open(d->json, "attributes", '[');
    for (size_t i = 0; i < d->attributes.columns.count; i++) {
        const cg_text_column *column = &d->attributes.columns.items[i];
        cg_json_add_text(d->json, NULL, node == CG_NONE ? column->key : column->values[node]);
    }
    cg_json_close(d->json, ']');
}

static void add_link(const page_data *d, const cg_node *node)
{
    cg_buffer link = {0};
    if (d->style->link && cg_link_expand(&link, d->style->link, node))
        cg_json_add_text(d->json, "link", cg_buffer_text(&link));
    cg_buffer_free(&link);
}

static void add_node(const page_data *d, cg_id id)
{
    const cg_node *node = &d->graph->nodes.items[id];
    char fill[sizeof "#ffffffff"];
    snprintf(fill, sizeof fill, "#%06" PRIx32, cg_node_fill(d->graph, id, d->style));
    cg_json_open_line(d->json, "", NULL, '{');
    cg_json_add_text(d->json, "id", node->id);
    cg_json_add_text(d->json, "name", strcmp(node->name, node->id) != 0 ? node->name : NULL);
    cg_json_add_text(d->json, "context", node->context);
    cg_json_add_text(d->json, "file", node->file);
    if (node->line)
        cg_json_add_count(d->json, "line", node->line);
    cg_json_add_text(d->json, "module", node->module);
    add_link(d, node);
    cg_json_add_flag(d->json, "recursive", node->recursive);
    cg_json_add_flag(d->json, "library", node->library);
    cg_json_add_text(d->json, "fill", fill);
    add_figure(d, "self", node->self, &d->cost);
    add_figure(d, "stack", node->stack, &d->cost);
    add_figure(d, "gc", node->gc, &d->cost);
    add_figure(d, "calls", node->calls, &d->calls);
    if (d->comparison)
        add_base(d, id);
    if (d->attributes.columns.count)
        add_attributes(d, id);
    cg_json_close(d->json, '}');
}

/* [from, to, kind, direct, elided, weight, calls, base weight] */
static void add_edge(const page_data *d, const cg_edge *edge)
{
    cg_json_open_line(d->json, "", NULL, '[');
    cg_json_add_count(d->json, NULL, d->view->position[edge->from]);
    cg_json_add_count(d->json, NULL, d->view->position[edge->to]);
    cg_json_add_text(d->json, NULL, cg_edge_kind_name(edge->kind));
    cg_json_add_count(d->json, NULL, edge->direct);
    cg_json_add_count(d->json, NULL, edge->elided);
    add_figure(d, NULL, edge->weight, &d->cost);
    add_figure(d, NULL, edge->calls, &d->calls);
    if (d->comparison)
        add_figure(d, NULL, edge->base_weight, &d->base_cost);
    cg_json_close(d->json, ']');
}

static void add_comparison_note(const page_data *d)
{
    const cg_comparison *comparison = d->comparison;
    cg_buffer note = {0};
    if (comparison->base_runs > 1 || comparison->new_runs > 1)
        cg_buffer_format(&note, "Each side is the mean of its runs: %zu before, %zu after. ",
                         comparison->base_runs, comparison->new_runs);
    if (comparison->normalized)
        cg_buffer_add_text(&note, "Costs before are scaled to the total after. ");
    cg_heading_add_noise_rule(&note, d->graph);
    cg_json_add_text(d->json, NULL, cg_buffer_text(&note));
    cg_buffer_free(&note);
}

static void add_notes(const page_data *d)
{
    const cg_profile *profile = d->graph->profile;
    cg_json_open(d->json, "notes", '[');
    if (d->comparison)
        add_comparison_note(d);
    for (size_t i = 0; i < profile->caveats.count; i++)
        cg_json_add_text(d->json, NULL, profile->caveats.items[i]);
    cg_json_close(d->json, ']');
}

static void add_totals(const page_data *d)
{
    add_figure(d, "total", cg_exact(d->graph->total), &d->cost);
    if (!d->comparison)
        return;
    add_figure(d, "baseTotal", cg_exact(d->comparison->base_total), &d->base_cost);
    cg_json_add_text(d->json, "totalChange",
                     cg_amount_change(d->comparison->total_percent, d->style->precision).text);
}

static void add_header(const page_data *d)
{
    const cg_graph *graph = d->graph;
    bool has_calls = graph->profile->family != CG_FAMILY_CONTAINMENT;
    cg_json_add_text(d->json, "format", graph->profile->format);
    cg_json_add_text(d->json, "metric", graph->metric_name);
    cg_json_add_text(d->json, "unit", graph->unit);
    cg_json_add_text(d->json, "noun", graph->noun);
    cg_json_add_text(d->json, "usualKind",
                     cg_edge_kind_name(has_calls ? CG_EDGE_CALL : CG_EDGE_CONTAINS));
    cg_json_add_text(d->json, "sort",
                     d->style->sort == CG_SORT_STACK && graph->has_stack ? "stack" : "self");
    cg_json_add_flag(d->json, "hasStack", graph->has_stack);
    cg_json_add_flag(d->json, "hasGc", graph->has_gc);
    cg_json_add_flag(d->json, "hasCalls", graph->has_calls && d->style->numbers);
    cg_json_add_count(d->json, "graphNodes", graph->nodes.count);
    add_totals(d);
    add_attributes(d, CG_NONE);
    add_notes(d);
}

void cg_html_add_data(cg_buffer *out, const cg_view *view, const cg_style *style, const char *title)
{
    const cg_graph *graph = view->graph;
    cg_json_text json = {.out = out, .compact = true};
    page_data d = {
        .json = &json,
        .view = view,
        .graph = graph,
        .style = style,
        .comparison = style->numbers ? graph->comparison : NULL,
        .cost = {graph->scale, graph->unit, &graph->total},
        .calls = {CG_SCALE_WHOLE, "count", NULL},
        .attributes = cg_columns_of_attributes(view),
    };
    if (d.comparison)
        d.base_cost = (measure){d.comparison->scale, graph->unit, NULL};

    cg_json_open(&json, NULL, '{');
    cg_json_add_text(&json, "title", title);
    add_header(&d);
    cg_json_open_line(&json, "", "nodes", '[');
    for (size_t i = 0; i < view->nodes.count; i++)
        add_node(&d, view->nodes.items[i]);
    cg_json_close(&json, ']');
    cg_json_open_line(&json, "", "edges", '[');
    for (size_t i = 0; i < view->edges.count; i++)
        add_edge(&d, &view->edges.items[i]);
    cg_json_close(&json, ']');
    cg_json_close(&json, '}');
    cg_buffer_add_char(out, '\n');
    cg_columns_free(&d.attributes);
}
