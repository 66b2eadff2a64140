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

typedef enum {
    CG_ORIGIN_PROJECT,
    CG_ORIGIN_RUNTIME,  /* the library that comes with the language */
    CG_ORIGIN_INSTALLED /* where a package manager puts things */
} cg_file_origin;

cg_file_origin cg_origin_of_file(cg_span file);

/* Appends the file's package, followed by the folders and the file within it, up to `depth` parts
 * in all. Every file must have been noted first. */
void cg_package_add_of_file(cg_buffer *out, cg_project_roots *roots, cg_span file, size_t depth);

#endif
