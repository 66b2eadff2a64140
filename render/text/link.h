/* render/text/link.h: the address that -link gives a node. */
#ifndef CG_LINK_H
#define CG_LINK_H

#include "cg/graph/graph.h"

/* Fills an empty buffer with the template, its {file}, {line} and {name} percent-encoded. False if
 * the template needs a file and the node has none. */
bool cg_link_expand(cg_buffer *out, const char *template, const cg_node *node);

#endif
