/* formats/input/objects.h: the symbols and source lines of the ELF files that a profile names.
 *
 * Only local, regular files are read; nothing is run and nothing is fetched. An address is a
 * virtual one of the file itself, as nm and addr2line have it. */
#ifndef CG_OBJECTS_H
#define CG_OBJECTS_H

#include "cg/base/pool.h"
#include "formats/input/debug_info.h"

typedef enum {
    CG_OBJECT_FOUND,
    CG_OBJECT_MISSING, /* or no ELF file */
    CG_OBJECT_CHANGED  /* the file there has another build id */
} cg_object_state;

typedef struct {
    const char *name; /* as in the file: mangled */
    uint64_t start, size;
} cg_object_symbol;

/* One that was not found has no symbols and no lines. */
typedef struct cg_object cg_object;

/* Keeps objects open, so that many inputs share the work. Start from all zeros; release with
 * cg_objects_free, which ends the life of all that was borrowed from them. */
typedef struct {
    cg_pool keys;
    CG_ARRAY(cg_object *) opened; /* by id in `keys` */
} cg_objects;

void cg_objects_free(cg_objects *objects);

typedef struct {
    cg_span path;
    cg_span build_id; /* in lower-case hexadecimal; empty to take the file at `path` as it is */
    cg_span cache;    /* a folder of copies by build id, laid out as perf's ~/.debug; or empty */
} cg_object_name;

/* Never NULL. A separate debug file is sought by build id, and by .gnu_debuglink. */
cg_object *cg_objects_open(cg_objects *objects, cg_object_name name);

cg_object_state cg_object_state_of(const cg_object *object);

/* When the file was last written, in nanoseconds since 1970. */
uint64_t cg_object_modified_ns(const cg_object *object);

/* The address of its first segment, which some profilers count from. */
uint64_t cg_object_base(const cg_object *object);

/* False if no code is loaded from this offset in the file. */
bool cg_object_address_of_offset(const cg_object *object, uint64_t offset, uint64_t *address);

/* Its functions by start. Aliases are neighbours, with the plainest name last. */
const cg_object_symbol *cg_object_symbols(cg_object *object, size_t *count);

/* The function that holds the address, as the last of its aliases; or NULL. */
const cg_object_symbol *cg_object_symbol_at(cg_object *object, uint64_t address);

/* For cg_debug_info_places. NULL if the object has none. */
cg_debug_info *cg_object_debug_info(cg_object *object);

#endif
