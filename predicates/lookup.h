/* predicates/lookup.h: which functions a name or a pattern means. */
#ifndef CG_LOOKUP_H
#define CG_LOOKUP_H

#include "cg/graph/graph.h"
#include "predicates/pattern.h"

typedef struct {
    const char *text;
    cg_pattern *pattern; /* NULL if the text is only a name */
    bool is_word; /* it had no quotes: a function of that very name comes before the pattern */
} cg_name_query;

typedef struct {
    bool *masters; /* the caller frees it */
    size_t count;
    bool is_as_shown; /* nothing matched but the names as pictures and tables show them */
} cg_name_matches;

/* The graph may be NULL; it lets a name with its file or number, as tables have it, be found. */
cg_name_matches cg_lookup_functions(cg_name_query query, const cg_profile *profile,
                                    const cg_graph *graph);

/* Appends "; did you mean ...?", with an expression that does select something, if there is a
 * likely one. With `as_pattern` it is a pattern alone, as -split takes. In predicates/suggest.c. */
void cg_lookup_add_hint(cg_buffer *out, const char *text, const cg_profile *profile,
                        bool as_pattern);

#endif
