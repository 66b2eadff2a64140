/* predicates/lookup.h: which functions a name or a pattern means. */
#ifndef CG_LOOKUP_H
#define CG_LOOKUP_H

#include "cg/graph/graph.h"
#include "predicates/pattern.h"

typedef struct {
    const char *text;
    cg_pattern *pattern; /* NULL if the text is only a name */
    bool is_word;        /* the text had no quotes, so an exact name is tried before the pattern */
} cg_name_query;

typedef struct {
    bool *masters; /* by master: whether it matched. The caller frees the array */
    size_t count;
    bool is_as_shown;     /* only the shortened names that pictures and tables show matched */
    const cg_node *split; /* if the text is the id of a split node, that node; else NULL */
} cg_name_matches;

/* Finds the functions that match the query. If a graph is given, a name may also carry the file or
 * number that tables add to it. The graph may be NULL. */
cg_name_matches cg_lookup_functions(cg_name_query query, const cg_profile *profile,
                                    const cg_graph *graph);

/* Appends "; did you mean ...?", with an expression that does select something, if there is a
 * likely one. With `as_pattern` it is a pattern alone, as -split takes. In predicates/suggest.c. */
void cg_lookup_add_hint(cg_buffer *out, const char *text, const cg_profile *profile,
                        bool as_pattern);

#endif
