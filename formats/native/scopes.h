/* formats/native/scopes.h: finds the function at an address, and those that are inlined into it,
 * among the entries of one compilation unit. dwarf_getscopes would walk the unit for each address.
 */
#ifndef CG_NATIVE_SCOPES_H
#define CG_NATIVE_SCOPES_H

#include <elfutils/libdw.h>

#include "cg/base/hash.h"

/* Where an address range of a unit or of a scope starts. */
typedef struct {
    uint64_t start;
    cg_id owner;
} cg_dwarf_range;

typedef CG_ARRAY(cg_dwarf_range) cg_dwarf_ranges;

/* Adds the entry's ranges, and returns whether it has any. */
bool cg_dwarf_ranges_add(cg_dwarf_ranges *ranges, Dwarf_Die *entry, cg_id owner);
void cg_dwarf_ranges_sort(cg_dwarf_ranges *ranges);

/* The owner of the last range to start at or before the address, or CG_NONE. */
cg_id cg_dwarf_ranges_find(const cg_dwarf_ranges *ranges, uint64_t address);

/* A function with code, or an inlined use of one. */
typedef struct {
    Dwarf_Die die;
    cg_id parent; /* the scope that it is inlined into, or CG_NONE */
    cg_id inside; /* in `indexes`; CG_NONE until a lookup needs its inlined functions */
} cg_scope;

/* Start from {.root = ...}; release with cg_scopes_free. */
typedef struct {
    Dwarf_Die root;
    CG_ARRAY(cg_scope) all;
    CG_ARRAY(cg_dwarf_ranges) indexes; /* the first is of the functions that are not nested */
    cg_id whole;                       /* the index of all scopes, or 0 until one is needed */
} cg_scopes;

void cg_scopes_free(cg_scopes *scopes);

/* The id in `all` of the innermost scope at the address, or CG_NONE. The first lookup lists the
 * unit's functions, and the first in a function reads that function. Later ones take O(log n). */
cg_id cg_scopes_find(cg_scopes *scopes, uint64_t address);

#endif
