/* predicates/predicate.h: expressions such as (from "main"), which select a set of copies. */
#ifndef CG_PREDICATE_H
#define CG_PREDICATE_H

#include "cg/graph/graph.h"

typedef struct cg_predicate cg_predicate;

/* On a syntax error, returns NULL and sets a usage error that points at the place. */
cg_predicate *cg_predicate_parse(const char *text, cg_error *err);
void cg_predicate_free(cg_predicate *predicate);

typedef struct {
    const char *comparing_operator; /* the first operator that needs -base, or NULL */
    bool reads_attributes;
    bool reads_threads; /* it tests the attribute `thread` or `process` */
    bool reads_files;   /* it may test source files, as (library) does */
    bool reads_costs;   /* what it selects may depend on the metric */
    bool is_negation;   /* its outermost operator is `not` */
} cg_predicate_traits;

/* Tells what the expression needs. For NULL, every member of the result is false or NULL. */
cg_predicate_traits cg_predicate_traits_of(const cg_predicate *predicate);

/* Returns an array that says for each copy whether it is selected, or NULL on failure. The caller
 * frees it. If `option` is not NULL, a note under that name says what each pattern selected. Each
 * operator costs O(copies + arcs). */
bool *cg_predicate_select_copies(cg_predicate *predicate, const cg_graph *graph, const char *option,
                                 cg_notes *notes, cg_error *err);

/* Like cg_predicate_select_copies, but for each node. A node is selected if any of its copies
 * is. */
bool *cg_predicate_select_nodes(cg_predicate *predicate, const cg_graph *graph, cg_notes *notes,
                                cg_error *err);

/* Whether the expression is restricted to a function, file or module that the profile lacks, and so
 * can select nothing whatever the figures. If so, appends which, and what may have been meant. */
bool cg_predicate_absent_name(const cg_predicate *predicate, const cg_graph *graph, cg_buffer *why);

/* Makes later evaluations add this many percentage points to every threshold as it was written. */
void cg_predicate_shift_thresholds(cg_predicate *predicate, double points);

/* Parses the whole text as a number from 0 to 100. With `unbounded` there is no upper limit. */
bool cg_predicate_parse_percent(cg_span text, bool unbounded, double *percent);

#endif
