/* Figures are formatted here rather than in the script, so that they read as in the other outputs,
 * and are strings, so that none loses a digit. What is unknown or false is left out. */
#include "render/html/data.h"

#include <inttypes.h>

#include "render/text/attribute_table.h"
#include "render/text/caption.h"
#include "render/text/colour.h"
#include "render/text/escape.h"
#include "render/text/heading.h"
#include "render/text/link.h"

/* What a figure is measured against. */
typedef struct {
    cg_scale scale;
    const char *unit;
    const cg_cost *total; /* NULL if it has no percentage */
} measure;

typedef struct {
    cg_buffer *out;
    const cg_view *view;
    const cg_graph *graph;
    const cg_style *style;
    const cg_comparison *comparison; /* NULL also under -numbers false */
    measure cost, base_cost, calls;
    cg_attribute_table attributes;
} page_data;

/* Starts a member other than its object's first. */
static void add_key(const page_data *d, const char *key)
{
    cg_buffer_add_text(d->out, ",\"");
    cg_buffer_add_text(d->out, key);
    cg_buffer_add_text(d->out, "\":");
}

static void put_text(const page_data *d, const char *key, const char *text)
{
    if (!text)
        return;
    add_key(d, key);
    cg_escape_json(d->out, text);
}

static void put_flag(const page_data *d, const char *key, bool value)
{
    if (!value)
        return;
    add_key(d, key);
    cg_buffer_add_text(d->out, "true");
}

/* ["1670000000", "~1.67 s", "~43.8%"], or null. */
static void add_figure(const page_data *d, cg_figure figure, const measure *m)
{
    if (!figure.known || !d->style->numbers) {
        cg_buffer_add_text(d->out, "null");
        return;
    }
    cg_buffer_format(d->out, "[\"%s\",", cg_amount_exact(figure.value, m->scale).text);
    cg_escape_json(d->out, cg_caption_amount(figure, m->scale, m->unit).text);
    if (m->total)
        cg_buffer_format(d->out, ",\"%s\"",
                         cg_amount_percent(figure, *m->total, d->style->precision).text);
    cg_buffer_add_char(d->out, ']');
}

static void put_figure(const page_data *d, const char *key, cg_figure figure, const measure *m)
{
    if (!figure.known || !d->style->numbers)
        return;
    add_key(d, key);
    add_figure(d, figure, m);
}

/* [12.5, "+12.5%", true]: the last says whether it is significant. */
static void put_change(const page_data *d, const char *key, cg_figure base, cg_figure now,
                       double percent, bool significant)
{
    if (!base.known || !now.known)
        return;
    add_key(d, key);
    cg_buffer_format(d->out, "[%.9g,\"%s%s\",%s]", percent, base.exact && now.exact ? "" : "~",
                     cg_amount_change(percent, d->style->precision).text,
                     significant ? "true" : "false");
}

static void put_base(const page_data *d, const cg_node *node, const cg_change *change)
{
    put_figure(d, "baseSelf", change->base_self, &d->base_cost);
    put_figure(d, "baseStack", change->base_stack, &d->base_cost);
    put_change(d, "selfChange", change->base_self, node->self, change->self_percent,
               change->significant_self);
    put_change(d, "stackChange", change->base_stack, node->stack, change->stack_percent,
               change->significant_stack);
    put_text(d, "side", change->added ? "added" : change->removed ? "removed" : NULL);
}

/* A list of the attributes' values for a node, or of their keys for CG_NONE. */
static void put_attributes(const page_data *d, cg_id node)
{
    add_key(d, "attributes");
    cg_buffer_add_char(d->out, '[');
    for (size_t i = 0; i < d->attributes.columns.count; i++) {
        const cg_attribute_column *column = &d->attributes.columns.items[i];
        cg_buffer_add_text(d->out, i ? "," : "");
        cg_escape_json(d->out, node == CG_NONE ? column->key : column->values[node]);
    }
    cg_buffer_add_char(d->out, ']');
}

static void put_link(const page_data *d, const cg_node *node)
{
    cg_buffer link = {0};
    if (d->style->link && cg_link_expand(&link, d->style->link, node))
        put_text(d, "link", cg_buffer_text(&link));
    cg_buffer_free(&link);
}

static void add_node(const page_data *d, cg_id id)
{
    const cg_node *node = &d->graph->nodes.items[id];
    cg_buffer_add_text(d->out, "{\"id\":");
    cg_escape_json(d->out, node->id);
    put_text(d, "name", strcmp(node->name, node->id) != 0 ? node->name : NULL);
    put_text(d, "context", node->context);
    put_text(d, "file", node->file);
    if (node->line)
        cg_buffer_format(d->out, ",\"line\":%" PRIu32, node->line);
    put_text(d, "module", node->module);
    put_link(d, node);
    put_flag(d, "recursive", node->recursive);
    put_flag(d, "library", node->library);
    cg_buffer_format(d->out, ",\"fill\":\"#%06" PRIx32 "\"", cg_node_fill(d->graph, id, d->style));
    put_figure(d, "self", node->self, &d->cost);
    put_figure(d, "stack", node->stack, &d->cost);
    put_figure(d, "gc", node->gc, &d->cost);
    put_figure(d, "calls", node->calls, &d->calls);
    if (d->comparison)
        put_base(d, node, &d->comparison->changes[id]);
    if (d->attributes.columns.count)
        put_attributes(d, id);
    cg_buffer_add_char(d->out, '}');
}

/* [from, to, kind, direct, elided, weight, calls, base weight] */
static void add_edge(const page_data *d, const cg_edge *edge)
{
    cg_buffer_format(d->out, "[%" PRIu32 ",%" PRIu32 ",\"%s\",%d,%d,",
                     d->view->position[edge->from], d->view->position[edge->to],
                     cg_edge_kind_name(edge->kind), edge->direct, edge->elided);
    add_figure(d, edge->weight, &d->cost);
    cg_buffer_add_char(d->out, ',');
    add_figure(d, edge->calls, &d->calls);
    if (d->comparison) {
        cg_buffer_add_char(d->out, ',');
        add_figure(d, edge->base_weight, &d->base_cost);
    }
    cg_buffer_add_char(d->out, ']');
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
    cg_escape_json(d->out, cg_buffer_text(&note));
    cg_buffer_free(&note);
}

static void put_notes(const page_data *d)
{
    const cg_profile *profile = d->graph->profile;
    add_key(d, "notes");
    cg_buffer_add_char(d->out, '[');
    if (d->comparison)
        add_comparison_note(d);
    for (size_t i = 0; i < profile->caveats.count; i++) {
        cg_buffer_add_text(d->out, i || d->comparison ? "," : "");
        cg_escape_json(d->out, profile->caveats.items[i]);
    }
    cg_buffer_add_char(d->out, ']');
}

static void put_totals(const page_data *d)
{
    put_figure(d, "total", cg_exact(d->graph->total), &d->cost);
    if (!d->comparison)
        return;
    put_figure(d, "baseTotal", cg_exact(d->comparison->base_total), &d->base_cost);
    long double base = cg_amount_value(d->comparison->base_total, d->comparison->scale);
    long double now = cg_amount_value(d->graph->total, d->graph->scale);
    double percent = base > 0 ? (double)(100 * (now - base) / base) : 0;
    put_text(d, "totalChange", cg_amount_change(percent, d->style->precision).text);
}

static void put_header(const page_data *d)
{
    const cg_graph *graph = d->graph;
    bool has_calls = graph->profile->family != CG_FAMILY_CONTAINMENT;
    put_text(d, "format", graph->profile->format);
    put_text(d, "metric", graph->metric_name);
    put_text(d, "unit", graph->unit);
    put_text(d, "noun", graph->noun);
    put_text(d, "usualKind", cg_edge_kind_name(has_calls ? CG_EDGE_CALL : CG_EDGE_CONTAINS));
    put_text(d, "sort", d->style->sort == CG_SORT_STACK && graph->has_stack ? "stack" : "self");
    put_flag(d, "hasStack", graph->has_stack);
    put_flag(d, "hasGc", graph->has_gc);
    put_flag(d, "hasCalls", graph->has_calls && d->style->numbers);
    cg_buffer_format(d->out, ",\"graphNodes\":%zu", graph->nodes.count);
    put_totals(d);
    put_attributes(d, CG_NONE);
    put_notes(d);
}

void cg_html_add_data(cg_buffer *out, const cg_view *view, const cg_style *style, const char *title)
{
    const cg_graph *graph = view->graph;
    page_data d = {
        .out = out,
        .view = view,
        .graph = graph,
        .style = style,
        .comparison = style->numbers ? graph->comparison : NULL,
        .cost = {graph->scale, graph->unit, &graph->total},
        .calls = {CG_SCALE_WHOLE, "count", NULL},
        .attributes = cg_attribute_table_of(view),
    };
    if (d.comparison)
        d.base_cost = (measure){d.comparison->scale, graph->unit, NULL};

    cg_buffer_add_text(out, "{\"title\":");
    cg_escape_json(out, title);
    put_header(&d);
    cg_buffer_add_text(out, ",\n\"nodes\":[");
    for (size_t i = 0; i < view->nodes.count; i++) {
        cg_buffer_add_text(out, i ? ",\n" : "\n");
        add_node(&d, view->nodes.items[i]);
    }
    cg_buffer_add_text(out, "],\n\"edges\":[");
    for (size_t i = 0; i < view->edges.count; i++) {
        cg_buffer_add_text(out, i ? ",\n" : "\n");
        add_edge(&d, &view->edges.items[i]);
    }
    cg_buffer_add_text(out, "]}\n");
    cg_attribute_table_free(&d.attributes);
}
