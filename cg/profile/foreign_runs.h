/* cg/profile/foreign_runs.h: finds inputs that are no runs of the program at all.
 *
 * Any text whose lines end in numbers reads as folded stacks, so a note that lies in a folder of
 * runs would count as a very cheap run. */
#ifndef CG_FOREIGN_RUNS_H
#define CG_FOREIGN_RUNS_H

#include "cg/profile/runs.h"

/* The index of the run of this side that has most functions. The side must have a run. */
size_t cg_runs_fullest(const cg_runs *runs, cg_side side);

/* By run: it is on the side of the run `model`, and has functions, but none with a name that the
 * model has. O(functions of all runs). The caller frees the array. */
bool *cg_runs_foreign_to(const cg_runs *runs, size_t model);

#endif
