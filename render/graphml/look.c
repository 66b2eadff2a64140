#include "render/graphml/look.h"

#include <math.h>

static const cg_palette light = {
    .stops = {0xeec590, 0xf5a55a, 0xec7a30, 0xc9481a, 0x8c1d04},
    .shrunk = 0x1f66b0,
    .unchanged = 0xc4c9cf,
    .grown = 0xd8500f,
};

static const cg_palette gray = {
    .stops = {0xcccccc, 0xaaaaaa, 0x858585, 0x5c5c5c, 0x303030},
    .shrunk = 0x303030,
    .unchanged = 0xcccccc,
    .grown = 0x303030,
};

static const cg_palette dark = {
    .stops = {0x5c4632, 0x8a5526, 0xbd661f, 0xee8a38, 0xffd08a},
    .shrunk = 0x5aaaf0,
    .unchanged = 0x484f58,
    .grown = 0xee8a38,
};

cg_rgb cg_graphml_node_colour(const cg_graph *graph, cg_id node, const cg_style *style)
{
    const cg_palette *palette = style->gray ? &gray : &light;
    /* The dark theme's grays are light already. */
    if (style->theme == CG_THEME_DARK)
        palette = style->gray ? cg_palette_of(style) : &dark;
    return cg_palette_fill(palette, graph, node, style);
}

/* Edges need an explicit colour, or Gephi gives them that of their source node. */
cg_rgb cg_graphml_edge_colour(double percent, const cg_style *style)
{
    const cg_palette *palette = cg_palette_of(style);
    return cg_rgb_blend(palette->line, palette->page_text, 0.8 * sqrt(percent / 100));
}

double cg_graphml_edge_percent(const cg_graph *graph, const cg_edge *edge)
{
    cg_cost cost = graph->flows ? edge->strength : edge->weight.value;
    return fmin(cg_percent(cost, graph->total), 100);
}
