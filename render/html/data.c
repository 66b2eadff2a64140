/* The figures of the whole run are formatted here rather than in the script, so that they match the
 * other outputs. They are strings, because a JavaScript number could lose digits. Members that are
 * unknown or false are left out. */
#include "render/html/data.h"

#include "cg/base/hash.h"
#include "cg/graph/short_names.h"
#include "cg/names/abridge.h"
#include "render/html/contexts.h"
#include "render/html/entries.h"
#include "render/html/header.h"
#include "render/html/lines.h"
#include "render/html/timeline.h"
#include "render/picture/flame/change.h"
#include "render/text/caption.h"
#include "render/text/columns.h"
#include "render/text/heading.h"
#include "render/text/history.h"
#include "render/text/json_text.h"
#include "render/text/link.h"

/* What a figure is measured against. */
typedef struct {
    cg_scale scale;
    const char *unit;
    const cg_cost *total; /* NULL if it has no percentage */
    bool is_share;        /* the profile has only percentages, so there is no amount to show */
} measure;

/* How many of a node's direct neighbours the view leaves out. */
typedef struct {
    cg_id incoming, outgoing;
} hidden_neighbours;

typedef struct {
    cg_json_text *json;
    const cg_view *view;
    const cg_graph *graph;
    const cg_style *style;
    const cg_comparison *comparison; /* NULL also under -numbers false */
    measure cost, base_cost, calls;
    cg_columns attributes;
    cg_short_names names;
    hidden_neighbours *hidden; /* by node */
} page_data;

/* ["1670000000", "~1.67 s", "~43.8%"], or null. With -absolute the last is the amount again. */
static void add_figure(const page_data *d, const char *key, cg_figure figure, const measure *m)
{
    if (!figure.known || !d->style->numbers) {
        cg_json_add_text(d->json, key, NULL);
        return;
    }
    cg_json_open(d->json, key, '[');
    cg_json_add_text(d->json, NULL, cg_amount_exact(figure.value, m->scale).text);
    cg_amount amount = cg_caption_amount(figure, m->scale, m->unit);
    cg_amount share = m->total ? cg_amount_percent(figure, *m->total, d->style->precision) : amount;
    cg_json_add_text(d->json, NULL, m->is_share ? share.text : amount.text);
    if (m->total)
        cg_json_add_text(d->json, NULL,
                         d->style->absolute && !m->is_share ? amount.text : share.text);
    cg_json_close(d->json, ']');
}

/* [12.5, "+12.5%", "significant", "+3.1% to +21.9%", 9.4]. The interval is there only after a test,
 * and its margin only if the change is significant. */
static void add_change(const page_data *d, const char *key, cg_figure base, cg_figure now,
                       double percent, bool significant, cg_interval interval)
{
    if (!base.known || !now.known)
        return;
    cg_amount change = cg_amount_change(percent, d->style->precision);
    cg_json_open(d->json, key, '[');
    cg_json_add_real(d->json, NULL, percent);
    cg_json_add_text(d->json, NULL, cg_caption_estimate(change, !base.exact || !now.exact).text);
    cg_json_add_text(d->json, NULL, significant ? "significant" : "noise");
    if (d->comparison->tested && percent != 0)
        cg_json_add_text(d->json, NULL, cg_caption_interval(interval, d->style->precision).text);
    if (d->comparison->tested && significant)
        cg_json_add_real(d->json, NULL, cg_flame_margin(percent, interval));
    cg_json_close(d->json, ']');
}

static void add_base(const page_data *d, cg_id id)
{
    const cg_node *node = &d->graph->nodes.items[id];
    const cg_change *change = &d->comparison->changes[id];
    add_figure(d, "baseSelf", change->base_self, &d->base_cost);
    add_figure(d, "baseStack", change->base_stack, &d->base_cost);
    add_change(d, "selfChange", change->base_self, node->self, change->self_percent,
               change->significant_self, change->self_interval);
    add_change(d, "stackChange", change->base_stack, node->stack, change->stack_percent,
               change->significant_stack, change->stack_interval);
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

static hidden_neighbours *count_hidden_neighbours(const cg_view *view)
{
    const cg_graph *graph = view->graph;
    const cg_profile *profile = graph->profile;
    hidden_neighbours *hidden = CG_NEW(hidden_neighbours, graph->nodes.count);
    cg_numbering pairs = {0};
    for (cg_id i = 0; i < (graph->tree ? profile->copies.count : profile->arcs.count); i++) {
        cg_arc arc = graph->tree ? (cg_arc){.from = profile->copies.items[i].parent, .to = i}
                                 : profile->arcs.items[i];
        if (arc.from == CG_NONE)
            continue;
        cg_id from = graph->node_of[arc.from], to = graph->node_of[arc.to];
        size_t known = pairs.keys.count;
        if (view->kept[from] == view->kept[to] ||
            cg_numbering_add(&pairs, cg_pair(from, to)) < known)
            continue;
        hidden[from].outgoing++;
        hidden[to].incoming++;
    }
    cg_numbering_free(&pairs);
    return hidden;
}

static void add_hidden_neighbours(const page_data *d, hidden_neighbours hidden)
{
    if (!hidden.incoming && !hidden.outgoing)
        return;
    cg_json_open(d->json, "hidden", '{');
    cg_json_add_count(d->json, "incoming", hidden.incoming);
    cg_json_add_count(d->json, "outgoing", hidden.outgoing);
    cg_json_close(d->json, '}');
}

static void add_unless_same(const page_data *d, const char *key, cg_span text, const char *usual)
{
    if (cg_span_is(text, usual))
        return;
    cg_buffer terminated = {0};
    cg_buffer_add(&terminated, text);
    cg_json_add_text(d->json, key, cg_buffer_text(&terminated));
    cg_buffer_free(&terminated);
}

/* "short", "qualifier" and "number" are the parts of the short name. "function" is the id without a
 * split's hash, "abridged" the name as a picture has it, and "detailed" the same with template
 * arguments. */
static void add_names(const page_data *d, cg_id id)
{
    const cg_node *node = &d->graph->nodes.items[id];
    cg_short_name_parts parts = cg_short_names_parts(&d->names, id);
    cg_json_add_text(d->json, "id", node->id);
    add_unless_same(d, "name", cg_span_of(node->name), node->id);
    add_unless_same(d, "short", parts.name, node->name);
    add_unless_same(d, "qualifier", parts.qualifier, "");
    add_unless_same(d, "number", parts.number, "");
    cg_json_add_text(d->json, "context", d->names.context_of[id]);

    cg_span function = cg_span_of(node->id), hash;
    if (cg_node_is_split(d->graph, node))
        cg_span_cut_last(function, "@", &function, &hash);
    add_unless_same(d, "function", function, node->id);
    cg_buffer abridged = {0};
    cg_name_abridge(&abridged, cg_span_of(node->name), false);
    add_unless_same(d, "abridged", cg_buffer_span(&abridged), node->name);
    cg_buffer detailed = {0};
    cg_name_abridge(&detailed, cg_span_of(node->name), true);
    if (!cg_span_is(cg_buffer_span(&detailed), node->name))
        add_unless_same(d, "detailed", cg_buffer_span(&detailed), cg_buffer_text(&abridged));
    cg_buffer_free(&detailed);
    cg_buffer_free(&abridged);
}

static void add_history(const page_data *d, cg_id id)
{
    cg_buffer history = {0};
    cg_history_add(&history, d->graph, id);
    cg_json_add_text(d->json, "side", history.length ? cg_buffer_text(&history) : NULL);
    cg_buffer_free(&history);
}

static void add_node(const page_data *d, cg_id id)
{
    const cg_node *node = &d->graph->nodes.items[id];
    cg_json_open_line(d->json, "", NULL, '{');
    add_names(d, id);
    cg_position source = cg_node_source(node);
    cg_json_add_text(d->json, "file", source.file);
    if (source.line)
        cg_json_add_count(d->json, "line", source.line);
    cg_json_add_text(d->json, "module", node->module);
    add_link(d, node);
    add_hidden_neighbours(d, d->hidden[id]);
    cg_json_add_flag(d->json, "recursive", node->recursive);
    cg_json_add_flag(d->json, "library", node->library);
    add_figure(d, "self", node->self, &d->cost);
    add_figure(d, "stack", node->stack, &d->cost);
    add_figure(d, "gc", node->gc, &d->cost);
    add_figure(d, "calls", node->calls, &d->calls);
    if (d->comparison)
        add_base(d, id);
    if (d->comparison || d->graph->profile->traits.has_no_costs)
        add_history(d, id);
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

static void add_stacks_and_lines(cg_json_text *json, const cg_view *view, const cg_style *style)
{
    cg_page_contexts contexts = {0};
    if (view->graph->tree)
        contexts = cg_html_add_contexts(json, view);
    cg_id *line_records =
        cg_html_add_lines(json, view, style, contexts.are_merged ? NULL : contexts.of_copy);
    if (view->graph->profile->family == CG_FAMILY_STACKS)
        cg_html_add_timeline(json, view, contexts.of_copy, line_records);
    free(line_records);
    free(contexts.of_copy);
}

void cg_html_add_data(cg_buffer *out, const cg_view *view, const cg_style *style, const char *title)
{
    const cg_graph *graph = view->graph;
    cg_json_text json = {.out = out, .compact = true};
    bool has_only_shares = cg_heading_has_only_shares(graph);
    page_data d = {
        .json = &json,
        .view = view,
        .graph = graph,
        .style = style,
        .comparison = style->numbers ? graph->comparison : NULL,
        .cost = {graph->scale, graph->unit, &graph->total, has_only_shares},
        .calls = {CG_SCALE_WHOLE, "count", NULL, false},
        .attributes = cg_columns_of_attributes(view, true),
        .names = cg_short_names_uncut(graph),
        .hidden = count_hidden_neighbours(view),
    };
    if (d.comparison)
        d.base_cost =
            (measure){d.comparison->scale, graph->unit,
                      has_only_shares ? &d.comparison->base_total : NULL, has_only_shares};

    cg_json_open(&json, NULL, '{');
    cg_json_add_text(&json, "title", title);
    cg_html_add_header(&json, view, style);
    add_figure(&d, "total", cg_exact(graph->total), &d.cost);
    if (d.comparison)
        add_figure(&d, "baseTotal", cg_exact(d.comparison->base_total), &d.base_cost);
    add_attributes(&d, CG_NONE);
    cg_json_open_line(&json, "", "nodes", '[');
    for (size_t i = 0; i < view->nodes.count; i++)
        add_node(&d, view->nodes.items[i]);
    cg_json_close(&json, ']');
    cg_json_open_line(&json, "", "edges", '[');
    for (size_t i = 0; i < view->edges.count; i++)
        add_edge(&d, &view->edges.items[i]);
    cg_json_close(&json, ']');
    cg_html_add_entries(&json, view, style->numbers);
    if (style->numbers)
        add_stacks_and_lines(&json, view, style);
    cg_json_close(&json, '}');
    cg_buffer_add_char(out, '\n');
    cg_columns_free(&d.attributes);
    cg_short_names_free(&d.names);
    free(d.hidden);
}
