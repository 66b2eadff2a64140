#include "render/picture/geometry/steps.h"

void cg_path_add_line(cg_scene_edge *edge, cg_point to)
{
    cg_point from = edge->path.items[edge->path.count - 1];
    for (int third = 1; third <= 3; third++)
        CG_PUSH(edge->path, (cg_point){from.x + (to.x - from.x) * third / 3,
                                       from.y + (to.y - from.y) * third / 3});
}

cg_point cg_path_point(const cg_scene_edge *edge, double t)
{
    size_t curves = edge->path.count / 3;
    size_t curve = CG_MIN((size_t)(t * (double)curves), curves - 1);
    const cg_point *p = &edge->path.items[3 * curve];
    double u = t * (double)curves - (double)curve, v = 1 - u;
    double a = v * v * v, b = 3 * v * v * u, c = 3 * v * u * u, d = u * u * u;
    return (cg_point){a * p[0].x + b * p[1].x + c * p[2].x + d * p[3].x,
                      a * p[0].y + b * p[1].y + c * p[2].y + d * p[3].y};
}

size_t cg_path_steps(const cg_scene_edge *edge)
{
    static const double spacing_pt = 3;
    const cg_point *path = edge->path.items;
    double longest = 0;
    for (size_t i = 1; i < edge->path.count; i++)
        longest = fmax(longest, hypot(path[i].x - path[i - 1].x, path[i].y - path[i - 1].y));
    return (size_t)fmin(longest * (double)edge->path.count / spacing_pt, 1000) + 1;
}

void cg_path_shift(cg_scene_edge *edge, cg_point by)
{
    for (cg_point *p = edge->path.items; p < edge->path.items + edge->path.count; p++)
        *p = (cg_point){p->x + by.x, p->y + by.y};
    edge->tip = (cg_point){edge->tip.x + by.x, edge->tip.y + by.y};
}
