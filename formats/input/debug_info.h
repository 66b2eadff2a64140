/* formats/input/debug_info.h: from an address to its source lines, by DWARF. */
#ifndef CG_DEBUG_INFO_H
#define CG_DEBUG_INFO_H

#include "cg/base/memory.h"

struct Elf;
typedef struct cg_debug_info cg_debug_info;

/* Where one function is at some address. The texts live as long as the debugging information. */
typedef struct {
    const char *function;      /* its linker name, else its plain one; NULL if unknown */
    const char *function_file; /* where it is defined; NULL if unknown */
    uint32_t function_line;
    const char *file; /* NULL if unknown, and the line is then 0 */
    uint32_t line;    /* the one running, or that which holds the next inlined function */
} cg_place;

typedef CG_ARRAY(cg_place) cg_places;

/* NULL if the file has none. The file must outlive it. */
cg_debug_info *cg_debug_info_new(struct Elf *file);
/* Accepts NULL. */
void cg_debug_info_free(cg_debug_info *info);

/* Replaces `places` by the real function at the address, then each that is inlined there; by none
 * if the address is not described, or `info` is NULL. For a caller's frame, pass the return address
 * less 1. The first use of a compilation unit reads all of it; later ones take O(log n). */
void cg_debug_info_places(cg_debug_info *info, uint64_t address, cg_places *places);

#endif
