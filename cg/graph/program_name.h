/* cg/graph/program_name.h: what to call the program that was profiled. */
#ifndef CG_PROGRAM_NAME_H
#define CG_PROGRAM_NAME_H

#include "cg/graph/graph.h"

/* The name that the profile gives. Without one, and if costs may decide, it is the source file,
 * module or class of the user's costliest function. Empty if nothing says. It never depends on what
 * the inputs were called, and lives as long as the graph. */
cg_span cg_graph_program_name(const cg_graph *graph, bool by_cost);

#endif
