/* formats/native/symbols.h: the functions in an object's ELF symbol tables. */
#ifndef CG_NATIVE_SYMBOLS_H
#define CG_NATIVE_SYMBOLS_H

#include "formats/native/files.h"

typedef struct {
    const char *name; /* mangled; borrowed from the file */
    uint64_t start, size;
    uint32_t position; /* the order in the tables, with the dynamic symbols last */
    uint8_t binding;   /* such as STB_WEAK */
} cg_elf_symbol;

/* Sorted by address. The aliases of a function are adjacent, with the plainest name last. */
typedef CG_ARRAY(cg_elf_symbol) cg_elf_symbols;

/* Reads the tables of all the object's files. The caller frees `items`. */
cg_elf_symbols cg_elf_symbols_read(const cg_object_files *files);

/* The last symbol that starts at or before the address, or NULL. */
const cg_elf_symbol *cg_elf_symbols_before(const cg_elf_symbols *symbols, uint64_t address);

/* The function that holds the address, as the last of its aliases; or NULL. */
const cg_elf_symbol *cg_elf_symbols_find(const cg_elf_symbols *symbols, uint64_t address);

#endif
