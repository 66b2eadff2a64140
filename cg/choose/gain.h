/* cg/choose/gain.h: what each candidate would add to the boxes chosen so far.
 *
 * A box adds in three ways. It breaks up the cost that other boxes hide, where one large hidden
 * cost is worse than two of half its size. It names a part of the run that no box stands for yet,
 * such as a phase. And it shows self cost. */
#ifndef CG_GAIN_H
#define CG_GAIN_H

#include "cg/choose/candidates.h"

typedef struct cg_gains cg_gains;

/* With no boxes yet. The candidates are borrowed. */
cg_gains *cg_gains_new(const cg_candidates *candidates);
void cg_gains_free(cg_gains *gains);

/* Adding and removing take O(frames) at worst. */
void cg_gains_add_box(cg_gains *gains, cg_id candidate);
void cg_gains_remove_box(cg_gains *gains, cg_id candidate);
bool cg_gains_has_box(const cg_gains *gains, cg_id candidate);

/* By candidate; 0 for one with a box. A gain of 1 is about that of showing 1% of the cost. The
 * array lasts until the next call. O(candidates * boxes). */
const double *cg_gains_measure(cg_gains *gains);

/* The same for one candidate, which must have no box. */
double cg_gains_of(const cg_gains *gains, cg_id candidate);

#endif
