/* The looks of -highlight. They differ in weight and contrast rather than in hue, which already
 * means cost or change, and so they work in gray too. */
#include "render/picture/words/parts.h"

static const double FILL_FADING = 0.8, LINE_FADING = 0.55, LEAST_PEN_PT = 1.5;

/* A line whose colour has a meaning keeps it. */
static void strengthen(const cg_palette *palette, cg_stroke *stroke)
{
    if (stroke->colour != palette->hot_line && stroke->colour != palette->shrunk_line)
        stroke->colour = palette->page_text;
    stroke->width = fmax(stroke->width, LEAST_PEN_PT);
}

static void fade(const cg_palette *palette, cg_stroke *stroke)
{
    stroke->colour = cg_rgb_blend(stroke->colour, palette->page, LINE_FADING);
}

static void fade_box(const cg_palette *palette, cg_node_words *box)
{
    box->fill = cg_rgb_blend(box->fill, palette->page, FILL_FADING);
    box->ink = cg_rgb_blend(palette->line, palette->page_text, 0.15);
    box->fading = LINE_FADING;
    box->outline.width = fmin(box->outline.width, 1);
    fade(palette, &box->outline);
    fade(palette, &box->loop_stroke);
}

static void restyle_arrow(cg_words *w, size_t index)
{
    const cg_edge *edge = &w->diagram->arrows.items[index].edge;
    cg_edge_words *own = &w->edges[index];
    cg_scene_edge *line = &w->scene.edges[index];
    if (cg_edge_is_highlighted(w->graph, edge)) {
        strengthen(w->palette, &own->stroke);
        line->importance = fmax(line->importance, 0.5);
        line->is_faint = false;
        line->look = ~line->look;
    } else {
        fade(w->palette, &own->stroke);
    }
    line->pen = own->stroke.width;
    if (edge->kind != CG_EDGE_INLINE)
        own->arrow_fill = own->stroke.colour;
}

void cg_highlight_apply(cg_words *w)
{
    if (!w->graph->is_highlighted)
        return;
    for (cg_id box = 0; box < w->scene.node_count; box++) {
        if (cg_node_is_highlighted(w->graph, cg_words_box(w, box)->node))
            strengthen(w->palette, &w->nodes[box].outline);
        else
            fade_box(w->palette, &w->nodes[box]);
    }
    for (size_t i = 0; i < w->scene.offered_count; i++)
        restyle_arrow(w, i);
}
