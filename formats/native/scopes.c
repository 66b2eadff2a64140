#include "formats/native/scopes.h"

#include <dwarf.h>

/* ---- Ranges */

bool cg_dwarf_ranges_add(cg_dwarf_ranges *ranges, Dwarf_Die *entry, cg_id owner)
{
    size_t before = ranges->count;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;) {
        if (start && start < end) /* the linker puts discarded code at 0 */
            CG_PUSH(*ranges, (cg_dwarf_range){start, owner});
    }
    return ranges->count > before;
}

static int compare_ranges(const void *first, const void *second)
{
    const cg_dwarf_range *a = first, *b = second;
    return a->start != b->start ? CG_COMPARE(a->start, b->start) : CG_COMPARE(a->owner, b->owner);
}

void cg_dwarf_ranges_sort(cg_dwarf_ranges *ranges)
{
    cg_sort(ranges->items, ranges->count, sizeof *ranges->items, compare_ranges);
}

cg_id cg_dwarf_ranges_find(const cg_dwarf_ranges *ranges, uint64_t address)
{
    size_t low = 0, high = ranges->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ranges->items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? ranges->items[low - 1].owner : CG_NONE;
}

/* ---- Scopes */

void cg_scopes_free(cg_scopes *scopes)
{
    for (size_t i = 0; i < scopes->indexes.count; i++)
        free(scopes->indexes.items[i].items);
    free(scopes->indexes.items);
    free(scopes->all.items);
}

/* Returns the scope that the entry's children are in. */
static cg_id add_scope(cg_scopes *scopes, cg_dwarf_ranges *index, cg_scope entry)
{
    int tag = dwarf_tag(&entry.die);
    cg_id id = (cg_id)scopes->all.count;
    if ((tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine) ||
        !cg_dwarf_ranges_add(index, &entry.die, id))
        return entry.parent;
    CG_PUSH(scopes->all,
            (cg_scope){entry.die, tag == DW_TAG_subprogram ? CG_NONE : entry.parent, CG_NONE});
    return id;
}

/* Says whether to look at an entry's children. */
typedef bool entry_filter(Dwarf_Die *entry);

static bool is_namespace(Dwarf_Die *entry)
{
    return dwarf_tag(entry) == DW_TAG_namespace || dwarf_tag(entry) == DW_TAG_module;
}

static bool is_block_of_code(Dwarf_Die *entry)
{
    int tag = dwarf_tag(entry);
    return tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block ||
           tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
}

static bool may_hold_code(Dwarf_Die *entry)
{
    int tag = dwarf_tag(entry);
    return tag != DW_TAG_array_type && tag != DW_TAG_subroutine_type && tag != DW_TAG_call_site &&
           tag != DW_TAG_GNU_call_site;
}

/* Indexes the scopes below an entry, which is in the scope `parent`. Returns the index's id. */
static cg_id add_index(cg_scopes *scopes, Dwarf_Die top, cg_id parent, entry_filter *is_entered)
{
    cg_dwarf_ranges index = {0};
    CG_ARRAY(cg_scope) pending = {0};
    Dwarf_Die next;
    if (dwarf_child(&top, &next) == 0)
        CG_PUSH(pending, (cg_scope){.die = next, .parent = parent});
    while (pending.count) {
        cg_scope entry = pending.items[--pending.count];
        cg_id inner = add_scope(scopes, &index, entry);
        if (dwarf_siblingof(&entry.die, &next) == 0)
            CG_PUSH(pending, (cg_scope){.die = next, .parent = entry.parent});
        if (is_entered(&entry.die) && dwarf_child(&entry.die, &next) == 0)
            CG_PUSH(pending, (cg_scope){.die = next, .parent = inner});
    }
    free(pending.items);
    cg_dwarf_ranges_sort(&index);
    CG_PUSH(scopes->indexes, index);
    return (cg_id)scopes->indexes.count - 1;
}

/* Scopes nest, so the one that holds the address is the last to start before it, or one of that
 * scope's ancestors. */
static cg_id find_in_index(cg_scopes *scopes, cg_id index, uint64_t address)
{
    cg_id id = cg_dwarf_ranges_find(&scopes->indexes.items[index], address);
    while (id != CG_NONE && dwarf_haspc(&scopes->all.items[id].die, address) <= 0)
        id = scopes->all.items[id].parent;
    return id;
}

static cg_id find_in_function(cg_scopes *scopes, cg_id function, uint64_t address)
{
    cg_scope known = scopes->all.items[function];
    if (known.inside == CG_NONE) {
        known.inside = add_index(scopes, known.die, function, is_block_of_code);
        scopes->all.items[function] = known;
    }
    cg_id inlined = find_in_index(scopes, known.inside, address);
    return inlined == CG_NONE ? function : inlined;
}

/* Few of a unit's functions are ever looked up, and most of its entries describe types. But some
 * functions are nested in a type or in another function, and only a walk of everything finds those.
 */
cg_id cg_scopes_find(cg_scopes *scopes, uint64_t address)
{
    if (!scopes->indexes.count)
        add_index(scopes, scopes->root, CG_NONE, is_namespace);
    cg_id function = find_in_index(scopes, 0, address);
    if (function != CG_NONE)
        return find_in_function(scopes, function, address);
    if (!scopes->whole)
        scopes->whole = add_index(scopes, scopes->root, CG_NONE, may_hold_code);
    return find_in_index(scopes, scopes->whole, address);
}
