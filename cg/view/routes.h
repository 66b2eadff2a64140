/* cg/view/routes.h: routes that a drawing suggests, but that the run did not take.
 *
 * A dispatcher such as forEach joins each of its callers to each of its callees. With the arrows
 * A -> H and H -> B drawn, B seems to run under A, even if it never does. */
#ifndef CG_ROUTES_H
#define CG_ROUTES_H

#include "cg/view/stacks.h"

typedef struct {
    /* Links that bring their head little beside others. Without them, the routes that they are
     * part of are gone. One may be listed twice. */
    cg_stack_links minor;
    double *misled; /* by node: the cost of the other false routes through it */
} cg_false_routes;

/* Those that would be seen if all the nodes of these stacks, which are below `node_count`, were
 * drawn. Links of under `least` do not count. The caller frees both arrays. */
cg_false_routes cg_false_routes_of(const cg_stacks *stacks, size_t node_count, double least);

#endif
