/* cg/compare/overlap.h: how much of one node's change is also part of another's.
 *
 * In a tree this is exact. With only caller and callee pairs, we assume that a caller contains the
 * whole change of everything that it can reach. */
#ifndef CG_OVERLAP_H
#define CG_OVERLAP_H

#include <math.h>

#include "cg/compare/compare.h"
#include "cg/profile/links.h"

/* A cost on both sides, in percent of the base total. `before` is multiplied by the factor by which
 * most functions changed. */
typedef struct {
    double before, after;
} cg_part;

typedef struct {
    const cg_graph *graph;
    double before_unit, after_unit; /* the percent that one stored unit stands for */
    bool *is_outermost;             /* in a tree, by copy: no ancestor belongs to the same node */
    cg_links links[2];              /* otherwise: between nodes, by cg_direction */
} cg_overlap;

/* The cost that the causes found so far do not explain. */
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

/* A remainder that still has all the cost, and a copy of a remainder. The caller frees `parts`. */
cg_remainder cg_remainder_new(const cg_overlap *overlap);
cg_remainder cg_remainder_copy(const cg_remainder *rest);

/* Removes the node's stack cost from the remainder. O(copies + arcs). */
void cg_remainder_remove(const cg_overlap *overlap, cg_remainder *rest, cg_id node);
/* Returns, for each node, the stack cost that remains; only the part below `outer`, unless that is
 * CG_NONE. O(copies + arcs). The caller frees the array. */
cg_part *cg_remainder_by_node(const cg_overlap *overlap, const cg_remainder *rest, cg_id outer);

/* The callers along which the node changed most in the direction `sign`, outermost first. */
cg_id_list cg_overlap_path_to(const cg_overlap *overlap, cg_id node, double sign);

#endif
