#include "render/picture/scene.h"

#include <math.h>

#include "cg/view/closure.h"
#include "render/picture/labels.h"

/* A forest is acyclic; to add other edges we must know the paths, which takes quadratic room. */
enum { MOST_NODES_WITH_CYCLES = 4096, MOST_EXTRA_EDGES = 5000 };
static const double SMALL_EDGE_GAP_PT = 5;

cg_scene *cg_scene_new(const cg_view *view, const cg_style *style)
{
    cg_scene *scene = CG_NEW(cg_scene, 1);
    scene->view = view;
    scene->style = style;
    scene->node_count = view->nodes.count;
    scene->nodes = CG_NEW(cg_scene_node, scene->node_count);
    scene->order = cg_edge_order_of(view, style->numbers);
    scene->culprit = cg_culprit_of(view);
    cg_labels_set(scene);
    for (size_t i = 0; i < view->edges.count; i++) {
        const cg_edge *edge = &view->edges.items[i];
        if (edge->from == edge->to)
            scene->nodes[view->position[edge->from]].loop = edge;
    }
    return scene;
}

static void clear_edges(cg_scene *scene)
{
    for (size_t i = 0; i < scene->edges.count; i++)
        free(scene->edges.items[i].path.items);
    scene->edges.count = 0;
}

void cg_scene_free(cg_scene *scene)
{
    if (!scene)
        return;
    clear_edges(scene);
    for (size_t i = 0; i < scene->node_count; i++)
        free(scene->nodes[i].lines.items);
    free(scene->nodes);
    free(scene->edges.items);
    cg_edge_order_free(&scene->order);
    cg_pool_free(&scene->texts);
    free(scene);
}

/* Without a weight, a share is only the most that can have passed, which a width must not claim. */
static double pen_of(const cg_scene *scene, const cg_edge *edge)
{
    double share = scene->style->numbers ? cg_edge_share(scene->view->graph, edge) : -1;
    if (share < 0)
        return 1;
    if (edge->weight.known)
        return share < 0.002 && !scene->is_thinned ? 0.5 : 0.8 + 2.6 * share;
    return share < 0.01 ? 0.6 : 1.2;
}

static void add_edge(cg_scene *scene, const cg_edge *edge)
{
    CG_PUSH(scene->edges, (cg_scene_edge){.edge = edge,
                                          .tail = scene->view->position[edge->from],
                                          .head = scene->view->position[edge->to],
                                          .least_rows = 1,
                                          .pen = pen_of(scene, edge)});
}

/* Of the edges of a cycle, the last to come, which is the lightest, points up. */
static void break_cycles(cg_scene *scene)
{
    cg_closure *downward = cg_closure_new(scene->node_count);
    cg_closure *drawn = cg_closure_new(scene->node_count);
    for (size_t i = 0; i < scene->edges.count; i++) {
        cg_scene_edge *edge = &scene->edges.items[i];
        edge->upward = cg_closure_leads(downward, edge->head, edge->tail);
        if (!edge->upward)
            cg_closure_add(downward, edge->tail, edge->head);
        cg_closure_add(drawn, edge->tail, edge->head);
    }
    for (cg_id i = 0; i < scene->node_count; i++) {
        if (!scene->nodes[i].loop && cg_closure_leads(drawn, i, i))
            scene->nodes[i].shows_recursion = false;
    }
    cg_closure_free(downward);
    cg_closure_free(drawn);
}

static cg_id representative(cg_id *leader, cg_id node)
{
    while (leader[node] != node)
        node = leader[node] = leader[leader[node]];
    return node;
}

static void number_parts(cg_scene *scene)
{
    cg_id *leader = cg_ids_new(scene->node_count), *part = cg_ids_new(scene->node_count);
    for (cg_id i = 0; i < scene->node_count; i++)
        leader[i] = i;
    for (size_t i = 0; i < scene->edges.count; i++) {
        cg_id head = representative(leader, scene->edges.items[i].head);
        leader[head] = representative(leader, scene->edges.items[i].tail);
    }
    scene->part_count = 0;
    /* Lone nodes come last, to fill the space that the others leave. */
    bool *has_edges = CG_NEW(bool, scene->node_count);
    for (size_t i = 0; i < scene->edges.count; i++)
        has_edges[representative(leader, scene->edges.items[i].tail)] = true;
    for (size_t i = 0; i < 2 * scene->node_count; i++) {
        cg_id node = scene->order.nodes.items[i % scene->node_count],
              first = representative(leader, node);
        if (has_edges[first] != (i < scene->node_count))
            continue;
        if (part[first] == CG_NONE)
            part[first] = (cg_id)scene->part_count++;
        scene->nodes[node].part = part[first];
    }
    free(has_edges);
    free(leader);
    free(part);
}

/* A small gap saves width. But dot also leaves it between two functions' calls to each other, where
 * it is cramped, so there it takes a crowd of edges to justify it. */
static double edge_gap_of(const cg_scene *scene)
{
    bool has_cycle = false;
    for (size_t i = 0; i < scene->edges.count; i++)
        has_cycle |= scene->edges.items[i].upward;
    return has_cycle && 2 * scene->edges.count <= 3 * scene->node_count ? CG_NODE_GAP_PT
                                                                        : SMALL_EDGE_GAP_PT;
}

void cg_scene_set_edges(cg_scene *scene, size_t count)
{
    const cg_edge_order *order = &scene->order;
    bool is_small = scene->node_count <= MOST_NODES_WITH_CYCLES;
    size_t most = order->forest_count + (is_small ? MOST_EXTRA_EDGES : 0);
    count = CG_MIN(CG_MAX(count, order->forest_count), CG_MIN(most, order->edges.count));
    clear_edges(scene);
    for (size_t i = 0; i < count; i++)
        add_edge(scene, &scene->view->edges.items[order->edges.items[i]]);
    /* In a tree `recursive` is what the run did; elsewhere it only says that arcs form a cycle. */
    bool is_tree = cg_profile_is_tree(scene->view->graph->profile);
    for (size_t i = 0; i < scene->node_count; i++)
        scene->nodes[i].shows_recursion =
            scene->nodes[i].loop || (is_tree && cg_view_node(scene->view, i)->recursive);
    if (is_small)
        break_cycles(scene);
    scene->edge_gap = edge_gap_of(scene);
    number_parts(scene);
}

size_t cg_scene_drawn_edges(const cg_scene *scene)
{
    size_t count = scene->edges.count;
    for (size_t i = 0; i < scene->node_count; i++)
        count += scene->nodes[i].loop != NULL;
    return count;
}

void cg_scene_add_line(cg_scene_edge *edge, cg_point to)
{
    cg_point from = edge->path.items[edge->path.count - 1];
    for (int third = 1; third <= 3; third++)
        CG_PUSH(edge->path, (cg_point){from.x + (to.x - from.x) * third / 3,
                                       from.y + (to.y - from.y) * third / 3});
}

cg_point cg_scene_point_on(const cg_scene_edge *edge, double t)
{
    size_t curves = edge->path.count / 3;
    size_t curve = CG_MIN((size_t)(t * (double)curves), curves - 1);
    const cg_point *p = &edge->path.items[3 * curve];
    double u = t * (double)curves - (double)curve, v = 1 - u;
    double a = v * v * v, b = 3 * v * v * u, c = 3 * v * u * u, d = u * u * u;
    return (cg_point){a * p[0].x + b * p[1].x + c * p[2].x + d * p[3].x,
                      a * p[0].y + b * p[1].y + c * p[2].y + d * p[3].y};
}
