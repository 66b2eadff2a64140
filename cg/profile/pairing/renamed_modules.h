/* cg/profile/pairing/renamed_modules.h: recognises an executable or a library that has another file
 * name on the new side, such as app-1.0 and app-1.1. */
#ifndef CG_RENAMED_MODULES_H
#define CG_RENAMED_MODULES_H

#include "cg/profile/pairing/pairing.h"

typedef struct {
    cg_pool names;     /* base names of modules */
    cg_id *successors; /* by name: the name that the new side has for it, or CG_NONE */
} cg_renamed_modules;

/* A module that only the base has became the one, among those that only the new side has, with
 * which it shares the most function names. Expected time O(masters). */
cg_renamed_modules cg_renamed_modules_find(const cg_run *runs, size_t count);
void cg_renamed_modules_free(cg_renamed_modules *modules);

/* The base name of the master's module, as the new side has it. */
cg_span cg_renamed_modules_name(cg_renamed_modules *modules, const cg_master *master);

#endif
