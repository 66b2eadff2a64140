/* formats/completeness.h: judges whether stacks reach the start of their thread. Few profilers mark
 * the stacks that they cut or failed to unwind, so this is inferred from the tree. */
#ifndef CG_COMPLETENESS_H
#define CG_COMPLETENESS_H

#include "cg/profile/profile.h"

/* How a stack looks from its root down to some frame. */
typedef enum {
    CG_STACK_ONLY_ROOT, /* so far only a root that could be the start of a thread */
    CG_STACK_PLAUSIBLE, /* such a root, and functions that it called */
    CG_STACK_SUSPECT,   /* the root is garbage or JIT code, or has a caller in other stacks */
    CG_STACK_WHOLE      /* an entry point such as main is near the root */
} cg_completeness;

/* Returns a cg_completeness for each copy of a profile of native code. The caller frees it. */
uint8_t *cg_completeness_by_copy(const cg_profile *profile);

/* Whether perf found the function in a map that a JIT compiler wrote. */
bool cg_master_is_jit_code(const cg_master *master);

/* Counts, in the profile's health, the stacks that were cut at a limit on depth whose value is not
 * known. It does nothing if the profile has no stacks, or if its reader has checked them. */
void cg_completeness_find_cut_stacks(cg_profile *profile);

/* Counts, in the profile's health, how much of the chosen metric ran in code without a symbol. It
 * does nothing unless the reader has given a remedy for that. */
void cg_completeness_find_nameless_cost(cg_profile *profile);

#endif
