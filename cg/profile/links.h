/* cg/profile/links.h: a profile's edges as adjacency lists, and their cycles. */
#ifndef CG_LINKS_H
#define CG_LINKS_H

#include "cg/profile/profile.h"

/* The links from vertex v are numbered first[v] to first[v + 1] - 1. */
typedef struct {
    size_t count; /* of vertices */
    cg_id *first;
    cg_id *target;
    cg_id *arc; /* the arc behind each link; in a tree, the child copy */
} cg_links;

typedef enum { CG_TO_CALLEES, CG_TO_CALLERS } cg_direction;

/* The vertices are the copies. O(copies + arcs). */
cg_links cg_links_of_copies(const cg_profile *profile, cg_direction direction);

/* The vertices are `count` classes of copies. Edges of a copy whose class is CG_NONE are left
 * out. */
cg_links cg_links_of_classes(const cg_profile *profile, const cg_id *class_of, size_t count,
                             cg_direction direction);

/* There are `count` vertices, and a link for each cg_pair(from, to), whose place in the list is its
 * `arc`. */
cg_links cg_links_of_pairs(const uint64_t *pairs, size_t pair_count, size_t count);
void cg_links_free(cg_links *links);

/* Adds to `set` every vertex at most `steps` links from it. */
void cg_links_spread(const cg_links *links, bool *set, uint64_t steps);

/* Strongly connected components. A link between two of them leads to the smaller number. */
typedef struct {
    size_t count;
    cg_id *of;      /* by vertex */
    bool *is_cycle; /* by component: it has several vertices, or one that links to itself */
} cg_components;

cg_components cg_components_of(const cg_links *links);
void cg_components_free(cg_components *components);

#endif
