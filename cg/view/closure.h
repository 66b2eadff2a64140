/* cg/view/closure.h: which nodes of a small, growing graph lead to which. */
#ifndef CG_CLOSURE_H
#define CG_CLOSURE_H

#include "cg/base/memory.h"

typedef struct cg_closure cg_closure;

/* For nodes numbered below `count`, with no edges yet. Takes count * count bits. */
cg_closure *cg_closure_new(size_t count);
void cg_closure_free(cg_closure *closure);

/* O(count * count / 64) at worst; constant if a path was there already. */
void cg_closure_add(cg_closure *closure, cg_id from, cg_id to);

/* By one edge or more, so a node leads to itself only on a cycle. */
bool cg_closure_leads(const cg_closure *closure, cg_id from, cg_id to);

#endif
