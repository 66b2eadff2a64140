/* formats/dot/label.h: the text that Graphviz would draw for a label, and its common parts. */
#ifndef CG_DOT_LABEL_H
#define CG_DOT_LABEL_H

#include "formats/dot/dialect.h"

/* Replaces the contents of `out` with a node's lines, each ending in LF. Of a record, that is its
 * first field. Without a label it is the id. */
void cg_dot_node_text(const cg_dot_node *node, cg_buffer *out);

/* The same for any plain label or tooltip. */
void cg_dot_plain_text(cg_span label, cg_buffer *out);

/* Parses "43.8%", "~43.8%" or "(43.8%)". Anything else is unknown. */
cg_dot_figure cg_dot_share_of(cg_span text);

/* Whether an id is the prefix followed by a number. */
bool cg_dot_is_numbered(cg_span id, const char *prefix);

/* If the line is a file, the separator and a number, gives the function that position. */
bool cg_dot_take_position(cg_span line, const char *separator, cg_function *function);

#endif
