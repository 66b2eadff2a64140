/* predicates/gate.h: what -fail-if must know of an expression, beyond the nodes that it selects. */
#ifndef CG_PREDICATE_GATE_H
#define CG_PREDICATE_GATE_H

#include "predicates/predicate.h"

typedef struct {
    bool tests_figure;   /* a cost, a count or a change of one */
    bool tests_change;   /* grew or shrank */
    double least_growth; /* the smallest X of any (grew X); 0 without one */
} cg_gate_traits;

cg_gate_traits cg_gate_traits_of(const cg_predicate *predicate);

/* A usage error if the expression tests a figure that the graph lacks. */
bool cg_gate_check_figures(const cg_predicate *predicate, const cg_graph *graph, cg_error *err);

/* Whether it would select a nameless caller of all the roots, for a change of nearly every node. */
bool cg_gate_selects_whole(const cg_predicate *predicate, const cg_graph *graph);

#endif
