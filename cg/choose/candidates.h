/* cg/choose/candidates.h: the nodes of a selection that might get a box, and what each is like. */
#ifndef CG_CANDIDATES_H
#define CG_CANDIDATES_H

#include "cg/tree/stacks.h"
#include "cg/view/view.h"

/* Costs are in the units of the stacks. Callers are candidates too, or CG_NONE. */
typedef struct {
    cg_id node; /* of the graph */
    double stack;
    double self; /* including the garbage collection that it caused, and its unnamed callees */
    cg_id depth; /* the smallest depth at which it occurs in a stack */
    bool is_library;
    bool is_anonymous, has_common_name;
    /* Like "[unknown]", it stands for many functions, so the stacks leave it out. */
    bool is_unknown;
    bool is_in_chain; /* it has one main caller, which does little but call it */
    /* The cost under calls from the user's code into a library that never call back into the user's
     * code. It counts for both the caller and the library function. */
    double library_call_cost;
    /* For a library's function: the heaviest call from the user's code, and its caller. */
    double from_user;
    cg_id user_caller;
    double value; /* from 0 to 1: how useful its name and stack cost are to the reader */
} cg_candidate;

typedef struct {
    CG_ARRAY(cg_candidate) list;
    cg_id *of_node;   /* by node of the graph; or CG_NONE */
    cg_stacks stacks; /* their frames hold candidates instead of nodes */
    double percent;   /* a hundredth of the cost that the candidates cover */
} cg_candidates;

/* Returns the `eligible` nodes that are large enough to matter in a picture of about `room` boxes.
 * The stacks must include every eligible node. */
cg_candidates cg_candidates_of(const cg_graph *graph, const cg_stacks *stacks, const bool *eligible,
                               size_t room);
void cg_candidates_free(cg_candidates *candidates);

#endif
