/* cg/names/package.h: the package of a function, which is what people call one part of a program.
 * docs/names.md lists the rules for each language. */
#ifndef CG_PACKAGE_H
#define CG_PACKAGE_H

#include "cg/names/package_path.h"

/* The file and the module are NULL if unknown. */
typedef struct {
    const char *name, *file, *module;
} cg_package_member;

/* One function often says too little: a::f may be C++ or Rust, and a path does not say where its
 * project begins. So all the functions of a program are noted here first. Start from all zeros. */
typedef struct {
    cg_project_roots roots;
    cg_pool rust_objects, go_objects; /* functions without a module count as one object, "" */
    bool has_modules, has_built_ins, has_jvm_code, has_haskell_code;
} cg_packages;

/* The member's texts must outlive `packages`. */
void cg_packages_note(cg_packages *packages, cg_package_member member);
void cg_packages_free(cg_packages *packages);

/* If the function is in no source file because the runtime provides it, returns a name for what it
 * is, such as "(built-in)" or "(garbage collector)". Otherwise returns NULL. */
const char *cg_packages_built_in(const cg_packages *packages, cg_package_member member);

/* Appends the package, or nothing if it is unknown. A depth above 0 asks for so many parts of its
 * name. That shortens "org.h2.mvstore", and divides a top-level package such as Python's. */
void cg_packages_add_name(cg_buffer *out, cg_packages *packages, cg_package_member member,
                          size_t depth);

#endif
