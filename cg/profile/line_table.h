/* cg/profile/line_table.h: the source lines of each class of copies (cg/profile/figures.h), with
 * their costs and the calls that they make. A tree keeps its lines in contexts, and a profile of
 * arcs keeps them in sites. */
#ifndef CG_LINE_TABLE_H
#define CG_LINE_TABLE_H

#include "cg/profile/figures.h"

/* Whether any cost is tied to the line that was running. Otherwise the most that is known is each
 * function's first line. O(contexts + sites). */
bool cg_profile_has_lines(const cg_profile *profile);

/* The line that a copy was running. In a containment tree, such as one of expressions, it is the
 * line of the master. */
cg_position cg_copy_position(const cg_profile *profile, cg_id copy);

typedef struct {
    cg_id owner; /* a class */
    cg_position position;
} cg_owned_line;

typedef struct {
    cg_classes classes;
    /* Cost without a line is on line 0 of its function's file, which may be unknown too. */
    CG_ARRAY(cg_owned_line) lines;
    cg_numbering calls; /* pairs of a line and the class that it calls */
    cg_id *line_of_copy, *line_of_site;
    cg_id *call_of_edge; /* by arc; in a tree by the child copy */
    cg_id *call_of_site; /* CG_NONE for a site of own work */
    cg_index index;
} cg_line_table;

/* Expected time O(copies + arcs + sites). What the classes point to must outlive the table. */
cg_line_table cg_line_table_new(const cg_classes *classes);
void cg_line_table_free(cg_line_table *table);

static inline cg_id cg_line_table_caller(const cg_line_table *table, cg_id call)
{
    return (cg_id)(table->calls.keys.items[call] >> 32);
}

static inline cg_id cg_line_table_callee(const cg_line_table *table, cg_id call)
{
    return (cg_id)table->calls.keys.items[call];
}

/* In a tree a sample counts once for a line or a call, however often that is on its stack. With
 * arcs, a call that can lead back to its caller is an estimate, and so is its line's stack cost. */
typedef struct {
    cg_column self, stack; /* by line */
    cg_column call;        /* by call: its inclusive cost */
} cg_line_costs;

/* The metric's columns are by the profile's copies, arcs and sites. */
cg_line_costs cg_line_table_measure(const cg_line_table *table, const cg_metric *metric);
void cg_line_costs_free(cg_line_costs *costs);

#endif
