/* cg/profile/fold_arcs.h: -fold where only caller and callee pairs are known. */
#ifndef CG_FOLD_ARCS_H
#define CG_FOLD_ARCS_H

#include "cg/profile/profile.h"

/* Removes the selected copies, and shares their cost among their callers in proportion, as an
 * estimate. The stack costs of the rest do not change. If none can go, nothing changes. */
void cg_fold_arcs(cg_profile *profile, const bool *fold);

/* Computes the stack costs from the arcs and stores them, so that they stay right when arcs are
 * removed. */
void cg_record_stack_costs(cg_profile *profile);

#endif
