/* cg/choose/routes.h: routes that a drawing suggests, but that the run did not take.
 *
 * A dispatcher such as forEach joins each of its callers to each of its callees. With the arrows
 * A -> H and H -> B drawn, B seems to run under A, even if it never does. */
#ifndef CG_ROUTES_H
#define CG_ROUTES_H

#include "cg/tree/stacks.h"

typedef struct {
    cg_id first, middle, last;
} cg_route;

typedef struct {
    /* Links that carry little, into a node that has a heavier one. Drawing no arrow for them
     * removes the false routes that they are part of. One may be listed twice. */
    cg_stack_links light_links;
    cg_route worst; /* the heaviest of the other false routes; its nodes are CG_NONE if none is */
} cg_false_routes;

/* Finds the false routes that a picture of the `drawn` nodes would suggest; `drawn` has
 * `node_count` elements. `percent` is a hundredth of the cost that the picture covers. The caller
 * frees the links. */
cg_false_routes cg_false_routes_of(const cg_stacks *stacks, const bool *drawn, size_t node_count,
                                   double percent);

#endif
