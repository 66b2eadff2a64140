#include "formats/native/objects.h"

#include <elfutils/libdw.h>
#include <sys/stat.h>

#include "cg/base/buffer.h"
#include "cg/base/cost.h"

/* Each part is read when it is first needed, since most objects of a process are never sampled. */
struct cg_object {
    cg_object_name name;
    cg_symbol_paths symbol_paths;
    size_t skipped_folders;
    bool has_found_files, has_read_symbols, has_read_debug_info, has_read_eh_frame;
    cg_object_files files;
    cg_elf_symbols symbols;
    cg_debug_info *debug_info;
    Dwarf_CFI *eh_frame;
};

static cg_span keep_text(cg_objects *objects, cg_span text)
{
    return cg_pool_span(&objects->texts, cg_pool_add(&objects->texts, text));
}

cg_object *cg_objects_open(cg_objects *objects, cg_object_name name)
{
    return cg_objects_open_past(objects, name, 0);
}

cg_object *cg_objects_open_past(cg_objects *objects, cg_object_name name, size_t skipped_folders)
{
    cg_buffer key = {0};
    cg_buffer_add(&key, name.build_id);
    cg_buffer_format(&key, " %zu ", skipped_folders);
    cg_buffer_add(&key, name.path);
    cg_id id = cg_pool_add(&objects->keys, cg_buffer_span(&key));
    cg_buffer_free(&key);
    if (id < objects->opened.count)
        return objects->opened.items[id];
    cg_object *object = CG_NEW(cg_object, 1);
    CG_PUSH(objects->opened, object);
    object->symbol_paths = objects->symbol_paths;
    object->skipped_folders = skipped_folders;
    object->name =
        (cg_object_name){keep_text(objects, name.path), keep_text(objects, name.build_id),
                         keep_text(objects, name.cache)};
    return object;
}

void cg_objects_free(cg_objects *objects)
{
    for (size_t i = 0; i < objects->opened.count; i++) {
        cg_object *object = objects->opened.items[i];
        cg_debug_info_free(object->debug_info);
        dwarf_cfi_end(object->eh_frame);
        cg_object_files_close(&object->files);
        free(object->symbols.items);
        free(object);
    }
    free(objects->opened.items);
    cg_pool_free(&objects->keys);
    cg_pool_free(&objects->texts);
}

static const cg_object_files *files_of(cg_object *object)
{
    if (!object->has_found_files)
        object->files =
            cg_object_files_find(object->name, object->symbol_paths, object->skipped_folders);
    object->has_found_files = true;
    return &object->files;
}

const cg_elf_symbols *cg_object_symbols(cg_object *object)
{
    if (!object->has_read_symbols)
        object->symbols = cg_elf_symbols_read(files_of(object));
    object->has_read_symbols = true;
    return &object->symbols;
}

cg_debug_info *cg_object_debug_info(cg_object *object)
{
    if (object->has_read_debug_info)
        return object->debug_info;
    const cg_object_files *files = files_of(object);
    if (files->code)
        object->debug_info = cg_debug_info_new(files->code);
    if (!object->debug_info && files->debug)
        object->debug_info = cg_debug_info_new(files->debug);
    object->has_read_debug_info = true;
    return object->debug_info;
}

Elf *cg_object_code(cg_object *object)
{
    return files_of(object)->code;
}

Dwarf_CFI *cg_object_eh_frame(cg_object *object)
{
    if (!object->has_read_eh_frame && cg_object_code(object))
        object->eh_frame = dwarf_getcfi_elf(cg_object_code(object));
    object->has_read_eh_frame = true;
    return object->eh_frame;
}

bool cg_object_is_at_own_path(cg_object *object)
{
    return files_of(object)->modified_ns != 0;
}

bool cg_object_is_own_file(cg_object *object)
{
    return files_of(object)->is_own_file;
}

/* ---- Addresses */

uint64_t cg_object_base(cg_object *object)
{
    const cg_object_files *files = files_of(object);
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(files->code ? files->code : files->debug, i, &segment); i++) {
        if (segment.p_type == PT_LOAD)
            return segment.p_vaddr;
    }
    return 0;
}

bool cg_object_address_of_offset(cg_object *object, uint64_t offset, uint64_t *address)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(files_of(object)->code, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
            offset - segment.p_offset < segment.p_filesz) {
            *address = offset - segment.p_offset + segment.p_vaddr;
            return true;
        }
    }
    return false;
}

/* The symbol table has the better name for the real function: DWARF may omit its scope. */
void cg_object_frames(cg_object *object, uint64_t address, cg_native_frames *frames)
{
    cg_debug_info_frames(cg_object_debug_info(object), address, frames);
    const cg_elf_symbol *symbol = cg_elf_symbols_find(cg_object_symbols(object), address);
    if (!symbol)
        return;
    if (!frames->count)
        CG_PUSH(*frames, (cg_native_frame){0});
    for (size_t i = 0; i < frames->count; i++) {
        if (i == 0 || !frames->items[i].function)
            frames->items[i].function = symbol->name;
    }
}

/* ---- Objects that give no source lines */

/* A rebuild that only moves lines leaves every symbol in place. Without a build id, the time of the
 * file is the only sign of it. */
static bool is_newer_than(const cg_object_files *files, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISFIFO(status.st_mode) &&
           files->modified_ns >
               (uint64_t)status.st_mtim.tv_sec * CG_BILLION + (uint64_t)status.st_mtim.tv_nsec;
}

cg_object_condition cg_object_check(cg_object *object, const char *profile_path)
{
    const cg_object_files *files = files_of(object);
    if (!files->code && !files->debug)
        return files->has_other_build ? CG_OBJECT_CHANGED : CG_OBJECT_MISSING;
    if (!cg_object_debug_info(object))
        return CG_OBJECT_WITHOUT_DEBUG_INFO;
    if (!object->name.build_id.length && is_newer_than(files, profile_path))
        return CG_OBJECT_NEWER;
    return CG_OBJECT_USABLE;
}

cg_object_condition cg_object_check_build(cg_object *object, const char *profile_path)
{
    const cg_object_files *files = files_of(object);
    if (!files->code)
        return files->has_other_build ? CG_OBJECT_CHANGED : CG_OBJECT_MISSING;
    bool may_have_changed = !object->name.build_id.length && is_newer_than(files, profile_path);
    return may_have_changed ? CG_OBJECT_NEWER : CG_OBJECT_USABLE;
}

static int compare_reports(const void *first, const void *second)
{
    const cg_object_report *a = first, *b = second;
    return strcmp(a->path, b->path);
}

static void list_paths(cg_buffer *out, const cg_object_report *reports, size_t count,
                       cg_object_condition condition)
{
    enum { MOST_NAMED = 3 };
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (reports[i].condition == condition && found++ < MOST_NAMED)
            cg_buffer_format(out, "%s%.200s", found > 1 ? ", " : "", reports[i].path);
    }
    if (found > MOST_NAMED)
        cg_buffer_format(out, " and %zu more", found - MOST_NAMED);
}

void cg_note_unusable_objects(cg_notes *notes, const char *lacking, cg_object_report *reports,
                              size_t count, const char *advice_if_newer)
{
    static const char *const causes[CG_OBJECT_CONDITIONS] = {
        [CG_OBJECT_MISSING] = "not found",
        [CG_OBJECT_CHANGED] = "changed since the recording",
        [CG_OBJECT_NEWER] = "written after the profile, so it may have changed; ",
        [CG_OBJECT_UNCONFIRMED] =
            "not the file that was mapped; if it is a copy, give its folder to -symbol-path",
        [CG_OBJECT_WITHOUT_DEBUG_INFO] =
            "no debugging information; compile with -g, or install it"};
    cg_sort(reports, count, sizeof *reports, compare_reports);
    for (cg_object_condition each = CG_OBJECT_MISSING; each < CG_OBJECT_CONDITIONS; each++) {
        cg_buffer paths = {0};
        list_paths(&paths, reports, count, each);
        if (paths.length)
            cg_note(notes, "no %s for %s: %s%s", lacking, paths.data, causes[each],
                    each == CG_OBJECT_NEWER ? advice_if_newer : "");
        cg_buffer_free(&paths);
    }
}
