/* cg/choose/candidates.h: the nodes of a selection that might get a box, and what each is like. */
#ifndef CG_CANDIDATES_H
#define CG_CANDIDATES_H

#include "cg/tree/stacks.h"
#include "cg/view/view.h"

/* Costs are in the units of the stacks. Callers are candidates too, or CG_NONE. */
typedef struct {
    cg_id node; /* of the graph */
    double stack;
    double self; /* with the garbage collection that it caused, and its callees without names */
    cg_id depth; /* the least at which it occurs */
    bool is_library;
    bool is_anonymous, has_common_name;
    bool is_unknown;  /* it stands for many functions, and is not in the stacks */
    bool is_in_chain; /* its one caller does little but call it */
    /* The cost that leaves the user's code for good, from this function or into it. */
    double across_border;
    /* For a library's function: the heaviest call from the user's code, and its caller. */
    double from_user;
    cg_id user_caller;
    double value; /* up to 1: how much its name and stack cost are likely to tell the reader */
} cg_candidate;

typedef struct {
    CG_ARRAY(cg_candidate) list;
    cg_id *of_node;   /* by node of the graph; or CG_NONE */
    cg_stacks stacks; /* in which candidates stand for the nodes */
    double percent;   /* a hundredth of the cost that the candidates cover */
} cg_candidates;

/* Those of the `eligible` nodes that are large enough to matter among about `room` boxes. The
 * stacks must have all the eligible nodes. */
cg_candidates cg_candidates_of(const cg_graph *graph, const cg_stacks *stacks, const bool *eligible,
                               size_t room);
void cg_candidates_free(cg_candidates *candidates);

#endif
