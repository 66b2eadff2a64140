/* cg/profile/pairing/namesake_sets.h: gathers the functions of all runs into sets that share a name
 * and a file, even if the file moved between runs. Most sets have one function from each run, but
 * all the lambdas of a file are in one set. */
#ifndef CG_NAMESAKE_SETS_H
#define CG_NAMESAKE_SETS_H

#include "cg/profile/pairing/pairing.h"

typedef struct {
    cg_id run, master;
    cg_id set;  /* equal for the members of one set */
    cg_id file; /* equal for equal paths; below `file_count` */
} cg_member;

typedef struct {
    CG_ARRAY(cg_member) members; /* one for each master of each run */
    size_t file_count;
} cg_namesake_sets;

/* Release the result with free(sets.members.items). */
cg_namesake_sets cg_namesake_sets_of(const cg_run *runs, size_t count);

/* The part of a function's name that is the same in another build. */
const char *cg_lasting_name(const cg_master *master);

#endif
