/* sources/folders.h: finding and reading the files that a profile names, in the user's folders.
 *
 * A profile may name any file, so only regular files are read that lie, with every link resolved,
 * under the folders that the user allowed, and never hidden files or settings. A file that has
 * moved is found by the longest tail of its path. */
#ifndef CG_FOLDERS_H
#define CG_FOLDERS_H

#include "cg/base/buffer.h"
#include "cg/base/pool.h"

typedef struct {
    const char *typed; /* NULL for the current folder */
    char *real;
} cg_allowed_folder;

/* Start from all zeros; release with cg_folders_free. */
typedef struct {
    CG_ARRAY(cg_allowed_folder) allowed;
    cg_pool searched;    /* the allowed folders, and site-packages in any that has it */
    cg_pool named_tails; /* every trailing part of the paths given to cg_folders_expect */
} cg_folders;

void cg_folders_free(cg_folders *folders);

/* Allows a folder, or with NULL the current one. The text must outlive `folders`. */
void cg_folders_allow(cg_folders *folders, const char *typed);

/* Records that the profile names this file, so that it is not mistaken for another. */
void cg_folders_expect(cg_folders *folders, cg_span name);

/* Returns the resolved path of the file, which the caller frees, or NULL. A library's file must
 * match by more than its base name, since the user may have a file of the same name. */
char *cg_folders_find(cg_folders *folders, const char *name, bool is_library);

/* Appends the bytes of a file that was found. Returns NULL, or else the problem, in words that
 * follow the file's name. */
const char *cg_folders_read(const cg_folders *folders, const char *real, cg_buffer *bytes);

/* Appends the path of a file that was found, as the user would type it, and as clean text. */
void cg_folders_add_typed_path(cg_buffer *out, const cg_folders *folders, const char *real);

/* Whether a relative path may lead to credentials rather than code. */
bool cg_path_may_hold_secrets(cg_span path);

/* Whether cg_folders_read would open a file that was found. Ask before opening it in another way.
 */
bool cg_folders_may_read(const cg_folders *folders, const char *real);

#endif
