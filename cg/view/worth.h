/* cg/view/worth.h: which candidate most deserves the next box. */
#ifndef CG_WORTH_H
#define CG_WORTH_H

#include "cg/view/division.h"

/* `is_barred` is by candidate. CG_NONE if none would add enough. */
cg_id cg_worth_find_best(const cg_candidates *candidates, cg_division *division,
                         const bool *is_barred);

#endif
