/* We index the units and their scopes ourselves, because libdw's searches are not good enough:
 * dwarf_addrdie needs .debug_aranges, which clang omits, and dwarf_getscopes walks a whole unit for
 * each address. */
#include "formats/native/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>

#include "cg/base/buffer.h"
#include "cg/base/pool.h"

/* Where an address range of a unit or of a scope starts. */
typedef struct {
    uint64_t start;
    cg_id owner;
} range;

typedef CG_ARRAY(range) range_list;

/* A function with code, or an inlined use of one. */
typedef struct {
    Dwarf_Die die;
    cg_id parent; /* the scope that it is inlined into, or CG_NONE */
} scope;

typedef struct {
    Dwarf_Die die;  /* has the line table */
    Dwarf_Die tree; /* has the functions: another one with -gsplit-dwarf */
    bool is_indexed;
    CG_ARRAY(scope) scopes;
    range_list ranges;
} unit;

struct cg_debug_info {
    Dwarf *dwarf;
    CG_ARRAY(unit) units;
    range_list ranges;
    cg_pool paths;
    cg_buffer path;
};

static bool add_ranges(range_list *ranges, Dwarf_Die *die, cg_id owner)
{
    size_t before = ranges->count;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        if (start && start < end) /* the linker puts discarded code at 0 */
            CG_PUSH(*ranges, (range){start, owner});
    }
    return ranges->count > before;
}

static int compare_ranges(const void *first, const void *second)
{
    const range *a = first, *b = second;
    return a->start != b->start ? CG_COMPARE(a->start, b->start) : CG_COMPARE(a->owner, b->owner);
}

/* The owner of the last range to start at or before the address, or CG_NONE. */
static cg_id last_owner(const range_list *ranges, uint64_t address)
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

/* libdw inflates all the compressed sections when it opens a file. This hides from it those about
 * variables and macros, which are large. Only libelf's copy of the headers changes. */
static void hide_unused_sections(Elf *file)
{
    size_t names;
    if (elf_getshdrstrndx(file, &names) != 0)
        return;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_COMPRESSED))
            continue;
        cg_span name = cg_span_of(elf_strptr(file, names, header.sh_name));
        if (cg_span_starts(name, ".debug_loc") || cg_span_starts(name, ".debug_mac")) {
            header.sh_type = SHT_NOBITS;
            gelf_update_shdr(section, &header);
        }
    }
}

cg_debug_info *cg_debug_info_new(Elf *file)
{
    hide_unused_sections(file);
    Dwarf *dwarf = dwarf_begin_elf(file, DWARF_C_READ, NULL);
    if (!dwarf)
        return NULL;
    cg_debug_info *info = CG_NEW(cg_debug_info, 1);
    info->dwarf = dwarf;
    Dwarf_Die die;
    for (Dwarf_CU *at = NULL; dwarf_get_units(dwarf, at, &at, NULL, NULL, &die, NULL) == 0;) {
        if (die.addr && add_ranges(&info->ranges, &die, (cg_id)info->units.count))
            CG_PUSH(info->units, (unit){.die = die, .tree = die});
    }
    cg_sort(info->ranges.items, info->ranges.count, sizeof(range), compare_ranges);
    if (info->units.count)
        return info;
    cg_debug_info_free(info);
    return NULL;
}

void cg_debug_info_free(cg_debug_info *info)
{
    if (!info)
        return;
    for (size_t i = 0; i < info->units.count; i++) {
        free(info->units.items[i].scopes.items);
        free(info->units.items[i].ranges.items);
    }
    dwarf_end(info->dwarf);
    cg_pool_free(&info->paths);
    cg_buffer_free(&info->path);
    free(info->units.items);
    free(info->ranges.items);
    free(info);
}

/* Returns the scope that the entry's children are in. */
static cg_id add_scope(unit *within, scope entry)
{
    int tag = dwarf_tag(&entry.die);
    cg_id id = (cg_id)within->scopes.count;
    if ((tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine) ||
        !add_ranges(&within->ranges, &entry.die, id))
        return entry.parent;
    CG_PUSH(within->scopes, (scope){entry.die, tag == DW_TAG_subprogram ? CG_NONE : entry.parent});
    return id;
}

/* Most entries are the members and parameters of types, which need not be visited. */
static bool may_hold_code(Dwarf_Die *entry, bool is_c)
{
    switch (dwarf_tag(entry)) {
    case DW_TAG_array_type:
    case DW_TAG_subroutine_type:
    case DW_TAG_call_site:
    case DW_TAG_GNU_call_site:
        return false;
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
    case DW_TAG_enumeration_type:
        return !is_c;
    case DW_TAG_subprogram:
        return !dwarf_hasattr(entry, DW_AT_declaration) || !is_c;
    default:
        return true;
    }
}

static void index_unit(unit *indexed)
{
    uint8_t type;
    Dwarf_Die split;
    if (dwarf_cu_info(indexed->die.cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
        type == DW_UT_skeleton && split.addr)
        indexed->tree = split;
    int language = dwarf_srclang(&indexed->tree);
    bool is_c = language == DW_LANG_C89 || language == DW_LANG_C99 || language == DW_LANG_C11;
    CG_ARRAY(scope) pending = {0};
    Dwarf_Die next;
    if (dwarf_child(&indexed->tree, &next) == 0)
        CG_PUSH(pending, (scope){next, CG_NONE});
    while (pending.count) {
        scope entry = pending.items[--pending.count];
        cg_id inner = add_scope(indexed, entry);
        if (dwarf_siblingof(&entry.die, &next) == 0)
            CG_PUSH(pending, (scope){next, entry.parent});
        if (may_hold_code(&entry.die, is_c) && dwarf_child(&entry.die, &next) == 0)
            CG_PUSH(pending, (scope){next, inner});
    }
    free(pending.items);
    cg_sort(indexed->ranges.items, indexed->ranges.count, sizeof(range), compare_ranges);
    indexed->is_indexed = true;
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

/* Joins a relative path to the folder of compilation. If that is relative too, as in a
 * distribution's packages, it would add nothing useful. */
static const char *full_path(cg_debug_info *info, unit *within, const char *path)
{
    const char *folder = path && path[0] != '/' ? text_of(&within->die, DW_AT_comp_dir) : NULL;
    if (!folder || folder[0] != '/')
        return path;
    cg_span rest = cg_span_of(path);
    while (cg_span_take(&rest, "./"))
        continue;
    cg_buffer_truncate(&info->path, 0);
    cg_buffer_format(&info->path, "%s/%s", folder, rest.data);
    return cg_pool_intern(&info->paths, cg_buffer_span(&info->path));
}

/* We cannot use dwarf_decl_file: in elfutils 0.188 it takes file 0 to mean no file, while in DWARF
 * 5 that is the main source file. */
static const char *file_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word index;
    Dwarf_Die owner;
    Dwarf_Half version;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &index) != 0 ||
        !dwarf_cu_die(attribute.cu, &owner, &version, NULL, NULL, NULL, NULL, NULL) ||
        (!index && version < 5) || dwarf_getsrcfiles(&owner, &files, NULL) != 0)
        return NULL;
    return dwarf_filesrc(files, index, NULL, NULL);
}

static cg_native_frame running_line(unit *within, uint64_t address)
{
    Dwarf_Line *row = dwarf_getsrc_die(&within->die, address);
    int line;
    if (!row || dwarf_lineno(row, &line) != 0 || line <= 0)
        return (cg_native_frame){0};
    return (cg_native_frame){.file = dwarf_linesrc(row, NULL, NULL), .line = (uint32_t)line};
}

static cg_native_frame calling_line(Dwarf_Die *inlined)
{
    Dwarf_Attribute attribute;
    Dwarf_Word line;
    const char *file = file_of(inlined, DW_AT_call_file);
    if (!file || dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) != 0 ||
        !line || line > UINT32_MAX)
        return (cg_native_frame){0};
    return (cg_native_frame){.file = file, .line = (uint32_t)line};
}

/* Scopes nest, so the one that holds the address is the last to start before it, or one of that
 * scope's ancestors. */
static cg_id innermost_scope(unit *within, uint64_t address)
{
    cg_id id = last_owner(&within->ranges, address);
    while (id != CG_NONE && dwarf_haspc(&within->scopes.items[id].die, address) <= 0)
        id = within->scopes.items[id].parent;
    return id;
}

static void reverse(cg_native_frames *frames)
{
    for (size_t low = 0, high = frames->count; low + 1 < high; low++, high--) {
        cg_native_frame first = frames->items[low];
        frames->items[low] = frames->items[high - 1];
        frames->items[high - 1] = first;
    }
}

/* The unit that may hold the address, with its index made; or NULL. */
static unit *find_unit(cg_debug_info *info, uint64_t address)
{
    cg_id unit_id = info ? last_owner(&info->ranges, address) : CG_NONE;
    if (unit_id == CG_NONE)
        return NULL;
    unit *within = &info->units.items[unit_id];
    if (!within->is_indexed)
        index_unit(within);
    return within;
}

static const char *name_of(Dwarf_Die *function)
{
    const char *name = text_of(function, DW_AT_linkage_name);
    return name ? name : text_of(function, DW_AT_name);
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &number) == 0 ? number : 0;
}

/* gcc may split a function and inline one part back into the other, which is no call. It differs
 * from inlined recursion in that the supposed call is at the function's own declaration. */
static bool is_part_of_parent(unit *within, scope *inner, const char *name)
{
    if (inner->parent == CG_NONE || !name)
        return false;
    Dwarf_Die *die = &inner->die;
    const char *parents = name_of(&within->scopes.items[inner->parent].die);
    return parents && strcmp(name, parents) == 0 &&
           number_of(die, DW_AT_call_line) == number_of(die, DW_AT_decl_line) &&
           number_of(die, DW_AT_call_column) == number_of(die, DW_AT_decl_column);
}

void cg_debug_info_functions(cg_debug_info *info, uint64_t address, cg_native_frames *frames)
{
    frames->count = 0;
    unit *within = find_unit(info, address);
    if (!within)
        return;
    for (cg_id id = innermost_scope(within, address); id != CG_NONE;
         id = within->scopes.items[id].parent) {
        const char *name = name_of(&within->scopes.items[id].die);
        if (!is_part_of_parent(within, &within->scopes.items[id], name))
            CG_PUSH(*frames, (cg_native_frame){.function = name});
    }
    reverse(frames);
}

Dwarf_CFI *cg_debug_info_debug_frame(cg_debug_info *info)
{
    return info ? dwarf_getcfi(info->dwarf) : NULL;
}

void cg_debug_info_frames(cg_debug_info *info, uint64_t address, cg_native_frames *frames)
{
    frames->count = 0;
    unit *within = find_unit(info, address);
    if (!within)
        return;
    cg_native_frame frame = running_line(within, address);
    for (cg_id id = innermost_scope(within, address); id != CG_NONE;) {
        scope *at = &within->scopes.items[id];
        frame.function = name_of(&at->die);
        frame.function_file = file_of(&at->die, DW_AT_decl_file);
        int first_line;
        if (dwarf_decl_line(&at->die, &first_line) == 0 && first_line > 0)
            frame.function_line = (uint32_t)first_line;
        CG_PUSH(*frames, frame);
        frame = calling_line(&at->die);
        id = at->parent;
    }
    if (!frames->count && frame.file) /* assembly has lines but no functions */
        CG_PUSH(*frames, frame);
    for (size_t i = 0; i < frames->count; i++) {
        cg_native_frame *each = &frames->items[i];
        each->file = full_path(info, within, each->file);
        /* Neither assembly nor gcc's lambdas say where they are defined. */
        each->function_file =
            each->function_file ? full_path(info, within, each->function_file) : each->file;
    }
    reverse(frames);
}
