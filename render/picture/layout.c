/* The only file that knows Graphviz. It gives dot bare boxes and takes back coordinates, so no text
 * from a profile reaches it. A layout cannot be cancelled and can crash, hence the child. */
#include <gvc.h>
#include <math.h>

#include "render/picture/arrange.h"

static const double INCH_PT = 72;
static const double DOT_ARROW_PT = 10;

#ifdef CG_LINKED_DOT_PLUGIN
extern gvplugin_library_t gvplugin_dot_layout_LTX_library;
#endif

typedef struct {
    cg_scene *scene;
    cg_layout_options options;
    Agraph_t **graphs; /* by part; NULL for a lone node */
    Agnode_t **nodes;
    Agedge_t **edges;
} layout;

/* Before version 3 or so, Graphviz declares every string as char * though it changes none. */
static void set(void *object, const char *name, const char *value)
{
    agsafeset(object, (char *)name, (char *)value, (char *)"");
}

static void set_number(void *object, const char *name, double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.6g", value);
    set(object, name, text);
}

static Agraph_t *open_graph(cg_layout_options options)
{
    Agraph_t *graph = agopen((char *)"g", Agdirected, NULL);
    agattr(graph, AGNODE, (char *)"label", (char *)"");
    agattr(graph, AGNODE, (char *)"shape", (char *)"box");
    agattr(graph, AGNODE, (char *)"fixedsize", (char *)"true");
    set_number(graph, "nodesep", CG_NODE_GAP_PT / INCH_PT);
    set_number(graph, "ranksep", CG_ROW_GAP_PT / INCH_PT);
    if (isfinite(options.width)) {
        char size[48];
        snprintf(size, sizeof size, "%.3f,10000", options.width / INCH_PT);
        set(graph, "size", size);
        set(graph, "ratio", "compress");
    }
    if (options.hasty) {
        set(graph, "nslimit", "1");
        set(graph, "mclimit", "0.3");
        set(graph, "splines", "line");
    }
    return graph;
}

static void add_node(layout *l, cg_id node)
{
    const cg_scene_node *box = &l->scene->nodes[node];
    if (!l->graphs[box->part])
        return;
    char name[16];
    snprintf(name, sizeof name, "n%lu", (unsigned long)node);
    l->nodes[node] = agnode(l->graphs[box->part], name, 1);
    set_number(l->nodes[node], "width", box->width / INCH_PT);
    set_number(l->nodes[node], "height", box->height / INCH_PT);
}

/* A heavy edge is kept short and upright, which makes the hot path a straight line. */
static void add_edge(layout *l, size_t index)
{
    const cg_scene *scene = l->scene;
    const cg_scene_edge *edge = &scene->edges.items[index];
    Agnode_t *tail = l->nodes[edge->tail], *head = l->nodes[edge->head];
    Agedge_t *made = agedge(l->graphs[scene->nodes[edge->tail].part], edge->upward ? head : tail,
                            edge->upward ? tail : head, NULL, 1);
    double share = scene->style->numbers ? cg_edge_share(scene->view->graph, edge->edge) : 0;
    set_number(made, "weight",
               (index < scene->order.forest_count ? 2 : 1) + floor(20 * fmax(share, 0)));
    set_number(made, "minlen", edge->least_rows);
    set_number(made, "arrowsize", cg_arrow_length(edge) / DOT_ARROW_PT);
    set(made, "dir", edge->upward ? "back" : "forward");
    l->edges[index] = made;
}

static void send_point(FILE *out, pointf point)
{
    fwrite(&(cg_point){point.x, -point.y}, sizeof(cg_point), 1, out);
}

/* dot can report success and yet lose an edge. */
static bool send_edge(FILE *out, Agedge_t *made, bool upward)
{
    if (!ED_spl(made) || !ED_spl(made)->size)
        return false;
    const bezier *curve = &ED_spl(made)->list[0];
    size_t count = (size_t)curve->size;
    if (count < 4)
        return false;
    fwrite(&count, sizeof count, 1, out);
    for (size_t i = 0; i < count; i++)
        send_point(out, curve->list[upward ? count - 1 - i : i]);
    if (upward)
        send_point(out, curve->sflag ? curve->sp : curve->list[0]);
    else
        send_point(out, curve->eflag ? curve->ep : curve->list[count - 1]);
    return true;
}

static bool lay_out_and_send(layout *l, GVC_t *context, FILE *out)
{
    const cg_scene *scene = l->scene;
    for (size_t i = 0; i < scene->edges.count; i++) {
        cg_id part = scene->nodes[scene->edges.items[i].tail].part;
        if (!l->graphs[part])
            l->graphs[part] = open_graph(l->options);
    }
    for (size_t i = 0; i < scene->node_count; i++)
        add_node(l, scene->order.nodes.items[i]);
    for (size_t i = 0; i < scene->edges.count; i++)
        add_edge(l, i);
    for (size_t part = 0; part < scene->part_count; part++) {
        if (l->graphs[part] && gvLayout(context, l->graphs[part], "dot") != 0)
            return false;
    }
    for (size_t i = 0; i < scene->node_count; i++)
        send_point(out, l->nodes[i] ? ND_coord(l->nodes[i]) : (pointf){0, 0});
    for (size_t i = 0; i < scene->edges.count; i++) {
        if (!send_edge(out, l->edges[i], scene->edges.items[i].upward))
            return false;
    }
    return true;
}

/* Runs in the child, which ends without releasing Graphviz's objects: that has crashed too. */
static bool work(void *job, FILE *out)
{
#ifdef CG_LINKED_DOT_PLUGIN
    lt_symlist_t plugins[] = {
        {"gvplugin_dot_layout_LTX_library", &gvplugin_dot_layout_LTX_library},
        {NULL, NULL},
    };
    GVC_t *context = gvContextPlugins(plugins, 0);
#else
    GVC_t *context = gvContext();
#endif
    layout *l = job;
    l->graphs = CG_NEW(Agraph_t *, l->scene->part_count);
    l->nodes = CG_NEW(Agnode_t *, l->scene->node_count);
    l->edges = CG_NEW(Agedge_t *, l->scene->edges.count);
    bool ok = lay_out_and_send(l, context, out);
    free(l->graphs);
    free(l->nodes);
    free(l->edges);
    return ok;
}

static bool receive(cg_span *bytes, void *into, size_t size)
{
    if (bytes->length < size)
        return false;
    memcpy(into, bytes->data, size);
    *bytes = cg_span_from(*bytes, size);
    return true;
}

static bool receive_point(cg_span *bytes, cg_point *point)
{
    return receive(bytes, point, sizeof *point) && fabs(point->x) < 1e9 && fabs(point->y) < 1e9;
}

static bool receive_edge(cg_span *bytes, cg_scene_edge *edge)
{
    size_t count;
    if (!receive(bytes, &count, sizeof count) || count < 4 || count % 3 != 1)
        return false;
    edge->path.count = 0;
    for (cg_point point; edge->path.count < count;) {
        if (!receive_point(bytes, &point))
            return false;
        CG_PUSH(edge->path, point);
    }
    return receive_point(bytes, &edge->tip);
}

static bool receive_geometry(cg_scene *scene, cg_span bytes)
{
    for (size_t i = 0; i < scene->node_count; i++) {
        if (!receive_point(&bytes, &scene->nodes[i].centre))
            return false;
    }
    for (size_t i = 0; i < scene->edges.count; i++) {
        if (!receive_edge(&bytes, &scene->edges.items[i]))
            return false;
    }
    return true;
}

bool cg_layout_run(cg_scene *scene, cg_layout_options options, const cg_host *host, cg_error *err)
{
    if (!scene->edges.count)
        return true;
    layout l = {.scene = scene, .options = options};
    cg_job job = {.name = "the layout",
                  .work = work,
                  .context = &l,
                  .cpu_seconds = options.seconds,
                  .wall_seconds = 10 * options.seconds + 30};
    cg_buffer geometry = {0};
    bool ok = cg_host_run(host, &job, &geometry, err) &&
              (receive_geometry(scene, cg_buffer_span(&geometry)) ||
               cg_fail(err, NULL, 0, "the layout gave no usable positions"));
    cg_buffer_free(&geometry);
    return ok;
}
