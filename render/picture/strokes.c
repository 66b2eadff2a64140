#include "render/picture/strokes.h"

#include <math.h>

#include "render/picture/figures.h"

static cg_rgb colour_of(const cg_scene *scene, double emphasis)
{
    const cg_palette *palette = cg_palette_of(scene->style);
    return emphasis > 0 ? palette->hot_line : emphasis < 0 ? palette->shrunk_line : palette->line;
}

bool cg_strokes_is_unseen(const cg_scene *scene, const cg_edge *edge)
{
    return scene->style->numbers && cg_edge_is_unseen(scene->view->graph, edge);
}

bool cg_strokes_is_faint(const cg_scene *scene, const cg_edge *edge)
{
    return !scene->is_thinned && cg_strokes_is_unseen(scene, edge);
}

cg_stroke cg_strokes_unseen(const cg_scene *scene, bool direct)
{
    const cg_palette *palette = cg_palette_of(scene->style);
    if (scene->is_thinned)
        return (cg_stroke){palette->line, 1.3, CG_DOTTED};
    return (cg_stroke){cg_rgb_blend(palette->line, palette->page, 0.45), 0.6,
                       direct ? CG_SOLID : CG_DASHED};
}

cg_stroke cg_strokes_edge(const cg_scene *scene, const cg_scene_edge *edge)
{
    if (cg_strokes_is_unseen(scene, edge->edge))
        return cg_strokes_unseen(scene, edge->edge->direct);
    return (cg_stroke){colour_of(scene, cg_figures_edge_change(scene, edge->edge)), edge->pen,
                       edge->edge->direct ? CG_SOLID : CG_DASHED};
}

cg_stroke cg_strokes_outline(const cg_scene *scene, cg_id node)
{
    const cg_comparison *comparison = scene->view->graph->comparison;
    double emphasis = cg_figures_emphasis(scene, node);
    bool is_removed = comparison && comparison->changes[scene->view->nodes.items[node]].removed;
    return (cg_stroke){colour_of(scene, emphasis),
                       emphasis != 0 ? 1.4 + fmin(fabs(emphasis), 30) / 20 : 0.6,
                       is_removed ? CG_DASHED : CG_SOLID};
}
