/* render/text/colour.h: the ramps that shade a node by its cost, or by its change. */
#ifndef CG_COLOUR_H
#define CG_COLOUR_H

#include "render/writer.h"

typedef uint32_t cg_rgb; /* 0xrrggbb */

/* Mixes two colours. A `part` of 0 gives `from`, and 1 gives `to`. */
cg_rgb cg_rgb_blend(cg_rgb from, cg_rgb to, double part);

enum { CG_RAMP_STOPS = 5 };

typedef struct {
    cg_rgb stops[CG_RAMP_STOPS];       /* evenly spaced, from no cost to all of it */
    cg_rgb page, text, line, hot_line; /* `text` is legible on every fill */
    cg_rgb page_text;
    cg_rgb self_bar, hidden_bar, gc_bar; /* visible on every fill */
    /* A comparison's ramp runs from `shrunk` through `unchanged` to `grown`. Its two ends are blue
     * and orange, which every common form of colour blindness tells apart. */
    cg_rgb shrunk, unchanged, grown, shrunk_line;
} cg_palette;

const cg_palette *cg_palette_of(const cg_style *style);

/* The fill for a percentage of the total. */
cg_rgb cg_palette_shade(const cg_palette *palette, double percent);

/* The fill for significant changes, in percent of the base total. A change of self cost gives a
 * much stronger colour than a change among callees, so that the function that changed stands out
 * from its callers. */
cg_rgb cg_palette_shade_change(const cg_palette *palette, double self_percent,
                               double stack_percent);

/* The fill of a node in every output: by its cost, by its change in a comparison, and plain under
 * -numbers false. */
cg_rgb cg_node_fill(const cg_graph *graph, cg_id node, const cg_style *style);
/* Like cg_node_fill, but with the given palette. */
cg_rgb cg_palette_fill(const cg_palette *palette, const cg_graph *graph, cg_id node,
                       const cg_style *style);

#endif
