/* predicates/gate.h: what -fail-if must know of an expression, beyond the nodes that it selects. */
#ifndef CG_PREDICATE_GATE_H
#define CG_PREDICATE_GATE_H

#include "predicates/predicate.h"

typedef struct {
    bool tests_figure;   /* it tests a cost, a count or a change in either */
    bool tests_change;   /* it uses (grew) or (shrank) */
    double least_growth; /* the smallest X of any (grew X); 0 without one */
} cg_gate_traits;

cg_gate_traits cg_gate_traits_of(const cg_predicate *predicate);

/* Fails with a usage error if the expression tests a figure that the graph lacks. */
bool cg_gate_check_figures(const cg_predicate *predicate, const cg_graph *graph, cg_error *err);

/* When nearly every function changed alike, no single one is selected. This tells whether the
 * expression would select the program as a whole, taken as an unnamed caller of all the roots. */
bool cg_gate_selects_whole(const cg_predicate *predicate, const cg_graph *graph);

#endif
