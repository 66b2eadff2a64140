/* cg/choose/offers.h: all the arrows that a diagram could draw, and the cost along each. */
#ifndef CG_OFFERS_H
#define CG_OFFERS_H

#include "cg/choose/arrows.h"

typedef struct {
    cg_arrow arrow;
    /* A path through functions that are not drawn exists, but no estimated stack takes it. It is a
     * recursive call, or was never taken. */
    bool is_doubtful;
    bool is_misleading;
    /* ranks the offers; doubtful and misleading ones still come last */
    double merit;
    bool is_drawn, is_in_forest; /* for cg/choose/arrows.c to set */
} cg_offer;
typedef CG_ARRAY(cg_offer) cg_offers;

/* Loops are included. Release the result with free(offers.items). */
cg_offers cg_offers_of(const cg_diagram *diagram, const cg_arrow_sources *sources, bool by_cost);

#endif
