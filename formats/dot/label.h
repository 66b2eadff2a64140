/* formats/dot/label.h: the text that Graphviz would draw for a label. */
#ifndef CG_DOT_LABEL_H
#define CG_DOT_LABEL_H

#include "formats/dot/parse.h"

/* Replaces the contents of `out` with a node's lines, each ending in LF. Of a record, that is its
 * first field. Without a label it is the id. */
void cg_dot_node_text(const cg_dot_node *node, cg_buffer *out);

/* The same for any plain label or tooltip. */
void cg_dot_plain_text(cg_span label, cg_buffer *out);

#endif
