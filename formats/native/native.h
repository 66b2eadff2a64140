/* formats/native/native.h: turns addresses of native code into frames, with function names,
 * inlining and source lines. For most readers this is the only header of the folder that they need.
 *
 *     cg_object *object = cg_objects_open(reading->objects, (cg_object_name){path, build_id});
 *     if (cg_object_address_of_offset(object, offset, &address))
 *         cg_object_frames(object, address, &frames);
 *
 * An object is an ELF executable or shared library. Only local, regular files are read; nothing is
 * run and nothing is fetched. Lookups are not cached, so look up each distinct address once. */
#ifndef CG_NATIVE_H
#define CG_NATIVE_H

#include "cg/base/pool.h"

/* ---- Frames */

/* One function at some address. Its texts last until cg_objects_free, and are NULL if unknown. */
typedef struct {
    const char *function;      /* mangled, as the linker knows it, if it has such a name */
    const char *function_file; /* where the function is defined */
    uint32_t function_line;
    const char *file; /* the line that is running, or that calls the next inlined function */
    uint32_t line;    /* 0 if unknown */
} cg_native_frame;

/* The real function comes first, then each function that is inlined into the one before. Start
 * from all zeros, reuse it for many lookups, and free `items`. */
typedef CG_ARRAY(cg_native_frame) cg_native_frames;

/* ---- Objects */

typedef struct cg_object cg_object;

/* The folders in which the user keeps objects and debug files (-symbol-path). */
typedef struct {
    const char *const *folders;
    size_t count;
} cg_symbol_paths;

/* Keeps objects open, so that all inputs share the work of reading them. Start from all zeros. */
typedef struct {
    cg_symbol_paths symbol_paths;
    cg_pool keys, texts;
    CG_ARRAY(cg_object *) opened; /* by id in `keys` */
} cg_objects;

/* Also releases every object, and everything that was borrowed from one. */
void cg_objects_free(cg_objects *objects);

typedef struct {
    cg_span path;
    cg_span build_id; /* in lower-case hexadecimal; empty to take the file at `path` as it is */
    cg_span cache;    /* a folder of copies by build id, laid out as perf's ~/.debug; or empty */
} cg_object_name;

/* Never NULL, and cheap: the file is not looked for until something is asked about it. An object
 * that is missing, or whose build id differs, gives no frames. */
cg_object *cg_objects_open(cg_objects *objects, cg_object_name name);

/* Replaces `frames` by those at an address as nm and addr2line count it; by none if nothing is
 * known there. For a caller's frame, pass the return address minus 1. */
void cg_object_frames(cg_object *object, uint64_t address, cg_native_frames *frames);

/* The address of the object's first segment, which some profilers count from. */
uint64_t cg_object_base(cg_object *object);

/* Converts an offset in the file to an address. False if no code is loaded from that offset. */
bool cg_object_address_of_offset(cg_object *object, uint64_t offset, uint64_t *address);

/* ---- Processes */

/* The addresses from `start` up to, but not including, `end` hold a part of an object's file. */
typedef struct {
    uint64_t start, end, file_offset;
    cg_object *object; /* NULL for memory that comes from no object, such as a JIT's code */
} cg_mapping;

/* What one process has mapped, in order of address and without overlaps. Start from all zeros. */
typedef CG_ARRAY(cg_mapping) cg_address_space;

/* Leaves the space empty and usable, as it is after exec. */
void cg_address_space_free(cg_address_space *space);

/* The space of a child after fork. The caller frees it. */
cg_address_space cg_address_space_copy(const cg_address_space *space);

/* Adds a mapping. As with mmap, it replaces whatever was at its addresses. Takes O(n). */
void cg_address_space_map(cg_address_space *space, cg_mapping mapping);

/* The mapping that holds the address, or NULL. It is borrowed until the space changes. */
const cg_mapping *cg_address_space_find(const cg_address_space *space, uint64_t address);

#endif
