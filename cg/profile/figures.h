/* cg/profile/figures.h: self, stack and GC costs, added up by class.
 *
 * A class is any set of copies that the caller wants one figure for, such as a function or a file.
 */
#ifndef CG_PROFILE_FIGURES_H
#define CG_PROFILE_FIGURES_H

#include "cg/profile/tree.h"

typedef struct {
    cg_figure self, stack, gc;
    bool repeats; /* in a tree: one of its copies lies below another */
} cg_costs;

typedef struct cg_classes cg_classes;

struct cg_classes {
    const cg_profile *profile;
    cg_tree *tree;   /* of the profile, in the tree families; else NULL */
    const cg_id *of; /* by copy: its class, below `count` */
    size_t count;
    const bool *is_master;  /* by class: it is one whole master, whose figures the file may state */
    bool has_stack, has_gc; /* otherwise those figures are left unknown */
    /* Sets the stack and GC costs where they cannot be added up from the copies; or NULL. */
    void (*estimate_stacks)(const cg_classes *classes, const cg_metric *metric, cg_costs *costs);
};

/* By class. The metric's columns are by the profile's copies, arcs and masters. O(copies + arcs +
 * classes). The caller frees the array. */
cg_costs *cg_figures_of_classes(const cg_classes *classes, const cg_metric *metric);

/* By class. The caller frees the column. */
cg_column cg_calls_of_classes(const cg_classes *classes);

#endif
