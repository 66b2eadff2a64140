/* dot would set unconnected parts side by side, however many there are, and libgvc's packing cannot
 * be held to a width. We set them like words on lines, where a line also flows through the free
 * space to the right of the larger parts. */
#include "render/picture/geometry/steps.h"

static const double STRIP_PT = 4, PART_GAP_PT = 16;
enum { STEPS_PER_CURVE = 12 };

typedef struct {
    CG_ARRAY(cg_box) boxes; /* together they cover all that it draws; a lone node has one */
    cg_box bounds;
    cg_point shift; /* the offset that moves it to its place */
} part;

/* For each horizontal strip of the page, the x at which its free space starts. */
typedef CG_ARRAY(double) margin;

static void cover(part *p, cg_box box)
{
    p->bounds = p->boxes.count ? cg_box_union(p->bounds, box) : box;
    CG_PUSH(p->boxes, box);
}

static void cover_edge(part *p, const cg_scene_edge *edge)
{
    size_t steps = edge->path.count / 3 * STEPS_PER_CURVE;
    double half = edge->pen / 2;
    for (size_t step = 0; step < steps; step++) {
        cg_point a = cg_path_point(edge, (double)step / (double)steps);
        cg_point b = cg_path_point(edge, (double)(step + 1) / (double)steps);
        cover(p, (cg_box){fmin(a.x, b.x) - half, fmin(a.y, b.y) - half, fmax(a.x, b.x) + half,
                          fmax(a.y, b.y) + half});
    }
}

static size_t strip_at(double y)
{
    return (size_t)(fmax(y, 0) / STRIP_PT);
}

/* How far left the part can go with its top at this strip. */
static double leftmost_at(const margin *taken, const part *p, size_t top)
{
    double left = 0;
    for (const cg_box *box = p->boxes.items; box < p->boxes.items + p->boxes.count; box++) {
        size_t first = top + strip_at(box->top - p->bounds.top);
        size_t last = top + strip_at(box->bottom - p->bounds.top);
        for (size_t at = first; at <= last && at < taken->count; at++)
            left = fmax(left, taken->items[at] - (box->left - p->bounds.left));
    }
    return left;
}

/* The first place with room, no higher than `y`. */
static cg_point find_room(const margin *taken, const part *p, double y, double width)
{
    size_t top = strip_at(y);
    while (leftmost_at(taken, p, top) > width - (p->bounds.right - p->bounds.left))
        top++;
    return (cg_point){leftmost_at(taken, p, top), (double)top * STRIP_PT};
}

static void occupy(margin *taken, const part *p)
{
    for (const cg_box *box = p->boxes.items; box < p->boxes.items + p->boxes.count; box++) {
        size_t last = strip_at(box->bottom + p->shift.y + PART_GAP_PT);
        while (taken->count <= last)
            CG_PUSH(*taken, 0);
        for (size_t at = strip_at(box->top + p->shift.y - PART_GAP_PT); at <= last; at++)
            taken->items[at] = fmax(taken->items[at], box->right + p->shift.x + PART_GAP_PT);
    }
}

static void place_parts(cg_scene *scene, part *parts, double width)
{
    margin taken = {0};
    cg_point corner = {0, 0};
    double line_bottom = 0; /* of the lone nodes on the current line */
    scene->width = scene->height = 0;
    for (part *p = parts; p < parts + scene->part_count; p++) {
        bool is_lone = p->boxes.count == 1;
        double line_top = is_lone && line_bottom == 0 ? 0 : corner.y;
        corner = find_room(&taken, p, line_top, width);
        if (corner.y > line_top && corner.y < line_bottom)
            corner = find_room(&taken, p, line_bottom, width);
        p->shift = (cg_point){corner.x - p->bounds.left, corner.y - p->bounds.top};
        if (is_lone)
            line_bottom = fmax(line_bottom, p->bounds.bottom + p->shift.y + PART_GAP_PT + STRIP_PT);
        occupy(&taken, p);
        scene->width = fmax(scene->width, p->bounds.right + p->shift.x);
        scene->height = fmax(scene->height, p->bounds.bottom + p->shift.y);
        free(p->boxes.items);
    }
    free(taken.items);
}

void cg_pack_parts(cg_scene *scene, double width)
{
    part *parts = CG_NEW(part, scene->part_count);
    cg_scene_node *nodes = scene->nodes;
    for (size_t i = 0; i < scene->node_count; i++)
        cover(&parts[nodes[i].part], cg_scene_box(&nodes[i]));
    for (size_t i = 0; i < scene->edge_count; i++)
        cover_edge(&parts[nodes[scene->edges[i].tail].part], &scene->edges[i]);
    for (size_t i = 0; i < scene->cluster_count; i++)
        cover(&parts[scene->clusters[i].part], scene->clusters[i].frame);
    for (size_t i = 0; i < scene->part_count; i++)
        width = fmax(width, parts[i].bounds.right - parts[i].bounds.left);
    place_parts(scene, parts, width);
    for (size_t i = 0; i < scene->node_count; i++) {
        nodes[i].centre.x += parts[nodes[i].part].shift.x;
        nodes[i].centre.y += parts[nodes[i].part].shift.y;
    }
    for (size_t i = 0; i < scene->edge_count; i++)
        cg_path_shift(&scene->edges[i], parts[nodes[scene->edges[i].tail].part].shift);
    for (size_t i = 0; i < scene->cluster_count; i++) {
        cg_scene_cluster *cluster = &scene->clusters[i];
        cluster->frame = cg_box_shifted(cluster->frame, parts[cluster->part].shift);
        cluster->label_box = cg_box_shifted(cluster->label_box, parts[cluster->part].shift);
    }
    free(parts);
}
