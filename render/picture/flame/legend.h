/* render/picture/flame/legend.h: what the band above a flame graph says. */
#ifndef CG_FLAME_LEGEND_H
#define CG_FLAME_LEGEND_H

#include "render/picture/words/words.h"

/* The kinds of bar that were drawn, so that the key explains only those. */
typedef struct {
    bool merged, hot, removed;
} cg_flame_features;

cg_legend cg_flame_legend(cg_words *words, const cg_view *view, cg_flame_features found);

#endif
