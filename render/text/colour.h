/* render/text/colour.h: the ramps that shade a node by its cost, or by its change. */
#ifndef CG_COLOUR_H
#define CG_COLOUR_H

#include "render/writer.h"

typedef uint32_t cg_rgb; /* 0xrrggbb */

/* `part` is 0 for `from`, and 1 for `to`. */
cg_rgb cg_rgb_blend(cg_rgb from, cg_rgb to, double part);

enum { CG_RAMP_STOPS = 5 };

typedef struct {
    cg_rgb stops[CG_RAMP_STOPS];       /* evenly spaced, from no cost to all of it */
    cg_rgb page, text, line, hot_line; /* `text` is for any fill */
    cg_rgb page_text;
    cg_rgb self_bar, hidden_bar, gc_bar; /* these too are for any fill */
    /* A comparison's ramp runs from `shrunk` through `unchanged` to `grown`. Its two ends are blue
     * and orange, which every common form of colour blindness tells apart. */
    cg_rgb shrunk, unchanged, grown, shrunk_line;
} cg_palette;

const cg_palette *cg_palette_of(const cg_style *style);

/* The fill for a percentage of the total. */
cg_rgb cg_palette_shade(const cg_palette *palette, double percent);

/* The fill for significant changes, in percent of the base total. A change of self cost gives a
 * much stronger colour than one among callees, so that the culprit outshines its callers. */
cg_rgb cg_palette_shade_change(const cg_palette *palette, double self_percent,
                               double stack_percent);

/* The fill of a node in every output: by its cost, by its change in a comparison, and plain under
 * -numbers false. */
cg_rgb cg_node_fill(const cg_graph *graph, cg_id node, const cg_style *style);
/* The same from other ramps. */
cg_rgb cg_palette_fill(const cg_palette *palette, const cg_graph *graph, cg_id node,
                       const cg_style *style);

#endif
