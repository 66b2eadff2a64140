/* cg/graph/fit_flows.h: the two ways in which cg/graph/flows.c estimates arcs without costs. */
#ifndef CG_FIT_FLOWS_H
#define CG_FIT_FLOWS_H

#include "cg/graph/flows.h"
#include "cg/profile/links.h"

typedef struct {
    const cg_profile *profile;
    const cg_metric *metric;
    const cg_id_list *arcs;  /* those that can carry cost */
    const cg_links *callees; /* of those arcs; a link's `arc` is a place in that list */
    const cg_id *order;      /* the copies, callers first */
} cg_flow_problem;

/* Both expect `flows` to have its `place` set and all its costs 0, and fill in the costs. */
void cg_flows_fit_to_stack_costs(cg_flows *flows, const cg_flow_problem *problem);
void cg_flows_guess_from_self_costs(cg_flows *flows, const cg_flow_problem *problem);

#endif
