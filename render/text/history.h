/* render/text/history.h: the words for a function that was added, removed or renamed. */
#ifndef CG_HISTORY_H
#define CG_HISTORY_H

#include "render/writer.h"

/* "added", "removed" or "renamed from", which the former name must follow. NULL for any other node,
 * and without a comparison. */
const char *cg_history_words(const cg_graph *graph, cg_id node);

/* Appends the name that a renamed node had, cut short if it is long. For other nodes it appends
 * nothing. The graph must have a comparison. */
void cg_history_add_former_name(cg_buffer *out, const cg_graph *graph, cg_id node);

/* Appends the words, and the former name if there is one. */
void cg_history_add(cg_buffer *out, const cg_graph *graph, cg_id node);

/* Whether the graph is a comparison in which some node was renamed. O(nodes). */
bool cg_history_has_renames(const cg_graph *graph);

#endif
