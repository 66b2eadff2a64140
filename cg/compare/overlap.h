/* cg/compare/overlap.h: how much of a node's change is also another's. Exact in a tree; elsewhere
 * a caller is taken to hold all the change of whatever it can reach. */
#ifndef CG_OVERLAP_H
#define CG_OVERLAP_H

#include <math.h>

#include "cg/compare/compare.h"
#include "cg/profile/links.h"

/* Stack cost in percent of the base total. `before` is scaled as most functions' costs were. */
typedef struct {
    double before, after;
} cg_part;

typedef struct {
    const cg_graph *graph;
    double before_unit, after_unit; /* the percent that one stored unit stands for */
    bool *is_outermost;             /* tree, by copy: no caller is of its node */
    cg_links links[2];              /* otherwise: between nodes, by cg_direction */
} cg_overlap;

/* The cost that is not yet explained. */
typedef struct {
    cg_part *parts; /* self cost by copy in a tree; otherwise stack cost by node */
    size_t count;
} cg_remainder;

/* Sums in another order differ in their last bits, which must not decide a tie. */
static inline double cg_overlap_round(double percent)
{
    return round(percent * 1e7) / 1e7;
}

cg_overlap cg_overlap_new(const cg_graph *graph, double speed);
void cg_overlap_free(cg_overlap *overlap);

cg_part cg_overlap_stack_of(const cg_overlap *overlap, cg_id node);
cg_part cg_overlap_self_of(const cg_overlap *overlap, cg_id node);

/* All the cost, and a copy of what is left of it. The caller frees `parts`. */
cg_remainder cg_remainder_new(const cg_overlap *overlap);
cg_remainder cg_remainder_copy(const cg_remainder *rest);

/* Each of these is O(copies + arcs). */
void cg_remainder_remove(const cg_overlap *overlap, cg_remainder *rest, cg_id node);
/* By node: what is left of its stack cost; with `outer`, only of that below it. CG_NONE stands for
 * the whole. The caller frees the array. */
cg_part *cg_remainder_by_node(const cg_overlap *overlap, const cg_remainder *rest, cg_id outer);

/* The callers along which the node changed most in the direction `sign`, outermost first. */
cg_id_list cg_overlap_path_to(const cg_overlap *overlap, cg_id node, double sign);

#endif
