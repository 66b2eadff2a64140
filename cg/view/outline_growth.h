/* cg/view/outline_growth.h: what the two ways of finding an outline's rows share. */
#ifndef CG_OUTLINE_GROWTH_H
#define CG_OUTLINE_GROWTH_H

#include "cg/view/outline.h"

typedef struct {
    const cg_view *view;
    bool inverted;
    size_t sides; /* 2 with a base */
    cg_outline rows;
    cg_outline offered; /* the children of the row in hand, before the cut */
} cg_outline_growth;

/* Makes the offered rows that matter the children of a row, and empties the list. */
void cg_outline_adopt(cg_outline_growth *growth, cg_id parent);

/* Each goes through the rows in order, and gives each its children. */
void cg_outline_grow_from_stacks(cg_outline_growth *growth);
void cg_outline_grow_from_arcs(cg_outline_growth *growth);

static inline void cg_figure_add(cg_figure *sum, cg_figure part)
{
    *sum = (cg_figure){cg_cost_saturating_add(sum->value, part.value), true,
                       (sum->exact || !sum->known) && part.exact};
}

#endif
