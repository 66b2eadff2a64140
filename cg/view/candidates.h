/* cg/view/candidates.h: the nodes of a selection that might get a box, and what each is like. */
#ifndef CG_CANDIDATES_H
#define CG_CANDIDATES_H

#include "cg/view/stacks.h"
#include "cg/view/view.h"

/* Costs are in the units of the stacks, and callers are candidates too, or CG_NONE. */
typedef struct {
    cg_id node; /* of the graph */
    double self, stack;
    cg_id caller;      /* the heaviest */
    cg_id user_caller; /* of a library's function: the heaviest in the user's code */
    double from_caller, from_user;
    cg_id depth; /* the least at which it occurs */
    bool is_library, is_recursive;
    double appeal; /* up to 1: how much its name is likely to tell the reader */
} cg_candidate;

typedef struct {
    CG_ARRAY(cg_candidate) list; /* the most self cost first */
    cg_id *of_node;              /* by node of the graph; or CG_NONE */
    cg_stacks stacks;            /* of the candidates alone, which stand in for the nodes */
    double percent;              /* a hundredth of what the selection covers; of a change, more */
    /* A box cannot say what it holds, for want of stack costs; or that says little, as classes only
     * sort methods. */
    bool only_self_counts;
    double floor; /* the least cost that is worth a box by itself */
} cg_candidates;

/* Those large enough to matter in about `room` boxes, and any causes of a change. */
cg_candidates cg_candidates_of(const cg_view *selection, cg_weighing weighing, size_t room);
void cg_candidates_free(cg_candidates *candidates);

#endif
