/* dot would set unconnected parts side by side, however many there are. We set them like words on
 * lines, where a line also flows through the free space beside the larger parts. */
#include <math.h>

#include "render/picture/arrange.h"

static const double STRIP_PT = 4;
static const double PART_GAP_PT = 16;
enum { STEPS_PER_CURVE = 12 };

typedef struct {
    cg_box bounds;
    cg_id_list nodes, edges;
} part;

typedef struct {
    double left, right;
} stretch;

/* What is taken of a horizontal strip of the page, from left to right, without overlaps. */
typedef CG_ARRAY(stretch) strip;
typedef CG_ARRAY(strip) page;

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

/* By strip of a part, what it takes; measured from the top left corner of its bounds. */
typedef struct {
    cg_box bounds;
    stretch *strips;
    size_t count;
} contour;

static void trace(void *context, cg_box box)
{
    contour *shape = context;
    size_t last = CG_MIN(strip_at(box.bottom - shape->bounds.top), shape->count - 1);
    for (size_t i = strip_at(box.top - shape->bounds.top); i <= last; i++) {
        shape->strips[i].left = fmin(shape->strips[i].left, box.left - shape->bounds.left);
        shape->strips[i].right = fmax(shape->strips[i].right, box.right - shape->bounds.left);
    }
}

static contour contour_of(const cg_scene *scene, const part *p)
{
    contour shape = {p->bounds, NULL, strip_at(p->bounds.bottom - p->bounds.top) + 1};
    shape.strips = CG_NEW(stretch, shape.count);
    for (size_t i = 0; i < shape.count; i++)
        shape.strips[i] = (stretch){INFINITY, -INFINITY};
    cover(scene, p, trace, &shape);
    return shape;
}

static void take_stretch(strip *s, stretch added)
{
    size_t kept = 0;
    for (size_t i = 0; i < s->count; i++) {
        stretch old = s->items[i];
        if (old.left <= added.right && added.left <= old.right)
            added = (stretch){fmin(old.left, added.left), fmax(old.right, added.right)};
        else
            s->items[kept++] = old;
    }
    s->count = kept;
    CG_PUSH(*s, added);
    for (; kept && s->items[kept - 1].left > added.left; kept--)
        s->items[kept] = s->items[kept - 1];
    s->items[kept] = added;
}

/* The first part is read first, so nothing goes to its left. */
static void occupy(page *taken, const contour *shape, cg_point corner, bool is_first)
{
    size_t top = strip_at(corner.y), gap = strip_at(PART_GAP_PT);
    while (taken->count < top + shape->count + gap)
        CG_PUSH(*taken, (strip){0});
    for (size_t i = 0; i < shape->count; i++) {
        stretch own = shape->strips[i];
        stretch wider = {is_first ? 0 : corner.x + own.left - PART_GAP_PT,
                         corner.x + own.right + PART_GAP_PT};
        for (size_t at = CG_MAX(top + i, gap) - gap; own.left <= own.right && at <= top + i + gap;
             at++)
            take_stretch(&taken->items[at], wider);
    }
}

/* Moves right from `left` past what is in the way; what it returns may meet something else. */
static double step_aside(const page *taken, const contour *shape, size_t top, double left)
{
    for (size_t i = 0; i < shape->count && top + i < taken->count; i++) {
        const strip *s = &taken->items[top + i];
        for (size_t used = 0; used < s->count; used++) {
            if (s->items[used].left < left + shape->strips[i].right)
                left = fmax(left, s->items[used].right - shape->strips[i].left);
        }
    }
    return left;
}

/* The first place with room, no higher than the strip `top`. */
static cg_point find_room(const page *taken, const contour *shape, size_t top, double width)
{
    double left = 0, furthest = fmax(width - (shape->bounds.right - shape->bounds.left), 0);
    for (double next; (next = step_aside(taken, shape, top, left)) > left;) {
        left = next > furthest ? 0 : next;
        top += next > furthest;
    }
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
    page taken = {0};
    CG_PUSH(taken, (strip){0});
    cg_point corner = {0, 0};
    double line_bottom = 0; /* of the lone nodes on the current line */
    scene->width = scene->height = 0;
    for (part *p = parts; p < parts + scene->part_count; p++) {
        bool is_lone = !p->edges.count, is_first_lone = is_lone && line_bottom == 0;
        double line_top = is_first_lone ? 0 : corner.y;
        contour shape = contour_of(scene, p);
        corner = find_room(&taken, &shape, strip_at(line_top), width);
        if (corner.y > line_top && corner.y < line_bottom)
            corner = find_room(&taken, &shape, strip_at(line_bottom), width);
        if (is_lone)
            line_bottom = fmax(line_bottom, corner.y + p->bounds.bottom + PART_GAP_PT -
                                                p->bounds.top + STRIP_PT);
        shift_part(scene, p, (cg_point){corner.x - p->bounds.left, corner.y - p->bounds.top});
        occupy(&taken, &shape, corner, p == parts);
        free(shape.strips);
        scene->width = fmax(scene->width, corner.x + p->bounds.right - p->bounds.left);
        scene->height = fmax(scene->height, corner.y + p->bounds.bottom - p->bounds.top);
        free(p->nodes.items);
        free(p->edges.items);
    }
    for (size_t i = 0; i < taken.count; i++)
        free(taken.items[i].items);
    free(taken.items);
    free(parts);
}
