/* formats/native/objects.h: a closer look at an object, for a reader that has to check the names
 * that a profiler printed, or to explain why there are no source lines. */
#ifndef CG_NATIVE_OBJECTS_H
#define CG_NATIVE_OBJECTS_H

#include "cg/base/error.h"
#include "formats/native/debug_info.h"
#include "formats/native/symbols.h"

/* Like cg_objects_open, but the code is not looked for in the first so many of the user's folders.
 * This is for a caller that tells builds apart itself, and has found the wrong one there. */
cg_object *cg_objects_open_past(cg_objects *objects, cg_object_name name, size_t skipped_folders);

/* Each is read when it is first asked for, and belongs to the object. The second may be NULL. */
const cg_elf_symbols *cg_object_symbols(cg_object *object);
cg_debug_info *cg_object_debug_info(cg_object *object);

/* The object's file, and its call frame information in .eh_frame. Each may be NULL. */
Elf *cg_object_code(cg_object *object);
struct Dwarf_CFI_s *cg_object_eh_frame(cg_object *object);

/* Whether the file that was found is the one at the object's path, and not a copy. */
bool cg_object_is_at_own_path(cg_object *object);

/* The same, but also true if one of the user's folders led to that very file. */
bool cg_object_is_own_file(cg_object *object);

/* Whether an object can give source lines, and if not, why. */
typedef enum {
    CG_OBJECT_USABLE,
    CG_OBJECT_MISSING,     /* or not an ELF file */
    CG_OBJECT_CHANGED,     /* it is not the build that was profiled */
    CG_OBJECT_NEWER,       /* it was written after the profile, which gives no build id for it */
    CG_OBJECT_UNCONFIRMED, /* it has another inode, and too little shows that it is a copy */
    CG_OBJECT_WITHOUT_DEBUG_INFO,
    CG_OBJECT_CONDITIONS
} cg_object_condition;

cg_object_condition cg_object_check(cg_object *object, const char *profile_path);

/* The same for giving names, which needs the code but no debugging information. */
cg_object_condition cg_object_check_build(cg_object *object, const char *profile_path);

typedef struct {
    const char *path;
    cg_object_condition condition;
} cg_object_report;

/* Adds one note for each condition but CG_OBJECT_USABLE, which names the objects that are in it.
 * `lacking` is what they cannot give, such as "source lines". Sorts the reports. `advice_if_newer`
 * says how to get a profile that has build ids. */
void cg_note_unusable_objects(cg_notes *notes, const char *lacking, cg_object_report *reports,
                              size_t count, const char *advice_if_newer);

#endif
