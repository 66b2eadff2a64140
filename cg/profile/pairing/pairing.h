/* cg/profile/pairing/pairing.h: decides which functions of several runs are the same function.
 *
 * Lines, addresses and directories change between builds, so none of them has to agree. Functions
 * are paired by name, then by as much of their file and module as is unchanged, then by position
 * and order. Costs are not used, since a regression could then be paired away. The order of the
 * runs does not matter either. Functions whose name changed are paired afterwards, in renames.h. */
#ifndef CG_PAIRING_H
#define CG_PAIRING_H

#include "cg/profile/profile.h"

typedef struct {
    cg_profile *profile;
    cg_side side;
    cg_id *functions;     /* by its master: the master of the sum */
    int64_t *line_shifts; /* by its master: see cg/profile/line_shift.h. May be NULL */
} cg_run;

/* Gives `sum` a master for each function, described as the new side has it, and fills in each run's
 * `functions`, which the caller frees. Two masters of one run are never the same function. */
void cg_pair_functions(cg_run *runs, size_t count, cg_profile *sum);

#endif
