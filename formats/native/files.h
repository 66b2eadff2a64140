/* formats/native/files.h: finds an object's file on this machine, and its separate debug file. */
#ifndef CG_NATIVE_FILES_H
#define CG_NATIVE_FILES_H

#include <gelf.h>

#include "cg/base/buffer.h"
#include "formats/native/native.h"

#define CG_VDSO "[vdso]"

typedef struct {
    Elf *code, *debug;    /* each is NULL if it was not found */
    bool has_other_build; /* the file at the object's path has another build id */
    uint64_t modified_ns; /* when the file at that path was last written, if it is `code` */
    bool is_own_file;     /* `code` is the file at that path, even if a folder led to it */
    Elf *mini_debug;      /* the code's MiniDebugInfo, if it has that and no debug file */
    cg_buffer mini_debug_bytes;
} cg_object_files;

/* Looks in the user's folders, at the path, and then in the cache. The debug file is found by build
 * id, or else by .gnu_debuglink. The skipped folders are searched only for that. Release the result
 * with cg_object_files_close. */
cg_object_files cg_object_files_find(cg_object_name name, cg_symbol_paths paths,
                                     size_t skipped_folders);
void cg_object_files_close(cg_object_files *files);

/* Appends the build id in hexadecimal, if the file has one. */
void cg_add_build_id(cg_buffer *out, Elf *file);

/* Appends the build id of the vDSO that the running kernel gave this process, if there is one. */
void cg_add_own_vdso_build_id(cg_buffer *out);

#endif
