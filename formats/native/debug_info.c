/* We index the units ourselves, because dwarf_addrdie needs .debug_aranges, which clang omits. */
#include "formats/native/debug_info.h"

#include <dwarf.h>

#include "cg/base/buffer.h"
#include "cg/base/pool.h"
#include "formats/native/scopes.h"
#include "formats/native/sections.h"

typedef struct {
    Dwarf_Die die; /* has the line table */
    cg_scopes scopes;
} unit;

struct cg_debug_info {
    cg_debug_sections sections;
    Dwarf *dwarf;
    CG_ARRAY(unit) units;
    cg_dwarf_ranges ranges;
    cg_pool paths;
    cg_buffer path;
};

cg_debug_info *cg_debug_info_new(Elf *file)
{
    cg_debug_info *info = CG_NEW(cg_debug_info, 1);
    info->sections = cg_debug_sections_prepare(file);
    info->dwarf = dwarf_begin_elf(file, DWARF_C_READ, NULL);
    Dwarf_Die die;
    for (Dwarf_CU *at = NULL; dwarf_get_units(info->dwarf, at, &at, NULL, NULL, &die, NULL) == 0;) {
        if (die.addr && cg_dwarf_ranges_add(&info->ranges, &die, (cg_id)info->units.count))
            CG_PUSH(info->units, (unit){.die = die});
    }
    cg_dwarf_ranges_sort(&info->ranges);
    if (info->units.count)
        return info;
    cg_debug_info_free(info);
    return NULL;
}

void cg_debug_info_free(cg_debug_info *info)
{
    if (!info)
        return;
    for (size_t i = 0; i < info->units.count; i++)
        cg_scopes_free(&info->units.items[i].scopes);
    dwarf_end(info->dwarf);
    cg_debug_sections_free(&info->sections);
    cg_pool_free(&info->paths);
    cg_buffer_free(&info->path);
    free(info->units.items);
    free(info->ranges.items);
    free(info);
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

static bool follow_reference(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, name, &attribute), die) &&
           dwarf_peel_type(die, die) == 0;
}

/* The entry that says where a function is defined. For a lambda, gcc says that only of its class,
 * to which the type of its parameter `this` points. */
static Dwarf_Die definition_of(Dwarf_Die function)
{
    Dwarf_Die owner = function;
    bool is_stated_by_class = !dwarf_hasattr_integrate(&function, DW_AT_decl_line) &&
                              follow_reference(&owner, DW_AT_object_pointer) &&
                              follow_reference(&owner, DW_AT_type) &&
                              follow_reference(&owner, DW_AT_type);
    return is_stated_by_class ? owner : function;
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

static void reverse(cg_native_frames *frames)
{
    for (size_t low = 0, high = frames->count; low + 1 < high; low++, high--) {
        cg_native_frame first = frames->items[low];
        frames->items[low] = frames->items[high - 1];
        frames->items[high - 1] = first;
    }
}

/* With -gsplit-dwarf, a unit's functions are in another file. */
static Dwarf_Die root_of_functions(Dwarf_Die die)
{
    uint8_t type;
    Dwarf_Die split;
    bool is_split = dwarf_cu_info(die.cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
                    type == DW_UT_skeleton && split.addr;
    return is_split ? split : die;
}

/* The unit that holds the address, or NULL. */
static unit *find_unit(cg_debug_info *info, uint64_t address)
{
    cg_id unit_id = info ? cg_dwarf_ranges_find(&info->ranges, address) : CG_NONE;
    if (unit_id == CG_NONE || dwarf_haspc(&info->units.items[unit_id].die, address) <= 0)
        return NULL;
    unit *within = &info->units.items[unit_id];
    if (!within->scopes.root.addr)
        within->scopes.root = root_of_functions(within->die);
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
static bool is_part_of_parent(unit *within, cg_scope *inner, const char *name)
{
    if (inner->parent == CG_NONE || !name)
        return false;
    Dwarf_Die *die = &inner->die;
    const char *parents = name_of(&within->scopes.all.items[inner->parent].die);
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
    for (cg_id id = cg_scopes_find(&within->scopes, address); id != CG_NONE;
         id = within->scopes.all.items[id].parent) {
        const char *name = name_of(&within->scopes.all.items[id].die);
        if (!is_part_of_parent(within, &within->scopes.all.items[id], name))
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
    cg_debug_sections_inflate_lines(&info->sections);
    cg_native_frame frame = running_line(within, address);
    for (cg_id id = cg_scopes_find(&within->scopes, address); id != CG_NONE;) {
        cg_scope *at = &within->scopes.all.items[id];
        frame.function = name_of(&at->die);
        Dwarf_Die definition = definition_of(at->die);
        frame.function_file = file_of(&definition, DW_AT_decl_file);
        int first_line;
        if (dwarf_decl_line(&definition, &first_line) == 0 && first_line > 0)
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
        /* Assembly does not say where its functions are defined. */
        each->function_file =
            each->function_file ? full_path(info, within, each->function_file) : each->file;
    }
    reverse(frames);
}
