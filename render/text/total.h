/* render/text/total.h: a profile's total in words, for the heading of every output. */
#ifndef CG_TOTAL_H
#define CG_TOTAL_H

#include "cg/graph/graph.h"

/* Appends an amount of the graph's metric as a person would say it: "136 ms of CPU time", "245 MB
 * allocated", "312 samples". An `exact` amount keeps every digit: "136,409,224 ns of CPU time". The
 * text is clean, but not escaped. */
void cg_total_add(cg_buffer *out, const cg_graph *graph, cg_cost cost, cg_scale scale, bool exact);

/* Appends both totals of a comparison: "136 ms of CPU time before, 150 ms after". */
void cg_total_add_both_sides(cg_buffer *out, const cg_graph *graph);

#endif
