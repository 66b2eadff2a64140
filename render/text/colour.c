#include "render/text/colour.h"

#include <math.h>

static const cg_palette light = {
    .stops = {0xfffaf0, 0xfeecc8, 0xfdd49e, 0xfdb27a, 0xf58a58},
    .page = 0xffffff,
    .text = 0x1f2328,
    .line = 0x6e7781,
    .hot_line = 0x8c1d04,
    .page_text = 0x1f2328,
    .self_bar = 0x8c1d04,
    .hidden_bar = 0xf3cfb3,
    .gc_bar = 0x2f6fb3,
    .shrunk = 0x67a9dc,
    .unchanged = 0xf6f8fa,
    .grown = 0xf58a58,
    .shrunk_line = 0x0b4a8b,
};

static const cg_palette gray = {
    .stops = {0xffffff, 0xececec, 0xd6d6d6, 0xbcbcbc, 0xa0a0a0},
    .page = 0xffffff,
    .text = 0x000000,
    .line = 0x666666,
    .hot_line = 0x000000,
    .page_text = 0x000000,
    .self_bar = 0x000000,
    .hidden_bar = 0xffffff,
    .gc_bar = 0x7a7a7a,
    .shrunk = 0xa0a0a0,
    .unchanged = 0xffffff,
    .grown = 0xa0a0a0,
    .shrunk_line = 0x000000,
};

static const cg_palette dark = {
    .stops = {0x1c2128, 0x3a2c20, 0x5a381e, 0x7d431c, 0xa34a18},
    .page = 0x0d1117,
    .text = 0xf0f3f6,
    .line = 0x9198a1,
    .hot_line = 0xffd08a,
    .page_text = 0xf0f3f6,
    .self_bar = 0xffd08a,
    .hidden_bar = 0x6b4a2c,
    .gc_bar = 0x79b8ff,
    .shrunk = 0x1f5fa8,
    .unchanged = 0x1c2128,
    .grown = 0xa34a18,
    .shrunk_line = 0xa5d6ff,
};

/* A darker gray means more cost in the dark theme too, so the boxes stay light and only the page
 * turns dark. */
static const cg_palette dark_gray = {
    .stops = {0xd8d8d8, 0xc4c4c4, 0xb0b0b0, 0x9a9a9a, 0x848484},
    .page = 0x111111,
    .text = 0x000000,
    .line = 0x999999,
    .hot_line = 0xffffff,
    .page_text = 0xf2f2f2,
    .self_bar = 0x000000,
    .hidden_bar = 0xffffff,
    .gc_bar = 0x6a6a6a,
    .shrunk = 0x848484,
    .unchanged = 0xd8d8d8,
    .grown = 0x848484,
    .shrunk_line = 0xffffff,
};

static const double FULL_CHANGE_PERCENT = 25;
static const double CALLEE_CHANGE_STRENGTH = 0.3;

const cg_palette *cg_palette_of(const cg_style *style)
{
    if (style->theme == CG_THEME_DARK)
        return style->gray ? &dark_gray : &dark;
    return style->gray ? &gray : &light;
}

cg_rgb cg_rgb_blend(cg_rgb from, cg_rgb to, double part)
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
    return cg_rgb_blend(palette->stops[stop], palette->stops[stop + 1], place - (double)stop);
}

static double strength_of_change(double percent)
{
    return sqrt(fmin(fabs(percent) / FULL_CHANGE_PERCENT, 1));
}

cg_rgb cg_palette_shade_change(const cg_palette *palette, double self_percent, double stack_percent)
{
    double own = strength_of_change(self_percent);
    double below = CALLEE_CHANGE_STRENGTH * strength_of_change(stack_percent);
    bool grew = (own >= below ? self_percent : stack_percent) > 0;
    return cg_rgb_blend(palette->unchanged, grew ? palette->grown : palette->shrunk,
                        fmax(own, below));
}

cg_rgb cg_palette_fill(const cg_palette *palette, const cg_graph *graph, cg_id node,
                       const cg_style *style)
{
    if (!style->numbers)
        return palette->stops[0];
    if (!graph->comparison)
        return cg_palette_shade(palette, cg_graph_heat(graph, &graph->nodes.items[node]));
    const cg_change *change = &graph->comparison->changes[node];
    return cg_palette_shade_change(palette, change->significant_self ? change->self_percent : 0,
                                   change->significant_stack ? change->stack_percent : 0);
}

cg_rgb cg_node_fill(const cg_graph *graph, cg_id node, const cg_style *style)
{
    return cg_palette_fill(cg_palette_of(style), graph, node, style);
}
