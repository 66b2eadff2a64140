/* formats/native/debug_info.h: the source lines and inlined functions at an address, from DWARF. */
#ifndef CG_DEBUG_INFO_H
#define CG_DEBUG_INFO_H

#include "formats/native/native.h"

struct Elf;
struct Dwarf_CFI_s;
typedef struct cg_debug_info cg_debug_info;

/* NULL if the file has no debugging information. The file must outlive the result. */
cg_debug_info *cg_debug_info_new(struct Elf *file);
/* Accepts NULL. */
void cg_debug_info_free(cg_debug_info *info);

/* Replaces `frames` by those at the address; by none if DWARF does not describe it, or `info` is
 * NULL. The first lookup in a compilation unit reads its lines; later ones take O(log n). */
void cg_debug_info_frames(cg_debug_info *info, uint64_t address, cg_native_frames *frames);

/* The same with only the functions' names, which saves reading the tables of lines. A part of a
 * function that was inlined back into it is left out. */
void cg_debug_info_functions(cg_debug_info *info, uint64_t address, cg_native_frames *frames);

/* The call frame information in .debug_frame. NULL if there is none, or `info` is NULL. */
struct Dwarf_CFI_s *cg_debug_info_debug_frame(cg_debug_info *info);

#endif
