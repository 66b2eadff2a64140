/* A measure of how hard a layout is to follow, for choosing among several. */
#include "render/picture/geometry/steps.h"

enum { SEGMENTS = 8 }; /* an edge is approximated by this many straight segments */
static const double CROSSING_PT = 120, HEIGHT_WEIGHT = 3;
static const double FAINT_WEIGHT = 0.3;
static const double BRANCH_WEIGHT = 0.3; /* of an edge that shares its trunk */
/* A penalty on branches, since a plain fan is easier to read. */
static const double BRANCH_PT = 30;
static const double WANDERING_PT = 120, LONG_PT = 300;

static double turn(cg_point a, cg_point b, cg_point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool cross(const cg_point *a, const cg_point *b)
{
    for (size_t i = 0; i < SEGMENTS; i++) {
        for (size_t j = 0; j < SEGMENTS; j++) {
            if (turn(a[i], a[i + 1], b[j]) * turn(a[i], a[i + 1], b[j + 1]) < 0 &&
                turn(b[j], b[j + 1], a[i]) * turn(b[j], b[j + 1], a[i + 1]) < 0)
                return true;
        }
    }
    return false;
}

static double weight_of(const cg_scene_edge *edge)
{
    return (edge->is_faint ? FAINT_WEIGHT : 1 + sqrt(edge->importance)) *
           (edge->is_branch ? BRANCH_WEIGHT : 1);
}

/* Among clusters, dot sometimes draws an edge across a box, where it seems to start from that box.
 */
static bool crosses_a_box(const cg_scene *scene, const cg_scene_edge *edge)
{
    enum { STEPS = 48, BORDER_PT = 2 };
    for (int step = 1; step < STEPS; step++) {
        cg_point at = cg_path_point(edge, (double)step / STEPS);
        for (size_t i = 0; i < scene->node_count; i++) {
            const cg_scene_node *node = &scene->nodes[i];
            if (i != edge->tail && i != edge->head &&
                fabs(at.x - node->centre.x) < node->width / 2 - BORDER_PT &&
                fabs(at.y - node->centre.y) < node->height / 2 - BORDER_PT)
                return true;
        }
    }
    return false;
}

cg_clutter cg_clutter_of(const cg_scene *scene)
{
    cg_clutter clutter = {HEIGHT_WEIGHT * scene->height, .is_plain = true};
    const cg_scene_edge *edges = scene->edges;
    cg_point *lines = CG_NEW(cg_point, (SEGMENTS + 1) * scene->edge_count);
    for (size_t edge = 0; edge < scene->edge_count; edge++) {
        cg_point *line = &lines[(SEGMENTS + 1) * edge];
        for (size_t i = 0; i <= SEGMENTS; i++)
            line[i] = cg_path_point(&edges[edge], (double)i / SEGMENTS);
        /* The eye follows a steep line easily, and loses one that runs between two rows. */
        double length = 0, level = 0, crossings = 0;
        for (size_t i = 0; i < SEGMENTS; i++) {
            double across = fabs(line[i + 1].x - line[i].x), down = fabs(line[i + 1].y - line[i].y);
            length += hypot(across, down);
            level += fmax(scene->runs_right ? down - 3 * across : across - 3 * down, 0);
        }
        for (size_t other = 0; other < edge; other++) {
            bool share_trunk = edges[edge].is_branch && edges[other].is_branch &&
                               edges[edge].tail == edges[other].tail;
            if (!share_trunk && cross(line, &lines[(SEGMENTS + 1) * other]))
                crossings += weight_of(&edges[other]);
        }
        clutter.total += weight_of(&edges[edge]) * (length / 2 + level + CROSSING_PT * crossings);
        clutter.edges_across_boxes += scene->cluster_count && crosses_a_box(scene, &edges[edge]);
        clutter.total += edges[edge].is_branch ? BRANCH_PT : 0;
        clutter.is_plain &=
            crossings == 0 && level < WANDERING_PT && (length < LONG_PT || edges[edge].is_branch);
    }
    clutter.is_plain &= !clutter.edges_across_boxes;
    free(lines);
    return clutter;
}
