/* Self-loops and edge labels are left out of the layout: there they cost width, and a label on any
 * edge doubles dot's rows. They go into the space that is left. */
#include "render/picture/geometry/steps.h"

enum { MOST_SEARCHED_NODES = 400 }; /* the search is quadratic */

typedef struct {
    cg_scene *scene;
    CG_ARRAY(cg_box) boxes;   /* of nodes, loops and labels */
    CG_ARRAY(cg_point) marks; /* along the edges */
} surface;

static size_t count_obstacles(const surface *s, cg_box box)
{
    size_t count = 0;
    for (size_t i = 0; i < s->boxes.count; i++)
        count += cg_boxes_overlap(box, s->boxes.items[i]) ? 30 : 0;
    for (size_t i = 0; i < s->marks.count; i++)
        count += cg_boxes_overlap(box, cg_box_at(s->marks.items[i]));
    return count;
}

static void trace_edge(surface *s, const cg_scene_edge *edge)
{
    const cg_point *path = edge->path.items;
    size_t steps = cg_path_steps(edge);
    for (size_t step = 0; step <= steps; step++)
        CG_PUSH(s->marks, cg_path_point(edge, (double)step / (double)steps));
    cg_point end = path[edge->path.count - 1];
    CG_PUSH(s->boxes,
            cg_box_grown(
                cg_box_at((cg_point){(end.x + edge->tip.x) / 2, (end.y + edge->tip.y) / 2}), 3));
}

static void place_loop(surface *s, cg_scene_node *node)
{
    static const cg_point corners[] = {{1, -1}, {-1, -1}, {1, 1}, {-1, 1}};
    size_t fewest = SIZE_MAX;
    cg_box best = {0};
    for (size_t i = 0; i < CG_COUNT(corners); i++) {
        cg_point corner = {node->centre.x + corners[i].x * node->width / 2,
                           node->centre.y + corners[i].y * node->height / 2};
        cg_box box = cg_box_grown(cg_box_at(corner), CG_LOOP_RADIUS_PT + 2);
        size_t obstacles = count_obstacles(s, box);
        if (obstacles < fewest) {
            fewest = obstacles;
            best = box;
            node->loop_corner = corners[i];
        }
    }
    CG_PUSH(s->boxes, best);
}

/* Tries to put the label beside its edge. It must be nearer to that edge than to anything else. */
static bool try_label_at(surface *s, cg_scene_edge *edge, double t, double side)
{
    cg_point at = cg_path_point(edge, t), ahead = cg_path_point(edge, t + 0.02);
    double length = fmax(hypot(ahead.x - at.x, ahead.y - at.y), 1e-6);
    cg_point normal = {side * (ahead.y - at.y) / length, side * (at.x - ahead.x) / length};
    double half_width = edge->label_size.x / 2, half_height = edge->label_size.y / 2;
    double distance =
        fabs(normal.x) * half_width + fabs(normal.y) * half_height + edge->pen / 2 + 3;
    cg_point centre = {at.x + normal.x * distance, at.y + normal.y * distance};
    cg_box box = {centre.x - half_width, centre.y - half_height, centre.x + half_width,
                  centre.y + half_height};
    cg_box further = {box.left + 4 * normal.x, box.top + 4 * normal.y, box.right + 4 * normal.x,
                      box.bottom + 4 * normal.y};
    if (box.left < 0 || box.right > s->scene->width || count_obstacles(s, cg_box_grown(box, 1.5)) ||
        count_obstacles(s, further))
        return false;
    edge->label_box = box;
    CG_PUSH(s->boxes, cg_box_grown(box, 2));
    return true;
}

/* Puts the label on top of its edge, at the point where it hides least. */
static void put_label_on_line(surface *s, cg_scene_edge *edge)
{
    enum { STEPS = 40 };
    double half_width = edge->label_size.x / 2, half_height = edge->label_size.y / 2;
    size_t fewest = SIZE_MAX;
    for (int step = STEPS; step > 0; step--) {
        cg_point at = cg_path_point(edge, (double)step / STEPS);
        at.x = fmin(fmax(at.x, half_width), s->scene->width - half_width);
        cg_box box = {at.x - half_width, at.y - half_height, at.x + half_width, at.y + half_height};
        size_t obstacles = count_obstacles(s, cg_box_grown(box, 1.5));
        if (obstacles < fewest) {
            fewest = obstacles;
            edge->label_box = box;
        }
    }
    edge->has_label = edge->label_covers = true;
    CG_PUSH(s->boxes, cg_box_grown(edge->label_box, 1));
}

static void place_label(surface *s, cg_scene_edge *edge)
{
    static const double places[] = {0.55, 0.7, 0.4, 0.85, 0.3, 0.62, 0.48, 0.78, 0.2, 0.95};
    if (edge->label_size.x == 0)
        return;
    for (size_t i = 0; i < CG_COUNT(places) && !edge->has_label; i++)
        edge->has_label =
            try_label_at(s, edge, places[i], 1) || try_label_at(s, edge, places[i], -1);
    if (!edge->has_label)
        put_label_on_line(s, edge);
}

void cg_geometry_place_marks(cg_scene *scene)
{
    for (size_t i = 0; i < scene->node_count; i++)
        scene->nodes[i].loop_corner = (cg_point){1, -1};
    if (scene->node_count > MOST_SEARCHED_NODES)
        return;
    surface s = {.scene = scene};
    for (size_t i = 0; i < scene->node_count; i++)
        CG_PUSH(s.boxes, cg_scene_box(&scene->nodes[i]));
    for (size_t i = 0; i < scene->cluster_count; i++)
        CG_PUSH(s.boxes, scene->clusters[i].label_box);
    for (size_t i = 0; i < scene->edge_count; i++)
        trace_edge(&s, &scene->edges[i]);
    for (size_t i = 0; i < scene->node_count; i++) {
        if (scene->nodes[i].has_loop)
            place_loop(&s, &scene->nodes[i]);
    }
    for (size_t i = 0; i < scene->edge_count; i++)
        place_label(&s, &scene->edges[i]);
    free(s.boxes.items);
    free(s.marks.items);
}
