/* cg/profile/stripped.h: functions of a stripped file, which are named by their address in it, as
 * in [git+0x1a2b0]. */
#ifndef CG_STRIPPED_H
#define CG_STRIPPED_H

#include "cg/profile/profile.h"

/* Appends the name of the function that starts at this address of the file. */
void cg_stripped_name_add(cg_buffer *out, cg_span file, uint64_t start);

/* "git" for such a name, and an empty span for any other. */
cg_span cg_stripped_file_of(const char *name);

/* Makes those of each file one function, [unknown in git]. A comparison needs this, because another
 * build has other functions at those addresses. */
void cg_profile_join_stripped(cg_profile *profile);

#endif
