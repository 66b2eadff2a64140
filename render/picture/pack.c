/* dot would set unconnected parts side by side, however many there are. We set them like words on
 * lines, where a line may also start in the free space to the right of a larger part. */
#include <math.h>

#include "render/picture/arrange.h"

static const double STRIP_PT = 4;
static const double PART_GAP_PT = 16;
enum { STEPS_PER_CURVE = 12 };

typedef struct {
    cg_box bounds;
    cg_id_list nodes, edges;
} part;

/* By horizontal strip of the page, where the free space starts. */
typedef CG_ARRAY(double) skyline;

typedef void box_visitor(void *context, cg_box box);

static cg_box box_around(cg_point a, cg_point b, double margin)
{
    return (cg_box){fmin(a.x, b.x) - margin, fmin(a.y, b.y) - margin, fmax(a.x, b.x) + margin,
                    fmax(a.y, b.y) + margin};
}

/* Visits boxes that together cover all that the part draws. */
static void cover(const cg_scene *scene, const part *p, box_visitor *visit, void *context)
{
    for (size_t i = 0; i < p->nodes.count; i++)
        visit(context, cg_scene_box(&scene->nodes[p->nodes.items[i]]));
    for (size_t i = 0; i < p->edges.count; i++) {
        const cg_scene_edge *edge = &scene->edges.items[p->edges.items[i]];
        size_t steps = edge->path.count / 3 * STEPS_PER_CURVE;
        cg_point last = edge->path.items[0];
        for (size_t step = 1; step <= steps; step++) {
            cg_point next = cg_scene_point_on(edge, (double)step / (double)steps);
            visit(context, box_around(last, next, edge->pen / 2));
            last = next;
        }
    }
}

static void widen(void *context, cg_box box)
{
    cg_box *bounds = context;
    *bounds = (cg_box){fmin(bounds->left, box.left), fmin(bounds->top, box.top),
                       fmax(bounds->right, box.right), fmax(bounds->bottom, box.bottom)};
}

static size_t strip_at(double y)
{
    return (size_t)(fmax(y, 0) / STRIP_PT);
}

static void occupy(void *context, cg_box box)
{
    skyline *taken = context;
    size_t last = strip_at(box.bottom + PART_GAP_PT);
    while (taken->count <= last)
        CG_PUSH(*taken, 0);
    for (size_t strip = strip_at(box.top - PART_GAP_PT); strip <= last; strip++)
        taken->items[strip] = fmax(taken->items[strip], box.right + PART_GAP_PT);
}

/* By strip of a part, how far its left side lies inside its bounds. */
typedef struct {
    cg_box bounds;
    double *insets;
    size_t count;
} contour;

static void indent(void *context, cg_box box)
{
    contour *side = context;
    size_t last = CG_MIN(strip_at(box.bottom - side->bounds.top), side->count - 1);
    for (size_t strip = strip_at(box.top - side->bounds.top); strip <= last; strip++)
        side->insets[strip] = fmin(side->insets[strip], box.left - side->bounds.left);
}

/* The first place with room, no higher than the strip `top`. */
static cg_point find_room(const cg_scene *scene, const part *p, const skyline *taken, size_t top,
                          double width)
{
    contour side = {p->bounds, NULL, strip_at(p->bounds.bottom - p->bounds.top) + 1};
    side.insets = CG_NEW(double, side.count);
    for (size_t strip = 0; strip < side.count; strip++)
        side.insets[strip] = INFINITY;
    cover(scene, p, indent, &side);
    double left, furthest = fmax(width - (p->bounds.right - p->bounds.left), 0);
    for (;; top++) {
        left = 0;
        for (size_t i = 0; i < side.count && top + i < taken->count && left <= furthest; i++)
            left = fmax(left, taken->items[top + i] - side.insets[i]);
        if (left <= furthest)
            break;
    }
    free(side.insets);
    return (cg_point){left, (double)top * STRIP_PT};
}

static void shift_point(cg_point *point, cg_point by)
{
    point->x += by.x;
    point->y += by.y;
}

static void shift_part(cg_scene *scene, const part *p, cg_point by)
{
    for (size_t i = 0; i < p->nodes.count; i++)
        shift_point(&scene->nodes[p->nodes.items[i]].centre, by);
    for (size_t i = 0; i < p->edges.count; i++) {
        cg_scene_edge *edge = &scene->edges.items[p->edges.items[i]];
        for (size_t point = 0; point < edge->path.count; point++)
            shift_point(&edge->path.items[point], by);
        shift_point(&edge->tip, by);
    }
}

void cg_pack_parts(cg_scene *scene, double width)
{
    part *parts = CG_NEW(part, scene->part_count);
    for (cg_id i = 0; i < scene->node_count; i++)
        CG_PUSH(parts[scene->nodes[i].part].nodes, i);
    for (cg_id i = 0; i < scene->edges.count; i++)
        CG_PUSH(parts[scene->nodes[scene->edges.items[i].tail].part].edges, i);
    for (part *p = parts; p < parts + scene->part_count; p++) {
        p->bounds = (cg_box){INFINITY, INFINITY, -INFINITY, -INFINITY};
        cover(scene, p, widen, &p->bounds);
        width = fmax(width, p->bounds.right - p->bounds.left);
    }
    skyline taken = {0};
    cg_point corner = {0, 0};
    double line_bottom = 0; /* of the lone nodes on the current line */
    scene->width = scene->height = 0;
    for (part *p = parts; p < parts + scene->part_count; p++) {
        bool is_lone = !p->edges.count, is_first_lone = is_lone && line_bottom == 0;
        double line_top = is_first_lone ? 0 : corner.y;
        corner = find_room(scene, p, &taken, strip_at(line_top), width);
        if (corner.y > line_top && corner.y < line_bottom)
            corner = find_room(scene, p, &taken, strip_at(line_bottom), width);
        if (is_lone)
            line_bottom = fmax(line_bottom, corner.y + p->bounds.bottom + PART_GAP_PT -
                                                p->bounds.top + STRIP_PT);
        shift_part(scene, p, (cg_point){corner.x - p->bounds.left, corner.y - p->bounds.top});
        cover(scene, p, occupy, &taken);
        scene->width = fmax(scene->width, corner.x + p->bounds.right - p->bounds.left);
        scene->height = fmax(scene->height, corner.y + p->bounds.bottom - p->bounds.top);
        free(p->nodes.items);
        free(p->edges.items);
    }
    free(taken.items);
    free(parts);
}
