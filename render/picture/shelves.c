#include "render/picture/shelves.h"

#include <math.h>

#include "render/picture/strokes.h"

enum { FEWEST_LEAVES = 4 };
static const double BRANCH_PT = 22, BEND_PT = 8;

/* Edges are indexes into the scene's, except the trunk. */
typedef struct {
    cg_id left, right; /* the right one may be CG_NONE */
    cg_id trunk;       /* the stand-in's edge that leads to it */
    bool is_top;       /* otherwise it hangs from the shelf before it */
} shelf;

struct cg_shelves {
    cg_scene *scene;
    cg_scene stand_in; /* the same nodes: a left leaf is its shelf, and a right one is left out */
    CG_ARRAY(shelf) all;
    cg_id *stand_in_edge; /* by edge of the scene; CG_NONE for a branch */
};

/* Edges that share a trunk must look alike. */
static int by_fan(const void *context, cg_id a, cg_id b)
{
    const cg_scene *scene = context;
    const cg_scene_edge *x = &scene->edges.items[a], *y = &scene->edges.items[b];
    cg_stroke first = cg_strokes_edge(scene, x), second = cg_strokes_edge(scene, y);
    int order = CG_COMPARE(x->tail, y->tail);
    order = order ? order : CG_COMPARE(x->edge->direct, y->edge->direct);
    order = order ? order : CG_COMPARE(first.dashes, second.dashes);
    return order ? order : CG_COMPARE(first.colour, second.colour);
}

/* The edges to nodes that have no other, by fan, and within one in the scene's order. */
static cg_id_list leaf_edges(const cg_scene *scene)
{
    size_t *degree = CG_NEW(size_t, scene->node_count);
    for (size_t i = 0; i < scene->edges.count; i++) {
        degree[scene->edges.items[i].tail]++;
        degree[scene->edges.items[i].head]++;
    }
    cg_id_list found = {0};
    for (cg_id i = 0; i < scene->edges.count; i++) {
        if (degree[scene->edges.items[i].head] == 1)
            CG_PUSH(found, i);
    }
    free(degree);
    cg_ids_sort(found.items, found.count, by_fan, scene);
    return found;
}

static void pair_leaves(cg_shelves *shelves)
{
    cg_id_list edges = leaf_edges(shelves->scene);
    for (size_t start = 0, end = 0; start < edges.count; start = end) {
        while (end < edges.count && !by_fan(shelves->scene, edges.items[start], edges.items[end]))
            end++;
        for (size_t i = start; end - start >= FEWEST_LEAVES && i < end; i += 2)
            CG_PUSH(shelves->all, (shelf){.left = edges.items[i],
                                          .right = i + 1 < end ? edges.items[i + 1] : CG_NONE,
                                          .is_top = i == start});
    }
    free(edges.items);
}

static void add_shelf(cg_shelves *shelves, shelf *s)
{
    cg_scene *stand_in = &shelves->stand_in;
    const cg_scene_edge *edges = shelves->scene->edges.items;
    cg_scene_node *box = &stand_in->nodes[edges[s->left].head];
    if (s->right != CG_NONE) {
        cg_scene_node *other = &stand_in->nodes[edges[s->right].head];
        box->width = fmax(box->width, other->width);
        box->height = fmax(box->height, other->height);
        other->part = (cg_id)stand_in->part_count++;
    }
    box->width = 2 * (box->width + BRANCH_PT);
    box->is_shelf = true;
    s->trunk = (cg_id)stand_in->edges.count;
    CG_PUSH(stand_in->edges,
            (cg_scene_edge){.edge = edges[s->left].edge,
                            .tail = s->is_top ? edges[s->left].tail : edges[s[-1].left].head,
                            .head = edges[s->left].head});
}

static void build_stand_in(cg_shelves *shelves)
{
    const cg_scene *scene = shelves->scene;
    cg_scene *stand_in = &shelves->stand_in;
    *stand_in = (cg_scene){.view = scene->view,
                           .style = scene->style,
                           .nodes = CG_NEW(cg_scene_node, scene->node_count),
                           .node_count = scene->node_count,
                           .part_count = scene->part_count,
                           .order.nodes = scene->order.nodes,
                           .is_thinned = scene->is_thinned,
                           .edge_gap = scene->edge_gap};
    memcpy(stand_in->nodes, scene->nodes, scene->node_count * sizeof *scene->nodes);
    shelves->stand_in_edge = CG_NEW(cg_id, scene->edges.count);
    for (shelf *s = shelves->all.items; s < shelves->all.items + shelves->all.count; s++) {
        add_shelf(shelves, s);
        shelves->stand_in_edge[s->left] = CG_NONE;
        if (s->right != CG_NONE)
            shelves->stand_in_edge[s->right] = CG_NONE;
    }
    for (size_t i = 0; i < scene->edges.count; i++) {
        if (shelves->stand_in_edge[i] == CG_NONE)
            continue;
        cg_scene_edge edge = scene->edges.items[i];
        memset(&edge.path, 0, sizeof edge.path);
        shelves->stand_in_edge[i] = (cg_id)stand_in->edges.count;
        CG_PUSH(stand_in->edges, edge);
        if (i < scene->order.forest_count)
            stand_in->order.forest_count = stand_in->edges.count;
    }
}

cg_shelves *cg_shelves_new(cg_scene *scene)
{
    cg_shelves *shelves = CG_NEW(cg_shelves, 1);
    shelves->scene = scene;
    pair_leaves(shelves);
    if (!shelves->all.count) {
        cg_shelves_free(shelves);
        return NULL;
    }
    build_stand_in(shelves);
    return shelves;
}

void cg_shelves_free(cg_shelves *shelves)
{
    if (!shelves)
        return;
    for (size_t i = 0; i < shelves->stand_in.edges.count; i++)
        free(shelves->stand_in.edges.items[i].path.items);
    void *arrays[] = {shelves->stand_in.edges.items, shelves->stand_in.nodes, shelves->all.items,
                      shelves->stand_in_edge, shelves};
    cg_free_all(arrays, CG_COUNT(arrays));
}

cg_scene *cg_shelves_stand_in(cg_shelves *shelves)
{
    return &shelves->stand_in;
}

static void add_path(cg_scene_edge *edge, const cg_scene_edge *source)
{
    if (edge->path.count)
        cg_scene_add_line(edge, source->path.items[0]);
    for (size_t i = edge->path.count ? 1 : 0; i < source->path.count; i++)
        CG_PUSH(edge->path, source->path.items[i]);
}

/* `side` is -1 for the left, 1 for the right. */
static void draw_branch(const cg_shelves *shelves, const shelf *top, const shelf *own, double side)
{
    const cg_scene_edge *trunks = shelves->stand_in.edges.items;
    cg_scene_edge *edge = &shelves->scene->edges.items[side < 0 ? own->left : own->right];
    edge->path.count = 0;
    edge->is_branch = true;
    for (const shelf *s = top; s <= own; s++)
        add_path(edge, &trunks[s->trunk]);
    cg_point fork = shelves->stand_in.nodes[trunks[own->trunk].head].centre;
    cg_scene_add_line(edge, (cg_point){fork.x, fork.y - BEND_PT});
    CG_PUSH(edge->path, (cg_point){fork.x, fork.y - BEND_PT / 2});
    CG_PUSH(edge->path, (cg_point){fork.x + side * BEND_PT / 2, fork.y});
    CG_PUSH(edge->path, (cg_point){fork.x + side * BEND_PT, fork.y});
    cg_scene_add_line(edge,
                      (cg_point){fork.x + side * (BRANCH_PT - cg_arrow_length(edge)), fork.y});
    edge->tip = (cg_point){fork.x + side * BRANCH_PT, fork.y};
    cg_scene_node *leaf = &shelves->scene->nodes[edge->head];
    leaf->centre = (cg_point){edge->tip.x + side * leaf->width / 2, fork.y};
}

void cg_shelves_apply(const cg_shelves *shelves)
{
    cg_scene *scene = shelves->scene;
    for (size_t i = 0; i < scene->node_count; i++)
        scene->nodes[i].centre = shelves->stand_in.nodes[i].centre;
    for (size_t i = 0; i < scene->edges.count; i++) {
        if (shelves->stand_in_edge[i] == CG_NONE)
            continue;
        const cg_scene_edge *source = &shelves->stand_in.edges.items[shelves->stand_in_edge[i]];
        scene->edges.items[i].path.count = 0;
        add_path(&scene->edges.items[i], source);
        scene->edges.items[i].tip = source->tip;
    }
    const shelf *top = shelves->all.items;
    for (const shelf *s = top; s < shelves->all.items + shelves->all.count; s++) {
        top = s->is_top ? s : top;
        draw_branch(shelves, top, s, -1);
        if (s->right != CG_NONE)
            draw_branch(shelves, top, s, 1);
    }
}
