/* formats/dump/builds.h: finds the build of a mapped file that ran, without a build id. */
#ifndef CG_DUMP_BUILDS_H
#define CG_DUMP_BUILDS_H

#include "formats/native/call_site.h"
#include "formats/native/objects.h"
#include "formats/reader.h"

/* An address to look up, or its offset in a file. For a return address it is one less, so that it
 * lies within the call. */
typedef struct {
    uint64_t value;
    bool is_return;
} cg_code_address;

static inline cg_return_kind cg_code_address_check(cg_object *object, cg_code_address offset)
{
    return offset.is_return ? cg_object_check_return(object, offset.value + 1)
                            : CG_RETURN_UNCHECKED;
}

typedef struct {
    const char *path;
    uint64_t inode;
    bool is_deleted;                   /* it was removed or replaced while the process ran */
    CG_ARRAY(cg_code_address) offsets; /* of all the dump's addresses in it */
    cg_object *object;                 /* the build that ran; NULL if it was not found */
    cg_object_condition condition;     /* why it was not found */
} cg_mapped_file;

/* Sets `object` and `condition` from the other fields. It tries the file at the recorded path, and
 * a copy in each of the user's folders. docs/formats/dumps.md states the rules. */
void cg_mapped_file_find_build(cg_mapped_file *file, const cg_reading *reading);

#endif
