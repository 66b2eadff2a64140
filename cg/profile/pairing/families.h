/* cg/profile/pairing/families.h: the functions of one name and file, wherever that file was in each
 * run. Most families have one member; a file's lambdas are one family. */
#ifndef CG_FAMILIES_H
#define CG_FAMILIES_H

#include "cg/profile/pairing/pairing.h"

typedef struct {
    cg_id run, master;
    cg_id family; /* equal for the members of one */
    cg_id file;   /* equal for equal paths; below `file_count` */
} cg_member;

typedef struct {
    CG_ARRAY(cg_member) members; /* one for each master of each run */
    size_t file_count;
} cg_families;

/* Release the result with free(families.members.items). */
cg_families cg_families_of(const cg_run *runs, size_t count);

#endif
