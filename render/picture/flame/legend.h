/* render/picture/flame/legend.h: what the band above a flame graph says. */
#ifndef CG_FLAME_LEGEND_H
#define CG_FLAME_LEGEND_H

#include "render/picture/words/words.h"

/* What the drawing holds that needs explaining. */
typedef struct {
    bool merged, hot, removed;
} cg_flame_inventory;

cg_legend cg_flame_legend(cg_words *words, const cg_view *view, cg_flame_inventory found);

#endif
