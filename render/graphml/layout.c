#include "render/graphml/layout.h"

#include <math.h>

/* Beyond these sizes, a layered layout is too wide to read and Graphviz is slow. */
enum { MAX_LAYERED_NODES = 120, MAX_LAYERED_EDGES = 240 };

static const double least_radius = 10, most_radius = 200, least_gap = 8;

/* Size shows self cost; the colour already shows stack cost. Hot nodes grow with the graph, so that
 * they stand out when all of it is in sight. */
static void choose_radii(const cg_view *view, bool by_cost, double *radii)
{
    cg_cost all = by_cost ? cg_view_self_cost(view) : 0;
    double growth = fmax(40, 4 * sqrt((double)view->nodes.count));
    for (size_t i = 0; i < view->nodes.count; i++) {
        double share = cg_percent(cg_view_node(view, i)->self.value, all) / 100;
        radii[i] = fmin(least_radius + growth * sqrt(share), most_radius);
    }
}

/* Graphviz leaves room for boxes, which may be too little for discs, so spread the nodes out.
 * Returns false if two centres coincide. */
static bool move_apart(cg_point *centres, const double *radii, size_t count)
{
    double factor = 1;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            double distance = hypot(centres[i].x - centres[j].x, centres[i].y - centres[j].y);
            if (distance < 1)
                return false;
            factor = fmax(factor, (radii[i] + radii[j] + least_gap) / distance);
        }
    }
    for (size_t i = 0; i < count; i++)
        centres[i] = (cg_point){centres[i].x * factor, centres[i].y * factor};
    return true;
}

/* Gephi's initial view is centred on the origin. */
static void centre_on_origin(cg_point *centres, size_t count)
{
    cg_point low = centres[0], high = centres[0];
    for (size_t i = 1; i < count; i++) {
        low = (cg_point){fmin(low.x, centres[i].x), fmin(low.y, centres[i].y)};
        high = (cg_point){fmax(high.x, centres[i].x), fmax(high.y, centres[i].y)};
    }
    for (size_t i = 0; i < count; i++) {
        centres[i].x -= (low.x + high.x) / 2;
        centres[i].y -= (low.y + high.y) / 2;
    }
}

/* Gephi Lite draws an edge as many units of position thick as its weight, which starts at 1. So a
 * drawing should have about as many units as a screen has pixels, or its edges vanish. It shrinks
 * only so far that the smallest discs stay wider than those edges. */
static void shrink_to_screen(cg_point *centres, double *radii, size_t count)
{
    const double half_screen = 450, least_factor = 0.25;
    double reach = half_screen;
    for (size_t i = 0; i < count; i++)
        reach = fmax(reach, fmax(fabs(centres[i].x), fabs(centres[i].y)));
    double factor = fmax(half_screen / reach, least_factor);
    for (size_t i = 0; i < count; i++) {
        centres[i] = (cg_point){centres[i].x * factor, centres[i].y * factor};
        radii[i] *= factor;
    }
}

void cg_graphml_layout(const cg_writing *writing, double *radii, cg_point *centres)
{
    const cg_view *view = writing->view;
    size_t count = view->nodes.count, edges = view->edges.count;
    choose_radii(view, writing->style->numbers, radii);
    bool suits_layers = edges && count <= MAX_LAYERED_NODES && edges <= MAX_LAYERED_EDGES;
    if (suits_layers && cg_picture_place(writing, centres) && move_apart(centres, radii, count))
        centre_on_origin(centres, count);
    else
        cg_radial_place(view, radii, writing->style->numbers, centres);
    shrink_to_screen(centres, radii, count);
}
