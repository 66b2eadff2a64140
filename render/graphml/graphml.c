/* GraphML that Gephi opens laid out, sized and coloured. docs/gephi.md lists the keys. */
#include <libxml/xmlwriter.h>
#include <math.h>

#include "cg/graph/keys.h"
#include "cg/graph/short_names.h"
#include "render/graphml/layout.h"
#include "render/graphml/look.h"
#include "render/text/columns.h"

/* The condition under which a key is declared. */
typedef enum { ALWAYS, WITH_NUMBERS, WITH_BASE } key_use;

typedef struct {
    const char *id; /* unique over nodes and edges; an edge's may start with "edge_" */
    /* A GraphML type, or one of the three placeholders below if the values decide it. */
    const char *type;
    key_use use;
} graphml_key;

static const char cost_type[] = "cost", base_cost_type[] = "base cost", calls_type[] = "calls";

/* Gephi draws with label, x, y, size, r, g, b and weight; the other keys become its columns. */
static const graphml_key node_keys[] = {
    {"label", "string", ALWAYS},
    {"plain_id", "string", ALWAYS},
    {"name", "string", ALWAYS},
    {"file", "string", ALWAYS},
    {"line", "long", ALWAYS},
    {"module", "string", ALWAYS},
    {"package", "string", ALWAYS},
    {"library", "boolean", ALWAYS},
    {"self_cost", cost_type, WITH_NUMBERS},
    {"stack_cost", cost_type, WITH_NUMBERS},
    {"gc_cost", cost_type, WITH_NUMBERS},
    {"self_pct", "double", WITH_NUMBERS},
    {"stack_pct", "double", WITH_NUMBERS},
    {"calls", calls_type, WITH_NUMBERS},
    {"exact", "boolean", WITH_NUMBERS},
    {"base_self_cost", base_cost_type, WITH_BASE},
    {"base_stack_cost", base_cost_type, WITH_BASE},
    {"self_change_pct", "double", WITH_BASE},
    {"stack_change_pct", "double", WITH_BASE},
    {"significant_self", "boolean", WITH_BASE},
    {"significant_stack", "boolean", WITH_BASE},
    {"added", "boolean", WITH_BASE},
    {"removed", "boolean", WITH_BASE},
    {"renamed_from", "string", WITH_BASE},
    {"x", "float", ALWAYS},
    {"y", "float", ALWAYS},
    {"size", "float", ALWAYS},
    {"r", "int", ALWAYS},
    {"g", "int", ALWAYS},
    {"b", "int", ALWAYS},
};

static const graphml_key edge_keys[] = {
    {"weight", "double", ALWAYS},
    {"cost", cost_type, WITH_NUMBERS},
    {"base_cost", base_cost_type, WITH_BASE},
    {"edge_calls", calls_type, WITH_NUMBERS},
    {"kind", "string", ALWAYS},
    {"dashed", "boolean", ALWAYS},
    {"edge_r", "int", ALWAYS},
    {"edge_g", "int", ALWAYS},
    {"edge_b", "int", ALWAYS},
};

typedef struct {
    xmlTextWriterPtr xml;
    const cg_view *view;
    const cg_graph *graph;
    const cg_style *style;
    const cg_comparison *comparison; /* NULL also under -numbers false */
    cg_columns attributes;
    cg_short_names labels;
    const char **packages; /* by node */
    double *radii;         /* by position */
    cg_point *centres;     /* by position */
} document;

/* Always reports success, so that libxml2 prints no error of its own. The caller checks the stream
 * for write errors. */
static int send_bytes(void *out, const char *bytes, int length)
{
    fwrite(bytes, 1, (size_t)length, out);
    return length;
}

/* Write errors are hidden from libxml2, so it can fail only by running out of memory. */
static void check(int status)
{
    if (status < 0)
        cg_memory_exhausted();
}

static const xmlChar *xml_text(const char *text)
{
    return (const xmlChar *)text;
}

static void open_element(const document *d, const char *name)
{
    check(xmlTextWriterStartElement(d->xml, xml_text(name)));
}

static void close_element(const document *d)
{
    check(xmlTextWriterEndElement(d->xml));
}

static void set(const document *d, const char *attribute, const char *value)
{
    check(xmlTextWriterWriteAttribute(d->xml, xml_text(attribute), xml_text(value)));
}

static void put_text(const document *d, const char *key, const char *text)
{
    if (!text)
        return;
    open_element(d, "data");
    set(d, "key", key);
    /* Gephi drops a blank that stands between two entities, as in C++'s "> >". */
    if (strpbrk(text, "<>&\"") && !strstr(text, "]]>"))
        check(xmlTextWriterWriteCDATA(d->xml, xml_text(text)));
    else
        check(xmlTextWriterWriteString(d->xml, xml_text(text)));
    close_element(d);
}

static void put_flag(const document *d, const char *key, bool value)
{
    put_text(d, key, value ? "true" : "false");
}

static void put_number(const document *d, const char *key, double value, int decimals)
{
    char text[64];
    snprintf(text, sizeof text, "%.*f", decimals, value);
    bool is_negative_zero = text[0] == '-' && !strpbrk(text, "123456789");
    put_text(d, key, text + is_negative_zero);
}

enum { POSITION_DECIMALS = 1, PERCENT_DECIMALS = 9, WEIGHT_DECIMALS = 4 };

static void put_figure(const document *d, const char *key, cg_figure figure, cg_scale scale)
{
    if (figure.known)
        put_text(d, key, cg_amount_exact(figure.value, scale).text);
}

static void put_share(const document *d, const char *key, cg_figure figure)
{
    if (figure.known)
        put_number(d, key, cg_percent(figure.value, d->graph->total), PERCENT_DECIMALS);
}

/* GraphML's long is signed, so the largest costs are declared as double; their text still has every
 * digit. `values` is the bitwise OR of all the costs, so its top bit is set if any cost is too
 * large. */
static const char *number_type(cg_cost values, cg_scale scale)
{
    return cg_scale_is_whole(scale) && values <= INT64_MAX ? "long" : "double";
}

static const char *key_type(const document *d, const char *type)
{
    if (type != cost_type && type != base_cost_type && type != calls_type)
        return type;
    cg_cost costs = 0, base_costs = 0, calls = 0;
    for (size_t i = 0; i < d->view->nodes.count; i++) {
        const cg_node *node = cg_view_node(d->view, i);
        costs |= node->self.value | node->stack.value | node->gc.value;
        calls |= node->calls.value;
        if (d->comparison) {
            const cg_change *change = &d->comparison->changes[d->view->nodes.items[i]];
            base_costs |= change->base_self.value | change->base_stack.value;
        }
    }
    for (size_t i = 0; i < d->view->edges.count; i++) {
        costs |= d->view->edges.items[i].weight.value;
        base_costs |= d->view->edges.items[i].base_weight.value;
        calls |= d->view->edges.items[i].calls.value;
    }
    if (type == base_cost_type && d->comparison)
        return number_type(base_costs, d->comparison->scale);
    return type == cost_type ? number_type(costs, d->graph->scale)
                             : number_type(calls, CG_SCALE_WHOLE);
}

static void declare_key(const document *d, const char *id, const char *domain, const char *name,
                        const char *type)
{
    open_element(d, "key");
    set(d, "id", id);
    set(d, "for", domain);
    set(d, "attr.name", name);
    set(d, "attr.type", type);
    close_element(d);
}

static void declare_keys(const document *d, const char *domain, const graphml_key *keys,
                         size_t count)
{
    for (const graphml_key *key = keys; key < keys + count; key++) {
        if ((key->use == WITH_NUMBERS && !d->style->numbers) ||
            (key->use == WITH_BASE && !d->comparison))
            continue;
        cg_span name = cg_span_of(key->id);
        cg_span_take(&name, "edge_");
        declare_key(d, key->id, domain, name.data, key_type(d, key->type));
    }
}

static cg_amount attribute_id(size_t column)
{
    cg_amount id;
    snprintf(id.text, sizeof id.text, "attr%zu", column);
    return id;
}

/* The prefix keeps an attribute called "size" or "color" from meaning something to Gephi. */
static void declare_attributes(const document *d)
{
    for (size_t i = 0; i < d->attributes.columns.count; i++) {
        cg_buffer name = {0};
        cg_buffer_format(&name, "attr_%s", d->attributes.columns.items[i].key);
        declare_key(d, attribute_id(i).text, "node", cg_buffer_text(&name), "string");
        cg_buffer_free(&name);
    }
}

/* Describes the graph in an XML comment, because Gephi warns about keys for the graph itself. */
static void describe(const document *d)
{
    const cg_graph *graph = d->graph;
    cg_buffer text = {0};
    cg_buffer_format(&text, " cgraph-prof: metric %s, unit %s", graph->metric_name, graph->unit);
    if (d->style->numbers)
        cg_buffer_format(&text, ", total %s", cg_amount_exact(graph->total, graph->scale).text);
    if (d->comparison)
        cg_buffer_format(&text, ", base total %s",
                         cg_amount_exact(d->comparison->base_total, d->comparison->scale).text);
    cg_buffer_add_char(&text, ' ');
    /* XML forbids two hyphens in a comment. */
    for (char *at = text.data; (at = strstr(at, "--")); at++)
        at[1] = '_';
    check(xmlTextWriterWriteComment(d->xml, xml_text(text.data)));
    cg_buffer_free(&text);
}

static void put_costs(const document *d, const cg_node *node)
{
    put_figure(d, "self_cost", node->self, d->graph->scale);
    put_figure(d, "stack_cost", node->stack, d->graph->scale);
    put_figure(d, "gc_cost", node->gc, d->graph->scale);
    put_share(d, "self_pct", node->self);
    put_share(d, "stack_pct", node->stack);
    put_figure(d, "calls", node->calls, CG_SCALE_WHOLE);
    put_flag(d, "exact", cg_node_is_exact(node));
}

static void put_change(const document *d, const cg_node *node, const cg_change *change)
{
    put_figure(d, "base_self_cost", change->base_self, d->comparison->scale);
    put_figure(d, "base_stack_cost", change->base_stack, d->comparison->scale);
    if (node->self.known && change->base_self.known)
        put_number(d, "self_change_pct", change->self_percent, PERCENT_DECIMALS);
    if (node->stack.known && change->base_stack.known)
        put_number(d, "stack_change_pct", change->stack_percent, PERCENT_DECIMALS);
    put_flag(d, "significant_self", change->significant_self);
    put_flag(d, "significant_stack", change->significant_stack);
    put_flag(d, "added", change->added);
    put_flag(d, "removed", change->removed);
    put_text(d, "renamed_from", change->renamed_from);
}

static void put_colour(const document *d, const char *const keys[3], cg_rgb colour)
{
    put_number(d, keys[0], colour >> 16 & 0xff, 0);
    put_number(d, keys[1], colour >> 8 & 0xff, 0);
    put_number(d, keys[2], colour & 0xff, 0);
}

static void put_look(const document *d, size_t position)
{
    put_number(d, "x", d->centres[position].x, POSITION_DECIMALS);
    put_number(d, "y", -d->centres[position].y, POSITION_DECIMALS); /* Gephi's y axis points up */
    put_number(d, "size", d->radii[position], POSITION_DECIMALS);
    put_colour(d, (const char *[]){"r", "g", "b"},
               cg_graphml_node_colour(d->graph, d->view->nodes.items[position], d->style));
}

static void put_label(const document *d, cg_id node)
{
    cg_buffer label = {0};
    cg_buffer_add_text(&label, d->labels.of[node]);
    if (d->labels.context_of[node])
        cg_buffer_format(&label, " (%s)", d->labels.context_of[node]);
    put_text(d, "label", cg_buffer_text(&label));
    cg_buffer_free(&label);
}

/* The schema wants an xs:NMTOKEN. Which letters beyond ASCII those may hold depends on the edition
 * of XML, so all are escaped: a colon and two hex digits stand for a byte. */
static void set_id(const document *d, const char *attribute, cg_id node)
{
    cg_buffer token = {0};
    for (const char *c = d->graph->nodes.items[node].id; *c; c++) {
        if (cg_is_letter(*c) || cg_is_digit(*c) || cg_is_one_of(*c, "._-"))
            cg_buffer_add_char(&token, *c);
        else
            cg_buffer_format(&token, ":%02X", (unsigned char)*c);
    }
    set(d, attribute, cg_buffer_text(&token));
    cg_buffer_free(&token);
}

static void write_node(const document *d, size_t position)
{
    cg_id id = d->view->nodes.items[position];
    const cg_node *node = &d->graph->nodes.items[id];
    open_element(d, "node");
    set_id(d, "id", id);
    put_label(d, id);
    put_text(d, "plain_id", node->id);
    put_text(d, "name", node->name);
    put_text(d, "file", node->file);
    if (node->line)
        put_number(d, "line", node->line, 0);
    put_text(d, "module", node->module);
    put_text(d, "package", d->packages[id]);
    put_flag(d, "library", node->library);
    if (d->style->numbers)
        put_costs(d, node);
    if (d->comparison)
        put_change(d, node, &d->comparison->changes[id]);
    put_look(d, position);
    for (size_t i = 0; i < d->attributes.columns.count; i++)
        put_text(d, attribute_id(i).text, d->attributes.columns.items[i].values[id]);
    close_element(d);
}

static void write_edge(const document *d, const cg_edge *edge)
{
    open_element(d, "edge");
    set_id(d, "source", edge->from);
    set_id(d, "target", edge->to);
    /* From 1 to 10: Gephi takes it for a thickness, and deletes an edge whose weight is 0. */
    double percent = d->style->numbers ? cg_graphml_edge_percent(d->graph, edge) : 0;
    put_number(d, "weight", 1 + 9 * percent / 100, WEIGHT_DECIMALS);
    if (d->style->numbers) {
        put_figure(d, "cost", edge->weight, d->graph->scale);
        put_figure(d, "edge_calls", edge->calls, CG_SCALE_WHOLE);
    }
    if (d->comparison)
        put_figure(d, "base_cost", edge->base_weight, d->comparison->scale);
    put_text(d, "kind", cg_edge_kind_name(edge->kind));
    put_flag(d, "dashed", !edge->direct);
    put_colour(d, (const char *[]){"edge_r", "edge_g", "edge_b"},
               cg_graphml_edge_colour(percent, d->style));
    close_element(d);
}

static void write_document(const document *d)
{
    check(xmlTextWriterSetIndent(d->xml, 1));
    check(xmlTextWriterStartDocument(d->xml, NULL, "UTF-8", NULL));
    describe(d);
    open_element(d, "graphml");
    set(d, "xmlns", "http://graphml.graphdrawing.org/xmlns");
    declare_keys(d, "node", node_keys, CG_COUNT(node_keys));
    declare_attributes(d);
    declare_keys(d, "edge", edge_keys, CG_COUNT(edge_keys));
    open_element(d, "graph");
    set(d, "edgedefault", "directed");
    for (size_t i = 0; i < d->view->nodes.count; i++)
        write_node(d, i);
    for (size_t i = 0; i < d->view->edges.count; i++)
        write_edge(d, &d->view->edges.items[i]);
    check(xmlTextWriterEndDocument(d->xml));
}

/* After some failed allocations libxml2 carries on and silently leaves text out. So it is given our
 * allocators, which end the program instead. */
static void *allocate(size_t size)
{
    return cg_resize(NULL, size, 1);
}

static void *resize(void *old, size_t size)
{
    return cg_resize(old, size, 1);
}

static char *duplicate(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(allocate(size), text, size);
}

static bool write_graphml(const cg_writing *writing, FILE *out)
{
    const cg_graph *graph = writing->view->graph;
    double *radii = CG_NEW(double, writing->view->nodes.count);
    cg_point *centres = CG_NEW(cg_point, writing->view->nodes.count);
    cg_graphml_layout(writing, radii, centres);
    xmlMemSetup(free, allocate, resize, duplicate);
    xmlOutputBufferPtr sink = xmlOutputBufferCreateIO(send_bytes, NULL, out, NULL);
    cg_pool texts = {0};
    document d = {
        .xml = sink ? xmlNewTextWriter(sink) : NULL,
        .view = writing->view,
        .graph = graph,
        .style = writing->style,
        .comparison = writing->style->numbers ? graph->comparison : NULL,
        .attributes = cg_columns_of_attributes(writing->view, writing->style->lists_threads),
        .labels = cg_short_names_uncut(graph), /* Gephi never wraps a label */
        .packages = cg_key_values_of_nodes((cg_key){.kind = CG_KEY_PACKAGE}, graph, &texts),
        .radii = radii,
        .centres = centres,
    };
    if (!d.xml)
        cg_memory_exhausted();
    write_document(&d);
    xmlFreeTextWriter(d.xml);
    cg_columns_free(&d.attributes);
    cg_short_names_free(&d.labels);
    free(d.packages);
    cg_pool_free(&texts);
    free(radii);
    free(centres);
    return true;
}

const cg_writer cg_graphml_writer = {
    .name = "graphml",
    .needs_labels = true,
    .description = "GraphML, laid out and coloured for Gephi",
    .needs_edges = true,
    .write = write_graphml,
};
