/* formats/dot/cflow.h: repairs the output of `cflow --format=dot` before Graphviz parses it.
 *
 * cflow uses a function's bare name as its id. A function called `node` or `graph` would be taken
 * for a keyword, and static functions of one name would become one node. */
#ifndef CG_DOT_CFLOW_H
#define CG_DOT_CFLOW_H

#include "formats/reader.h"

/* If the source is cflow's, rewrites its ids, and turns around the edges of `cflow -r`. Every line
 * keeps its number. */
void cg_cflow_repair(cg_reading *reading, cg_buffer *source);

#endif
