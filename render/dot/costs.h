/* render/dot/costs.h: the attributes that -absolute adds to our DOT.
 *
 * Labels have rounded costs, for people. The attributes have every digit, so that -margin and -base
 * can work from the file: `stack`, `self` and `gc` on a node, and `cost` on an edge. One line has
 * the total, and says what the costs are:
 *
 *     graph [total=167, samples=167, comment="1.67 s of CPU time", metric="time", unit="ticks", ...
 */
#ifndef CG_DOT_COSTS_H
#define CG_DOT_COSTS_H

#include "render/writer.h"

#define CG_DOT_TOTAL_START "  graph [total="

/* Whether the file has these attributes. A comparison's labels have both sides' costs instead. */
bool cg_dot_has_costs(const cg_writing *writing);

/* Appends ", name=cost", unless the cost is unknown. An estimate is quoted, and starts with "~". */
void cg_dot_add_cost(cg_buffer *line, const cg_graph *graph, const char *name, cg_figure cost);

/* Appends the line of the total, if the file has costs. */
void cg_dot_add_total(cg_buffer *line, const cg_writing *writing);

/* The value of the attribute that starts with `lead`, such as ", self="; 0 if there is none. */
double cg_dot_cost_in(cg_span attributes, const char *lead);

/* The end of the line of the total, which is the same for costs of the same metric and unit. */
cg_span cg_dot_kind_of_total(cg_span line);

#endif
