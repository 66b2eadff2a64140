/* cg/compare/evidence.h: the mean and the scatter of each node's costs over the runs.
 *
 * Runs are read one at a time, so that memory does not grow with their number. Costs are shares of
 * the base total. */
#ifndef CG_EVIDENCE_H
#define CG_EVIDENCE_H

#include "cg/compare/compare.h"

typedef struct {
    cg_observation *self, *stack; /* by node */
    cg_observation total;
    /* Costs that do not overlap, and so can change independently: subtrees if the profile is a
     * tree, and otherwise self costs. */
    CG_ARRAY(cg_observation) pieces;
} cg_evidence;

/* The graph's comparison must already have its scale and the base figures of each node. This also
 * fills in the comparison's sample counts, and the fields of `noise` that cg_speed_estimate does
 * not set. */
cg_evidence cg_evidence_gather(const cg_graph *graph, cg_runs *runs);
void cg_evidence_free(cg_evidence *evidence);

#endif
