/* cg/graph/program_name.h: what to call the program that was profiled. */
#ifndef CG_PROGRAM_NAME_H
#define CG_PROGRAM_NAME_H

#include "cg/graph/graph.h"

/* Returns the profile's own title. If it has none and `by_cost` is set, returns the source file,
 * module or class of the user's costliest function; otherwise an empty span. The result never
 * depends on the inputs' file names, and lives as long as the graph. */
cg_span cg_graph_program_name(const cg_graph *graph, bool by_cost);

#endif
