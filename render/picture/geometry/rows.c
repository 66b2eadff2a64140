/* dot puts every node as high as it can, so a function with ten callees makes a row of ten. Filling
 * rows one at a time, as in the Coffman-Graham algorithm, trades that width for height. */
#include "render/picture/geometry/steps.h"

typedef struct {
    cg_id first_edge;       /* of those that lead down from it */
    cg_id last_edge;        /* the edge from its lowest caller */
    size_t above, unplaced; /* edges from above: all, and those whose upper end has no row yet */
    size_t depth_below, row, turn;
    bool is_lower_pair;
    bool is_faint; /* only faint edges lead to it */
} row_node;

typedef struct {
    double used; /* the width taken in the current row */
    size_t open_edges, row_plus_one;
} row_part;

typedef struct {
    cg_scene *scene;
    row_node *nodes;
    row_part *parts;
    cg_id *next_edge;
    cg_id_list ready, placed;
} planner;

static cg_id upper_end(const cg_scene_edge *edge)
{
    return edge->upward ? edge->head : edge->tail;
}

static cg_id lower_end(const cg_scene_edge *edge)
{
    return edge->upward ? edge->tail : edge->head;
}

/* Orders the nodes that compete for a row. Pairs of leaves stay together. Faint nodes are the first
 * to be moved down, and then leaves, since no other node waits for them. */
static int most_urgent_first(const void *context, cg_id a, cg_id b)
{
    const row_node *nodes = context;
    int order = CG_COMPARE(nodes[b].is_lower_pair, nodes[a].is_lower_pair);
    order = order ? order : CG_COMPARE(nodes[a].is_faint, nodes[b].is_faint);
    order = order ? order : CG_COMPARE(nodes[b].depth_below, nodes[a].depth_below);
    return order ? order : CG_COMPARE(nodes[a].turn, nodes[b].turn);
}

static bool claim_room(planner *p, cg_id node, size_t row, double width)
{
    const cg_scene_node *box = &p->scene->nodes[node];
    row_part *part = &p->parts[box->part];
    double passing = p->scene->edge_gap + 2; /* the width that an edge takes */
    bool is_first = part->row_plus_one != row + 1;
    if (is_first)
        part->used = passing * (double)part->open_edges - CG_NODE_GAP_PT;
    double needed = box->width + CG_NODE_GAP_PT - passing * (double)p->nodes[node].above;
    /* When passing edges alone take most of a row, moving nodes down only adds more of them. */
    double room = CG_MAX(width, passing * (double)part->open_edges + width / 2);
    if (!is_first && part->used + needed > room)
        return false;
    part->row_plus_one = row + 1;
    part->used += needed;
    return true;
}

static void release_callees(planner *p, cg_id node)
{
    row_part *part = &p->parts[p->scene->nodes[node].part];
    part->open_edges -= p->nodes[node].above;
    for (cg_id edge = p->nodes[node].first_edge; edge != CG_NONE; edge = p->next_edge[edge]) {
        cg_id lower = lower_end(&p->scene->edges[edge]);
        part->open_edges++;
        p->nodes[lower].last_edge = edge;
        if (!--p->nodes[lower].unplaced)
            CG_PUSH(p->ready, lower);
    }
}

static void fill_rows(planner *p, double width)
{
    p->placed.count = 0;
    memset(p->parts, 0, p->scene->part_count * sizeof *p->parts);
    for (cg_id node = 0; node < p->scene->node_count; node++) {
        p->nodes[node].unplaced = p->nodes[node].above;
        if (!p->nodes[node].above)
            CG_PUSH(p->ready, node);
    }
    for (size_t row = 0; p->ready.count; row++) {
        cg_ids_sort(p->ready.items, p->ready.count, most_urgent_first, p->nodes);
        size_t waiting = 0, row_start = p->placed.count;
        for (size_t i = 0; i < p->ready.count; i++) {
            cg_id node = p->ready.items[i];
            if (claim_room(p, node, row, width)) {
                p->nodes[node].row = row;
                CG_PUSH(p->placed, node);
            } else {
                p->ready.items[waiting++] = node;
            }
        }
        p->ready.count = waiting;
        for (size_t i = row_start; i < p->placed.count; i++)
            release_callees(p, p->placed.items[i]);
    }
}

static void measure_depths(planner *p)
{
    for (size_t i = p->placed.count; i--;) {
        row_node *node = &p->nodes[p->placed.items[i]];
        for (cg_id edge = node->first_edge; edge != CG_NONE; edge = p->next_edge[edge]) {
            size_t depth = p->nodes[lower_end(&p->scene->edges[edge])].depth_below + 1;
            node->depth_below = CG_MAX(node->depth_below, depth);
        }
    }
}

size_t cg_rows_assign(cg_scene *scene, cg_row_options options)
{
    planner p = {.scene = scene,
                 .nodes = CG_NEW(row_node, scene->node_count),
                 .parts = CG_NEW(row_part, scene->part_count),
                 .next_edge = cg_ids_new(scene->edge_count)};
    for (size_t turn = 0; turn < scene->node_count; turn++)
        p.nodes[scene->node_order[turn]] =
            (row_node){.first_edge = CG_NONE, .last_edge = CG_NONE, .turn = turn, .is_faint = true};
    for (cg_id i = 0; i < scene->edge_count; i++) {
        row_node *upper = &p.nodes[upper_end(&scene->edges[i])];
        p.next_edge[i] = upper->first_edge;
        upper->first_edge = i;
        row_node *lower = &p.nodes[lower_end(&scene->edges[i])];
        lower->above++;
        lower->is_lower_pair = scene->nodes[scene->edges[i].tail].is_leaf_pair;
        lower->is_faint &= scene->edges[i].is_faint;
    }
    fill_rows(&p, INFINITY);
    if (isfinite(options.width)) {
        if (!options.heavy_first)
            measure_depths(&p);
        fill_rows(&p, options.width);
    }
    size_t span = 0;
    for (cg_id i = 0; i < scene->edge_count; i++) {
        cg_scene_edge *edge = &scene->edges[i];
        const row_node *lower = &p.nodes[lower_end(edge)];
        size_t rows = lower->row - p.nodes[upper_end(edge)].row;
        edge->least_rows = options.is_binding || lower->last_edge == i ? (unsigned)rows : 1;
        span += rows;
    }
    void *arrays[] = {p.nodes, p.parts, p.next_edge, p.ready.items, p.placed.items};
    cg_free_all(arrays, CG_COUNT(arrays));
    return span;
}
