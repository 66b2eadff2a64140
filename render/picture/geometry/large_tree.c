/* For a tree of thousands of nodes dot makes a ribbon too wide to view. Here each subtree is a
 * block: its root at the top left, and below that its children's blocks, wrapped like words on
 * lines. An edge runs down the block's left side and along the top of its child's line. */
#include "render/picture/geometry/steps.h"

static const double INDENT_PT = 14; /* also how far inside a box its edges start and end */

typedef struct {
    cg_id_list children;
    bool has_parent;
    double width, height;
    /* Of its boxes only; counting empty space would make each enclosing block emptier. */
    double area;
    cg_point corner; /* first within its parent's block, then within its part */
} block;

static int tallest_first(const void *blocks, cg_id a, cg_id b)
{
    return CG_COMPARE(((const block *)blocks)[b].height, ((const block *)blocks)[a].height);
}

/* The children's sizes must be known. */
static void fill_block(block *blocks, cg_id node, const cg_scene_node *box)
{
    block *own = &blocks[node];
    cg_ids_sort(own->children.items, own->children.count, tallest_first, blocks);
    own->area = (box->width + CG_NODE_GAP_PT) * (box->height + CG_ROW_GAP_PT);
    double widest = 0;
    for (size_t i = 0; i < own->children.count; i++) {
        const block *child = &blocks[own->children.items[i]];
        own->area += child->area;
        widest = fmax(widest, child->width);
    }
    double start = own->children.count > 1 ? INDENT_PT + CG_NODE_GAP_PT : 0;
    double end = start + fmax(widest, 4 * sqrt(own->area));
    own->width = box->width;
    own->height = box->height;
    cg_point at = {INFINITY, 0};
    for (size_t i = 0; i < own->children.count; i++) {
        block *child = &blocks[own->children.items[i]];
        if (at.x + child->width > end)
            at = (cg_point){start, own->height + CG_ROW_GAP_PT};
        child->corner = at;
        own->width = fmax(own->width, at.x + child->width);
        own->height = fmax(own->height, at.y + child->height);
        at.x += child->width + CG_NODE_GAP_PT;
    }
}

static void route(const cg_scene *scene, cg_scene_edge *edge)
{
    cg_box tail = cg_scene_box(&scene->nodes[edge->tail]);
    cg_box head = cg_scene_box(&scene->nodes[edge->head]);
    cg_point start = {tail.left + INDENT_PT, tail.bottom};
    double lane = head.top - 0.7 * CG_ROW_GAP_PT;
    edge->tip = (cg_point){head.left + INDENT_PT, head.top};
    edge->is_branch = true;
    edge->path.count = 0;
    CG_PUSH(edge->path, start);
    cg_path_add_line(edge, (cg_point){start.x, lane});
    cg_path_add_line(edge, (cg_point){edge->tip.x, lane});
    cg_path_add_line(edge, (cg_point){edge->tip.x, head.top - cg_arrow_length(edge)});
}

void cg_large_tree_lay_out(cg_scene *scene)
{
    block *blocks = CG_NEW(block, scene->node_count);
    for (size_t i = 0; i < scene->edge_count; i++) {
        CG_PUSH(blocks[scene->edges[i].tail].children, scene->edges[i].head);
        blocks[scene->edges[i].head].has_parent = true;
    }
    cg_id_list nodes = {0}; /* parents before their children */
    for (cg_id node = 0; node < scene->node_count; node++) {
        if (!blocks[node].has_parent)
            CG_PUSH(nodes, node);
    }
    for (size_t i = 0; i < nodes.count; i++) {
        const cg_id_list *children = &blocks[nodes.items[i]].children;
        for (size_t child = 0; child < children->count; child++)
            CG_PUSH(nodes, children->items[child]);
    }
    for (size_t i = nodes.count; i--;)
        fill_block(blocks, nodes.items[i], &scene->nodes[nodes.items[i]]);
    for (size_t i = 0; i < nodes.count; i++) {
        const block *own = &blocks[nodes.items[i]];
        cg_scene_node *box = &scene->nodes[nodes.items[i]];
        box->centre = (cg_point){own->corner.x + box->width / 2, own->corner.y + box->height / 2};
        for (size_t child = 0; child < own->children.count; child++) {
            blocks[own->children.items[child]].corner.x += own->corner.x;
            blocks[own->children.items[child]].corner.y += own->corner.y;
        }
        free(own->children.items);
    }
    for (size_t i = 0; i < scene->edge_count; i++)
        route(scene, &scene->edges[i]);
    free(nodes.items);
    free(blocks);
}
