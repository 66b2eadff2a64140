#include "render/colour.h"

#include <math.h>

static const cg_palette light = {
    {0xfffaf0, 0xfeecc8, 0xfdd49e, 0xfdb27a, 0xf58a58}, 0xffffff, 0x1f2328, 0x6e7781, 0x8c1d04};
static const cg_palette gray = {
    {0xffffff, 0xececec, 0xd6d6d6, 0xbcbcbc, 0xa0a0a0}, 0xffffff, 0x000000, 0x666666, 0x000000};
static const cg_palette dark = {
    {0x1c2128, 0x3a2c20, 0x5a381e, 0x7d431c, 0xa34a18}, 0x0d1117, 0xf0f3f6, 0x9198a1, 0xffd08a};

const cg_palette *cg_palette_of(const cg_style *style)
{
    return style->gray ? &gray : style->theme == CG_THEME_DARK ? &dark : &light;
}

static cg_rgb blend(cg_rgb from, cg_rgb to, double part)
{
    cg_rgb blended = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        double low = from >> shift & 0xff, high = to >> shift & 0xff;
        blended |= (cg_rgb)lround(low + (high - low) * part) << shift;
    }
    return blended;
}

/* The square root spreads out the small shares, where most functions are. */
cg_rgb cg_palette_shade(const cg_palette *palette, double percent)
{
    double place = sqrt(fmin(fmax(percent, 0), 100) / 100) * (CG_RAMP_STOPS - 1);
    size_t stop = CG_MIN((size_t)place, CG_RAMP_STOPS - 2);
    return blend(palette->stops[stop], palette->stops[stop + 1], place - (double)stop);
}

cg_rgb cg_node_fill(const cg_graph *graph, cg_id node, const cg_style *style)
{
    double heat = style->numbers ? cg_graph_heat(graph, &graph->nodes.items[node]) : 0;
    return cg_palette_shade(cg_palette_of(style), heat);
}
