/* Chooses as many of the offered edges as Graphviz can lay out quickly, and finds the connected
 * parts that they form. */
#include "render/picture/geometry/steps.h"

enum { LARGEST_DOT_FOREST = 1000 /* edges */, QUICK_SECONDS = 5, PATIENT_SECONDS = 20 };
static const double SMALL_EDGE_GAP_PT = 5;

static cg_id representative(cg_id *leader, cg_id node)
{
    while (leader[node] != node)
        node = leader[node] = leader[leader[node]];
    return node;
}

static void join_clusters(const cg_scene *scene, cg_id *leader)
{
    cg_id *member = cg_ids_new(scene->cluster_count);
    for (cg_id node = 0; node < scene->node_count; node++) {
        cg_id cluster = scene->nodes[node].cluster;
        if (cluster == CG_NONE)
            continue;
        if (member[cluster] != CG_NONE) {
            cg_id joined = representative(leader, member[cluster]);
            leader[representative(leader, node)] = joined;
        }
        member[cluster] = node;
    }
    free(member);
}

/* Lone nodes come last, to fill the space that the others leave. */
static void number_parts(cg_scene *scene)
{
    cg_id *leader = cg_ids_new(scene->node_count);
    bool *has_edges = CG_NEW(bool, scene->node_count);
    for (cg_id i = 0; i < scene->node_count; i++) {
        leader[i] = i;
        scene->nodes[i].part = CG_NONE;
    }
    for (cg_scene_edge *edge = scene->edges; edge < scene->edges + scene->edge_count; edge++) {
        cg_id head = representative(leader, edge->head);
        leader[head] = representative(leader, edge->tail);
        has_edges[edge->head] = has_edges[edge->tail] = true;
    }
    join_clusters(scene, leader);
    scene->part_count = 0;
    for (int lone_too = 0; lone_too <= 1; lone_too++) {
        for (size_t i = 0; i < scene->node_count; i++) {
            cg_id node = scene->node_order[i];
            cg_scene_node *first = &scene->nodes[representative(leader, node)];
            if (first->part == CG_NONE && (has_edges[node] || lone_too))
                first->part = (cg_id)scene->part_count++;
            scene->nodes[node].part = first->part;
        }
    }
    for (const cg_scene_node *node = scene->nodes; node < scene->nodes + scene->node_count;
         node++) {
        if (node->cluster != CG_NONE)
            scene->clusters[node->cluster].part = node->part;
    }
    free(has_edges);
    free(leader);
}

/* Selects the first `count` edges. Returns the sum of the rows that they span when the width is
 * unlimited. */
static size_t take_edges(cg_scene *scene, size_t count)
{
    scene->edge_count = count;
    bool has_cycle = false;
    for (size_t i = 0; i < count; i++)
        has_cycle |= scene->edges[i].upward;
    /* A small gap between edges saves width, but looks cramped between two functions that call each
     * other. So a graph with cycles gets the small gap only if it has many edges. */
    bool is_crowded = 2 * count > 3 * scene->node_count;
    scene->edge_gap =
        scene->runs_right || (has_cycle && !is_crowded) ? CG_NODE_GAP_PT : SMALL_EDGE_GAP_PT;
    number_parts(scene);
    return cg_rows_assign(scene, (cg_row_options){.width = INFINITY});
}

void cg_geometry_choose_edges(cg_scene *scene, size_t most_span)
{
    if (take_edges(scene, scene->offered_count) <= most_span)
        return;
    size_t fitting = scene->forest_count;
    size_t too_many = fitting > LARGEST_DOT_FOREST ? fitting : scene->offered_count;
    while (fitting + 1 < too_many) {
        size_t middle = fitting + (too_many - fitting) / 2;
        if (take_edges(scene, middle) <= CG_MIN(most_span, CG_QUICK_SPAN))
            fitting = middle;
        else
            too_many = middle;
    }
    take_edges(scene, fitting);
}

static bool lay_out_edges(cg_scene *scene, size_t count, const cg_page *page)
{
    unsigned seconds = take_edges(scene, count) <= CG_QUICK_SPAN ? QUICK_SECONDS : PATIENT_SECONDS;
    if (count == scene->forest_count && count > LARGEST_DOT_FOREST && cg_scene_is_simple(scene))
        cg_large_tree_lay_out(scene);
    else if (!cg_dot_lay_out(scene, (cg_dot_options){.width = INFINITY, .seconds = seconds}, page))
        return false;
    cg_clusters_place_labels(scene);
    cg_pack_parts(scene, page->width);
    return true;
}

bool cg_geometry_lay_out(cg_scene *scene, const cg_page *page)
{
    return lay_out_edges(scene, scene->edge_count, page) ||
           (scene->edge_count > scene->forest_count &&
            lay_out_edges(scene, scene->forest_count, page));
}
