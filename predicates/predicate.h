/* predicates/predicate.h: expressions such as (from "main"), each a set of copies. */
#ifndef CG_PREDICATE_H
#define CG_PREDICATE_H

#include "cg/graph/graph.h"

typedef struct cg_predicate cg_predicate;

/* NULL on a syntax error: a usage error with a caret. */
cg_predicate *cg_predicate_parse(const char *text, cg_error *err);
void cg_predicate_free(cg_predicate *predicate);

typedef struct {
    const char *comparing_operator; /* the first that needs a base, or NULL */
    bool reads_attributes;
    bool reads_threads; /* the attribute `thread` or `process` */
    bool reads_files;   /* it goes by source file, as (library) may */
    bool is_negation;   /* its outermost operator is `not` */
} cg_predicate_traits;

/* Accepts NULL, which has none of them. */
cg_predicate_traits cg_predicate_traits_of(const cg_predicate *predicate);

/* By copy: whether it is selected. Each operator costs O(copies + arcs). The caller frees the
 * array. NULL on failure. If an `option` is named, a note says what each pattern selected. */
bool *cg_predicate_select_copies(cg_predicate *predicate, const cg_graph *graph, const char *option,
                                 cg_notes *notes, cg_error *err);

/* The same by node: whether any of its copies is selected. */
bool *cg_predicate_select_nodes(cg_predicate *predicate, const cg_graph *graph, cg_notes *notes,
                                cg_error *err);

/* Whether the expression is restricted to a function, file or module that the profile lacks, and so
 * can select nothing whatever the figures. If so, appends which, and what may have been meant. */
bool cg_predicate_absent_name(const cg_predicate *predicate, const cg_graph *graph, cg_buffer *why);

/* From now on, every threshold lies this many points above the one that was written. */
void cg_predicate_shift_thresholds(cg_predicate *predicate, double points);

/* Reads all of `text` as a number from 0 to 100, or with `unbounded` from 0 up. */
bool cg_predicate_parse_percent(cg_span text, bool unbounded, double *percent);

#endif
