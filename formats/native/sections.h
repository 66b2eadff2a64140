/* formats/native/sections.h: inflates the compressed sections of debugging information for libdw.
 *
 * Left to itself, libdw inflates all of them with zlib when it opens a file. For the C library
 * alone that takes longer than unwinding ten thousand stacks. libdeflate is three times as fast,
 * and most commands need only some of the sections. Only libelf's view of the file changes. */
#ifndef CG_NATIVE_SECTIONS_H
#define CG_NATIVE_SECTIONS_H

#include <gelf.h>

#include "cg/base/memory.h"
#include "cg/base/span.h"

typedef struct {
    cg_span compressed; /* empty once it is inflated */
    char *bytes;        /* zeros until then */
    size_t size;
} cg_debug_section;

typedef CG_ARRAY(cg_debug_section) cg_debug_sections;

/* Call it before dwarf_begin_elf, and free the result after dwarf_end. The sections about variables
 * and macros are hidden, and the tables of lines are not yet inflated. */
cg_debug_sections cg_debug_sections_prepare(Elf *file);
void cg_debug_sections_free(cg_debug_sections *sections);

/* Call it before libdw is asked about any file or line. It is cheap after the first call. */
void cg_debug_sections_inflate_lines(cg_debug_sections *sections);

#endif
