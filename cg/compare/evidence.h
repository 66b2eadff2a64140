/* cg/compare/evidence.h: what the runs say of each node, gathered one run at a time, so that memory
 * does not grow with their number. Costs are shares of the base total. */
#ifndef CG_EVIDENCE_H
#define CG_EVIDENCE_H

#include "cg/compare/compare.h"

typedef struct {
    cg_observation *self, *stack; /* by node */
    cg_observation total;
    /* Costs that do not overlap, and so change apart: subtrees if there is a tree. */
    CG_ARRAY(cg_observation) pieces;
} cg_evidence;

/* For a graph whose comparison has its scale and its changes' base figures. Also describes the runs
 * in the comparison: their samples, and all of `noise` that cg_speed_estimate does not set. */
cg_evidence cg_evidence_gather(const cg_graph *graph, cg_runs *runs);
void cg_evidence_free(cg_evidence *evidence);

#endif
