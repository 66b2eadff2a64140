/* render/picture/flame/looks.h: the label, tooltip and colours of a flame graph's bars. The texts
 * belong to the cg_words, of which only the graph, style and palette are needed. */
#ifndef CG_FLAME_LOOKS_H
#define CG_FLAME_LOOKS_H

#include "render/picture/flame/change.h"
#include "render/picture/words/words.h"

typedef struct {
    const char *label; /* may be empty */
    cg_font font;
    cg_tag tag;
    cg_rgb fill, ink;
    cg_stroke outline;
    bool is_hot;
} cg_flame_look;

cg_flame_look cg_flame_look_of(cg_words *words, const cg_flame_bar *bar, cg_flame_change change,
                               double label_width);

cg_stroke cg_flame_merged_outline(const cg_palette *palette);
cg_stroke cg_flame_hot_outline(const cg_palette *palette);
cg_stroke cg_flame_removed_outline(const cg_palette *palette);

#endif
