/* cg/profile/alignment.h: pairing the functions of one name and file, such as its lambdas, between
 * two runs.
 *
 * The k-th pairs with the k-th, unless that plainly pairs strangers: a sampled run sees only some
 * of them, and an edit can insert one. Their order is always kept. */
#ifndef CG_ALIGNMENT_H
#define CG_ALIGNMENT_H

#include "cg/profile/profile.h"

typedef struct {
    const cg_master *master;
    double heat; /* its percentage of its own run */
} cg_namesake;

typedef struct {
    const cg_namesake *items; /* in order of position */
    size_t count;
} cg_namesakes;

/* Profilers name a function that has no symbol by its address. */
bool cg_name_is_address(const char *name);

/* By old function: the index of the new one, or CG_NONE. The caller frees the array. */
cg_id *cg_align_namesakes(cg_namesakes old, cg_namesakes new);

#endif
