/* render/picture/culprit.h: the one node that a comparison's picture points at. */
#ifndef CG_PICTURE_CULPRIT_H
#define CG_PICTURE_CULPRIT_H

#include "cg/view/view.h"

typedef struct {
    cg_id position; /* in the view; CG_NONE if nothing changed significantly */
    double percent; /* of the base total */
    bool is_stack;  /* the change is spread over its callees, so it is one of stack cost */
} cg_culprit;

/* The largest significant change of self cost; or, if that is less than half of what happened, the
 * node that -fail-if would blame, unless that holds the whole run. */
cg_culprit cg_culprit_of(const cg_view *view);

#endif
