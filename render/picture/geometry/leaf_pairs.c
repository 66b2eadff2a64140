/* A fan of a dozen edges is either very wide or, wrapped into rows, hard to follow. So dot is given
 * each pair of leaves as one box that hangs from the pair above. The leaves' own edges are drawn
 * afterwards, as branches of that trunk. */
#include "render/picture/geometry/steps.h"

enum { FEWEST_LEAVES = 4 };
static const double BRANCH_PT = 22, BEND_PT = 8;

static int by_fan(const void *edges, cg_id a, cg_id b)
{
    const cg_scene_edge *x = (const cg_scene_edge *)edges + a,
                        *y = (const cg_scene_edge *)edges + b;
    return x->tail != y->tail ? CG_COMPARE(x->tail, y->tail) : CG_COMPARE(x->look, y->look);
}

/* Returns the edges that lead to leaves and need no room for a label. They are grouped by caller,
 * and in the scene's order within a group. */
static cg_id_list leaf_edges(const cg_scene *scene)
{
    size_t *degree = CG_NEW(size_t, scene->node_count);
    for (size_t i = 0; i < scene->edge_count; i++) {
        degree[scene->edges[i].tail]++;
        degree[scene->edges[i].head]++;
    }
    cg_id_list found = {0};
    for (cg_id i = 0; i < scene->edge_count; i++) {
        if (degree[scene->edges[i].head] == 1 && scene->edges[i].label_size.x == 0)
            CG_PUSH(found, i);
    }
    free(degree);
    cg_ids_sort(found.items, found.count, by_fan, scene->edges);
    return found;
}

static cg_scene_edge *copy_edge(cg_leaf_pairs *pairs, const cg_scene *original, cg_id source)
{
    cg_scene_edge *edge = &pairs->scene.edges[pairs->scene.edge_count];
    *edge = original->edges[source];
    memset(&edge->path, 0, sizeof edge->path);
    pairs->source[pairs->scene.edge_count++] = source;
    return edge;
}

static void add_fan(cg_leaf_pairs *pairs, const cg_scene *original, const cg_id *edges,
                    size_t count)
{
    cg_scene_node *nodes = pairs->scene.nodes;
    for (size_t i = 0; i < count; i += 2) {
        cg_scene_edge *trunk = copy_edge(pairs, original, edges[i]);
        cg_scene_node *left = &nodes[trunk->head];
        if (i)
            trunk->tail = trunk[-1].head;
        if (i + 1 < count) {
            cg_scene_node *right = &nodes[original->edges[edges[i + 1]].head];
            left->width = fmax(left->width, right->width);
            left->height = fmax(left->height, right->height);
            right->part = (cg_id)pairs->scene.part_count++;
            right->is_leaf_pair = true;
            pairs->right[pairs->count] = edges[i + 1];
        }
        left->width = 2 * (left->width + BRANCH_PT);
        left->is_leaf_pair = true;
        pairs->count++;
    }
}

cg_leaf_pairs cg_leaf_pairs_of(const cg_scene *original)
{
    size_t count = original->edge_count;
    cg_leaf_pairs pairs = {*original, 0, cg_ids_new(count), cg_ids_new(count)};
    cg_scene *scene = &pairs.scene;
    scene->clusters = NULL;
    scene->nodes = CG_NEW(cg_scene_node, scene->node_count);
    memcpy(scene->nodes, original->nodes, scene->node_count * sizeof *scene->nodes);
    scene->edges = CG_NEW(cg_scene_edge, count);
    scene->edge_count = scene->forest_count = 0;
    cg_id_list leaves = cg_scene_is_simple(original) ? leaf_edges(original) : (cg_id_list){0};
    for (size_t start = 0, end = 0; start < leaves.count; start = end) {
        while (end < leaves.count &&
               !by_fan(original->edges, leaves.items[start], leaves.items[end]))
            end++;
        if (end - start >= FEWEST_LEAVES)
            add_fan(&pairs, original, &leaves.items[start], end - start);
    }
    free(leaves.items);
    for (cg_id i = 0; i < count; i++) {
        if (scene->nodes[original->edges[i].head].is_leaf_pair)
            continue;
        copy_edge(&pairs, original, i);
        if (i < original->forest_count)
            scene->forest_count = scene->edge_count;
    }
    scene->offered_count = scene->edge_count;
    return pairs;
}

void cg_leaf_pairs_free(cg_leaf_pairs *pairs)
{
    cg_scene_free(&pairs->scene);
    free(pairs->source);
    free(pairs->right);
}

/* Sets the edge's path to the paths of the edges from `first` to `last`, joined end to end. */
static void follow(cg_scene_edge *edge, const cg_scene_edge *first, const cg_scene_edge *last)
{
    edge->path.count = 0;
    CG_PUSH(edge->path, first->path.items[0]);
    for (const cg_scene_edge *piece = first; piece <= last; piece++) {
        if (piece != first)
            cg_path_add_line(edge, piece->path.items[0]);
        for (size_t i = 1; i < piece->path.count; i++)
            CG_PUSH(edge->path, piece->path.items[i]);
    }
    edge->tip = last->tip;
}

/* Leaves the trunk at `fork`; `side` is -1 for the left, 1 for the right. */
static void branch_off(cg_scene *scene, cg_scene_edge *edge, cg_point fork, double side)
{
    edge->is_branch = true;
    cg_path_add_line(edge, (cg_point){fork.x, fork.y - BEND_PT});
    CG_PUSH(edge->path, (cg_point){fork.x, fork.y - BEND_PT / 2});
    CG_PUSH(edge->path, (cg_point){fork.x + side * BEND_PT / 2, fork.y});
    CG_PUSH(edge->path, (cg_point){fork.x + side * BEND_PT, fork.y});
    cg_path_add_line(edge, (cg_point){fork.x + side * (BRANCH_PT - cg_arrow_length(edge)), fork.y});
    edge->tip = (cg_point){fork.x + side * BRANCH_PT, fork.y};
    cg_scene_node *leaf = &scene->nodes[edge->head];
    leaf->centre = (cg_point){edge->tip.x + side * leaf->width / 2, fork.y};
}

void cg_leaf_pairs_apply(const cg_leaf_pairs *pairs, cg_scene *original)
{
    const cg_scene_node *nodes = pairs->scene.nodes;
    for (size_t i = 0; i < original->node_count; i++)
        original->nodes[i].centre = nodes[i].centre;
    const cg_scene_edge *top = pairs->scene.edges;
    for (size_t i = 0; i < pairs->scene.edge_count; i++) {
        const cg_scene_edge *own = &pairs->scene.edges[i];
        if (!nodes[own->tail].is_leaf_pair)
            top = own;
        follow(&original->edges[pairs->source[i]], top, own);
        if (i < pairs->count)
            branch_off(original, &original->edges[pairs->source[i]], nodes[own->head].centre, -1);
        if (pairs->right[i] != CG_NONE) {
            follow(&original->edges[pairs->right[i]], top, own);
            branch_off(original, &original->edges[pairs->right[i]], nodes[own->head].centre, 1);
        }
    }
}
