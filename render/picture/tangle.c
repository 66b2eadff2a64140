/* A measure of how hard a layout is to follow, for choosing among several. */
#include <math.h>

#include "render/picture/arrange.h"

enum { SEGMENTS = 8 }; /* that stand for an edge */
static const double CROSSING_PT = 120, HEIGHT_WEIGHT = 3;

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

double cg_tangle_of(const cg_scene *scene)
{
    double tangle = HEIGHT_WEIGHT * scene->height;
    cg_point *lines = CG_NEW(cg_point, (SEGMENTS + 1) * scene->edges.count);
    for (size_t edge = 0; edge < scene->edges.count; edge++) {
        cg_point *line = &lines[(SEGMENTS + 1) * edge];
        for (size_t i = 0; i <= SEGMENTS; i++)
            line[i] = cg_scene_point_on(&scene->edges.items[edge], (double)i / SEGMENTS);
        /* The eye follows a steep line easily, and loses one that runs between two rows. */
        for (size_t i = 0; i < SEGMENTS; i++) {
            double across = fabs(line[i + 1].x - line[i].x), down = fabs(line[i + 1].y - line[i].y);
            tangle += hypot(across, down) / 2 + fmax(across - 3 * down, 0);
        }
        for (size_t other = 0; other < edge; other++)
            tangle += cross(line, &lines[(SEGMENTS + 1) * other]) ? CROSSING_PT : 0;
    }
    free(lines);
    return tangle;
}
