/* formats/native/mini_debug_info.h: the symbols that Fedora and its relatives keep in a stripped
 * object. They are an ELF file that is compressed with xz, in the section .gnu_debugdata. */
#ifndef CG_MINI_DEBUG_INFO_H
#define CG_MINI_DEBUG_INFO_H

#include <gelf.h>

#include "cg/base/buffer.h"

/* NULL if the object has no such file, or it is damaged or too large. The result points into
 * `bytes`, so release that after calling elf_end. */
Elf *cg_mini_debug_info_open(Elf *object, cg_buffer *bytes);

#endif
