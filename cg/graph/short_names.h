/* cg/graph/short_names.h: the nodes' names for a line of text: short, and still distinct.
 *
 * A name that is too long is abridged as in pictures (cg/names/abridge.h). Names that then look
 * alike get the first words in which they differ, as in "push_back (…Token…)", and as a last resort
 * a number. They do not depend on what is selected. */
#ifndef CG_SHORT_NAMES_H
#define CG_SHORT_NAMES_H

#include "cg/graph/graph.h"

/* The name, with as much of the id as tells it from others of that name. */
cg_span cg_node_full_name(const cg_graph *graph, const cg_node *node);

/* A short name in pieces, for an output that shortens it further. In "visit (ast.py)#2" they are
 * "visit", " (ast.py)" and "#2". The last two tell it from its namesakes, and are mostly empty. */
typedef struct {
    cg_span name, qualifier, number;
} cg_short_name_parts;

typedef struct {
    const char **of; /* by node; clean. The nodes of one split function share a name */
    const char *
        *context_of;    /* by node: its context, in which a caller has its short name; or NULL */
    size_t *name_bytes; /* by node, for cg_short_names_parts; NULL if the names were cut */
    cg_pool texts;
} cg_short_names;

/* The width of names where no terminal sets one. */
enum { CG_NAME_WIDTH = 72 };

/* Names of at most `width` characters stay whole, and so do all if it is 0. Others are abridged,
 * and cut to that width wherever they stay distinct. A path loses its start. */
cg_short_names cg_short_names_new(const cg_graph *graph, size_t width);

/* The abridged names before they are cut to a width, for finding a name that a user has copied. */
cg_short_names cg_short_names_uncut(const cg_graph *graph);

/* The names must come from cg_short_names_uncut, and the parts last as long as they do. */
cg_short_name_parts cg_short_names_parts(const cg_short_names *names, cg_id node);

void cg_short_names_free(cg_short_names *names);

#endif
