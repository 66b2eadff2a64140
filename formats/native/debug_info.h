/* formats/native/debug_info.h: the source lines and inlined functions at an address, from DWARF. */
#ifndef CG_DEBUG_INFO_H
#define CG_DEBUG_INFO_H

#include "formats/native/native.h"

struct Elf;
typedef struct cg_debug_info cg_debug_info;

/* NULL if the file has no debugging information. The file must outlive the result. */
cg_debug_info *cg_debug_info_new(struct Elf *file);
/* Accepts NULL. */
void cg_debug_info_free(cg_debug_info *info);

/* Replaces `frames` by those at the address; by none if DWARF does not describe it, or `info` is
 * NULL. The first lookup in a compilation unit reads all of that unit; later ones take O(log n). */
void cg_debug_info_frames(cg_debug_info *info, uint64_t address, cg_native_frames *frames);

#endif
