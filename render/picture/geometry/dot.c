/* The only file that calls Graphviz. It gives dot empty boxes and takes back coordinates, so no
 * text from a profile reaches it. A layout cannot be cancelled and can crash, so it runs in a child
 * process. */
#include <gvc.h>

#include "cg/base/hash.h"
#include "render/picture/geometry/steps.h"

static const double INCH_PT = 72;
static const double DOT_ARROW_PT = 10, LABEL_ROOM_PT = 6;
static const double CLUSTER_MARGIN_PT = 7;
enum { FEW_LABELS = 4 };
enum { FOREST_WEIGHT = 4, OTHER_WEIGHT = 2, IMPORTANT_WEIGHT = 40, TRUNK_WEIGHT = 500 };

#ifdef CG_LINKED_DOT_PLUGIN
extern gvplugin_library_t gvplugin_dot_layout_LTX_library;
#endif

typedef struct {
    cg_scene *scene;
    cg_dot_options options;
    Agraph_t **graphs; /* by part; NULL for a lone node */
    Agraph_t **clusters;
    Agnode_t **nodes;
    Agedge_t **edges;
} layout;

/* Older versions of Graphviz declare string parameters as char *, though they never change them. */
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

/* Returns the gap between rows, which must have room for any edge labels. */
static double row_gap_of(const cg_scene *scene)
{
    size_t labels = 0;
    for (size_t i = 0; i < scene->edge_count; i++)
        labels += scene->edges[i].label_size.x > 0;
    return CG_ROW_GAP_PT + (labels > FEW_LABELS ? LABEL_ROOM_PT : 0);
}

static Agraph_t *open_graph(const cg_scene *scene, cg_dot_options options)
{
    Agraph_t *graph = agopen((char *)"g", Agdirected, NULL);
    agattr(graph, AGNODE, (char *)"label", (char *)"");
    agattr(graph, AGNODE, (char *)"shape", (char *)"box");
    agattr(graph, AGNODE, (char *)"fixedsize", (char *)"true");
    set_number(graph, "nodesep", scene->edge_gap / INCH_PT);
    set_number(graph, "ranksep", row_gap_of(scene) / INCH_PT);
    if (scene->runs_right)
        set(graph, "rankdir", "LR");
    /* Otherwise dot ranks each cluster by itself, and calls between them may point backwards. */
    if (scene->cluster_count)
        set(graph, "newrank", "true");
    if (isfinite(options.width) && !scene->runs_right) {
        char size[48];
        snprintf(size, sizeof size, "%.3f,10000", options.width / INCH_PT);
        set(graph, "size", size);
        set(graph, "ratio", "compress");
    }
    return graph;
}

static Agraph_t *graph_of_part(layout *l, cg_id part)
{
    if (!l->graphs[part])
        l->graphs[part] = open_graph(l->scene, l->options);
    return l->graphs[part];
}

/* dot has no attribute for the size of a cluster's label, so it gets a placeholder in a font whose
 * characters all have one width. */
static void add_cluster(layout *l, size_t index)
{
    static const double character_pt = 6, padding_pt = 4, arrow_room_pt = 24;
    const cg_scene_cluster *cluster = &l->scene->clusters[index];
    double width = cluster->label_size.x - padding_pt;
    if (cluster->is_widened)
        width += cluster->label_size.x + arrow_room_pt;
    char name[32], placeholder[128] = {0};
    snprintf(name, sizeof name, "cluster%zu", index);
    memset(placeholder, 'x',
           (size_t)fmin(fmax(ceil(width / character_pt), 1), sizeof placeholder - 1));
    Agraph_t *made = l->clusters[index] = agsubg(graph_of_part(l, cluster->part), name, 1);
    set(made, "label", placeholder);
    set(made, "fontname", "Courier");
    set(made, "fontsize", "10");
    set_number(made, "margin", CLUSTER_MARGIN_PT);
}

static void add_node(layout *l, size_t turn)
{
    cg_id node = l->scene->node_order[turn];
    const cg_scene_node *box = &l->scene->nodes[node];
    if (!l->graphs[box->part])
        return;
    char name[16];
    snprintf(name, sizeof name, "n%lu", (unsigned long)node);
    l->nodes[node] = agnode(l->graphs[box->part], name, 1);
    if (box->cluster != CG_NONE)
        agsubnode(l->clusters[box->cluster], l->nodes[node], 1);
    /* dot uses the same gap between nodes as between edges, so nodes are padded to get a wider
     * one. */
    set_number(l->nodes[node], "width",
               (box->width + CG_NODE_GAP_PT - l->scene->edge_gap) / INCH_PT);
    set_number(l->nodes[node], "height", box->height / INCH_PT);
}

/* A heavy edge is kept short and upright, which makes the hot path a straight line. */
static double weight_of(const cg_scene *scene, size_t index)
{
    const cg_scene_edge *edge = &scene->edges[index];
    if (scene->nodes[edge->tail].is_leaf_pair)
        return TRUNK_WEIGHT;
    if (edge->is_faint)
        return 1;
    return (index < scene->forest_count ? FOREST_WEIGHT : OTHER_WEIGHT) +
           floor(IMPORTANT_WEIGHT * edge->importance);
}

static void add_edge(layout *l, size_t index)
{
    const cg_scene *scene = l->scene;
    const cg_scene_edge *edge = &scene->edges[index];
    Agnode_t *tail = l->nodes[edge->tail], *head = l->nodes[edge->head];
    Agedge_t *made = agedge(l->graphs[scene->nodes[edge->tail].part], edge->upward ? head : tail,
                            edge->upward ? tail : head, NULL, 1);
    set_number(made, "weight", weight_of(scene, index));
    set_number(made, "minlen", edge->least_rows);
    set_number(made, "arrowsize", cg_arrow_length(edge) / DOT_ARROW_PT);
    set(made, "dir", edge->upward ? "back" : "forward");
    if (scene->nodes[edge->tail].is_leaf_pair)
        set(made, "tailport", "s");
    if (scene->nodes[edge->head].is_leaf_pair) {
        set(made, "headport", "n");
        set(made, "dir", "none");
    }
    l->edges[index] = made;
}

static int by_shuffled_order(const void *shuffle, cg_id a, cg_id b)
{
    uint64_t seed = *(const unsigned *)shuffle;
    return seed ? CG_COMPARE(cg_hash_mix(seed, a), cg_hash_mix(seed, b)) : CG_COMPARE(a, b);
}

/* dot's initial order within each row follows the order in which nodes and edges were created. */
static void add_in_order(layout *l, size_t count, void (*add)(layout *, size_t))
{
    cg_id *turns = cg_ids_in_order(count, by_shuffled_order, &l->options.shuffle);
    for (size_t i = 0; i < count; i++)
        add(l, turns[i]);
    free(turns);
}

static void send_point(FILE *out, pointf point)
{
    fwrite(&(cg_point){point.x, -point.y}, sizeof(cg_point), 1, out);
}

/* dot can report success and yet lose an edge. */
static bool send_edge(FILE *out, Agedge_t *made, bool upward)
{
    if (!ED_spl(made) || !ED_spl(made)->size || ED_spl(made)->list[0].size < 4)
        return false;
    const bezier *curve = &ED_spl(made)->list[0];
    size_t count = (size_t)curve->size;
    fwrite(&count, sizeof count, 1, out);
    for (size_t i = 0; i < count; i++)
        send_point(out, curve->list[upward ? count - 1 - i : i]);
    if (upward)
        send_point(out, curve->sflag ? curve->sp : curve->list[0]);
    else
        send_point(out, curve->eflag ? curve->ep : curve->list[count - 1]);
    return true;
}

/* Runs in the child process. It frees nothing, because Graphviz has been seen to crash while
 * freeing a layout. */
static bool lay_out_and_send(void *job, FILE *out)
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
    const cg_scene *scene = l->scene;
    for (size_t i = 0; i < scene->edge_count; i++)
        graph_of_part(l, scene->nodes[scene->edges[i].tail].part);
    add_in_order(l, scene->cluster_count, add_cluster);
    add_in_order(l, scene->node_count, add_node);
    add_in_order(l, scene->edge_count, add_edge);
    for (size_t part = 0; part < scene->part_count; part++) {
        if (l->graphs[part] && gvLayout(context, l->graphs[part], "dot") != 0)
            return false;
    }
    for (size_t i = 0; i < scene->node_count; i++)
        send_point(out, l->nodes[i] ? ND_coord(l->nodes[i]) : (pointf){0, 0});
    for (size_t i = 0; i < scene->cluster_count; i++) {
        send_point(out, GD_bb(l->clusters[i]).LL);
        send_point(out, GD_bb(l->clusters[i]).UR);
    }
    for (size_t i = 0; i < scene->edge_count; i++) {
        if (!send_edge(out, l->edges[i], scene->edges[i].upward))
            return false;
    }
    return true;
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
    edge->is_branch = false;
    for (cg_point point; edge->path.count < count;) {
        if (!receive_point(bytes, &point))
            return false;
        CG_PUSH(edge->path, point);
    }
    return receive_point(bytes, &edge->tip);
}

/* How far a point on the padded outline must move to lie on the box's own. */
static double padding_at(const cg_scene_node *node, cg_point point)
{
    cg_box box = cg_scene_box(node);
    return fmin(fmax(point.x, box.left), box.right) - point.x;
}

static void reach_boxes(const cg_scene *scene, cg_scene_edge *edge)
{
    cg_point *path = edge->path.items;
    path[0].x += padding_at(&scene->nodes[edge->tail], path[0]);
    double shift = padding_at(&scene->nodes[edge->head], edge->tip);
    edge->tip.x += shift;
    path[edge->path.count - 1].x += shift;
    path[edge->path.count - 2].x += shift;
}

static bool is_on_top_or_bottom(const cg_scene_node *node, cg_point point)
{
    return fabs(fabs(point.y - node->centre.y) - node->height / 2) < 2;
}

static bool joins_rows(const cg_scene *scene, const cg_scene_edge *edge)
{
    cg_point start = edge->path.items[0];
    return fabs(edge->tip.y - start.y) <= 2 * CG_ROW_GAP_PT &&
           is_on_top_or_bottom(&scene->nodes[edge->tail], start) &&
           is_on_top_or_bottom(&scene->nodes[edge->head], edge->tip);
}

/* dot knows nothing of the widths of lines, so the two edges between functions that call each other
 * can touch. Only a pair between neighbouring rows has room to move sideways. */
static void move_apart(const cg_scene *scene, cg_scene_edge *up, cg_scene_edge *down)
{
    static const double clearance_pt = 6, most_shift_pt = 8;
    if (!joins_rows(scene, up) || !joins_rows(scene, down))
        return;
    double across = down->tip.x - down->path.items[0].x, drop = down->tip.y - down->path.items[0].y;
    double wanted =
        ((up->pen + down->pen) / 2 + clearance_pt) * hypot(across, drop) / fmax(drop, 1);
    double apart = up->tip.x - down->path.items[0].x;
    double by = copysign(fmin(fmax(wanted - fabs(apart), 0) / 2, most_shift_pt), apart);
    cg_path_shift(up, (cg_point){by, 0});
    cg_path_shift(down, (cg_point){-by, 0});
}

static void separate_opposite_edges(cg_scene *scene)
{
    cg_scene_edge *first = scene->edges, *end = first + scene->edge_count;
    for (cg_scene_edge *up = first; up < end; up++) {
        for (cg_scene_edge *down = first; up->upward && down < end; down++) {
            if (down->tail == up->head && down->head == up->tail)
                move_apart(scene, up, down);
        }
    }
}

static bool receive_geometry(cg_scene *scene, cg_span bytes)
{
    for (size_t i = 0; i < scene->node_count; i++) {
        if (!receive_point(&bytes, &scene->nodes[i].centre))
            return false;
    }
    for (size_t i = 0; i < scene->cluster_count; i++) {
        cg_point corner, opposite;
        if (!receive_point(&bytes, &corner) || !receive_point(&bytes, &opposite))
            return false;
        scene->clusters[i].frame = cg_box_union(cg_box_at(corner), cg_box_at(opposite));
    }
    for (size_t i = 0; i < scene->edge_count; i++) {
        if (!receive_edge(&bytes, &scene->edges[i]))
            return false;
    }
    if (!scene->runs_right)
        separate_opposite_edges(scene);
    for (size_t i = 0; i < scene->edge_count; i++)
        reach_boxes(scene, &scene->edges[i]);
    return true;
}

bool cg_dot_lay_out(cg_scene *scene, cg_dot_options options, const cg_page *page)
{
    page->host->progress("laying out the picture", 0, 0);
    if (!scene->edge_count && !scene->cluster_count)
        return true;
    layout l = {scene,
                options,
                CG_NEW(Agraph_t *, scene->part_count),
                CG_NEW(Agraph_t *, scene->cluster_count),
                CG_NEW(Agnode_t *, scene->node_count),
                CG_NEW(Agedge_t *, scene->edge_count)};
    cg_job job = {.name = "the layout",
                  .work = lay_out_and_send,
                  .context = &l,
                  .cpu_seconds = options.seconds};
    cg_buffer geometry = {0};
    bool ok = cg_host_run(page->host, &job, &geometry, page->err) &&
              (receive_geometry(scene, cg_buffer_span(&geometry)) ||
               cg_fail(page->err, NULL, 0, "the layout gave no usable positions"));
    void *arrays[] = {l.graphs, l.clusters, l.nodes, l.edges, geometry.data};
    cg_free_all(arrays, CG_COUNT(arrays));
    return ok;
}
