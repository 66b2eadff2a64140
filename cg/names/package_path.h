/* cg/names/package_path.h: the package of a source file, for languages whose function names do not
 * include it. */
#ifndef CG_PACKAGE_PATH_H
#define CG_PACKAGE_PATH_H

#include "cg/base/buffer.h"
#include "cg/base/pool.h"
#include "cg/names/language.h"

/* Where the projects begin whose files are not installed. A project's root is taken to be the
 * deepest folder that holds all such files under one top-level folder. Start from all zeros. */
typedef struct {
    cg_pool top_folders;
    CG_ARRAY(cg_span) roots; /* by top folder; they point into the files' names */
    cg_pool python_packages; /* the folders that are known to have an __init__.py */
} cg_project_roots;

/* The file's name must outlive `roots`. */
void cg_project_roots_note(cg_project_roots *roots, cg_span file);
void cg_project_roots_free(cg_project_roots *roots);

/* Whether the file lies where a package manager or a runtime keeps its packages. */
bool cg_file_is_installed(cg_span file);

/* Appends the file's package, followed by the folders and the file within it, up to `depth` parts
 * in all. Every file must have been noted first. */
void cg_package_add_of_file(cg_buffer *out, cg_project_roots *roots, cg_span file, size_t depth);

#endif
