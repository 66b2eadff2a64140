#include "formats/perf/data/code.h"

#include <sys/utsname.h>

#include "formats/perf/data/files.h"

void cg_perf_code_free(cg_perf_code *code)
{
    for (size_t i = 0; i < code->modules.count; i++)
        cg_perf_ranges_free(&code->modules.items[i].jit_names);
    for (size_t i = 0; i < code->sites.count; i++)
        cg_unwind_rule_free(code->sites.items[i].rule);
    cg_perf_kernel_free(&code->kernel);
    cg_perf_functions_free(&code->functions);
    cg_numbering_free(&code->objects);
    cg_pool_free(&code->site_keys);
    cg_pool_free(&code->paths);
    free(code->modules.items);
    free(code->sites.items);
    free(code->entries.items);
}

/* ---- Modules */

static bool is_anonymous(cg_span path)
{
    static const char *const starts[] = {"//anon", "/dev/zero", "/anon_hugepage", "[stack",
                                         "[heap]", "/SYSV",     "[anon:"};
    for (size_t i = 0; i < CG_COUNT(starts); i++) {
        if (cg_span_starts(path, starts[i]))
            return true;
    }
    return false;
}

/* The vDSO is a part of the kernel. A 32-bit process has another one than ours. */
static void add_build_id(cg_buffer *out, cg_perf_code *code, const cg_perf_mapped *mapped)
{
    cg_buffer_add(out, mapped->build_id.length
                           ? mapped->build_id
                           : cg_perf_setup_build_id(code->kernel.setup, mapped->path));
    if (!out->length && cg_span_is(mapped->path, CG_VDSO) && mapped->mapping.start > UINT32_MAX &&
        cg_perf_kernel_is_running(&code->kernel))
        cg_add_own_vdso_build_id(out);
}

static bool is_from_another_host(const cg_perf_setup *setup)
{
    struct utsname own;
    return setup->host.length && uname(&own) == 0 && !cg_span_is(setup->host, own.nodename);
}

/* Without a build id, a copy in the user's folders is taken on trust. But when two builds are
 * compared it is that of only one, so the very file that ran says which copies are right. And a
 * folder that merely holds the recorded path does not vouch for what was built there since. */
static cg_object *choose_file(cg_perf_code *code, cg_perf_module *module, cg_object_name name)
{
    const cg_reading *reading = code->stack->namer.reading;
    cg_objects *objects = reading->objects;
    cg_object *found = cg_objects_open(objects, name);
    if (name.build_id.length || !objects->symbol_paths.count ||
        is_from_another_host(code->kernel.setup))
        return found;
    cg_object *at_path = cg_objects_open_past(objects, name, objects->symbol_paths.count);
    if (cg_object_is_own_file(found))
        return at_path;
    if (cg_perf_inode_match(module->inode, name.path.data) != CG_INODE_SAME ||
        cg_object_check_build(at_path, reading->input->name) != CG_OBJECT_USABLE)
        return found;
    cg_buffer build_id = {0};
    cg_add_build_id(&build_id, cg_object_code(at_path));
    name.build_id = module->found_build_id =
        cg_pool_span(&code->paths, cg_pool_add(&code->paths, cg_buffer_span(&build_id)));
    cg_buffer_free(&build_id);
    return cg_objects_open(objects, name);
}

cg_object *cg_perf_code_object(cg_perf_code *code, const cg_perf_mapped *mapped)
{
    cg_perf_module module = {.inode = mapped->inode};
    cg_buffer path = {0}, build_id = {0};
    add_build_id(&build_id, code, mapped);
    if (mapped->is_executable && is_anonymous(mapped->path)) {
        module.kind = CG_MODULE_JIT;
        cg_buffer_format(&path, "/tmp/perf-%u.map", mapped->pid);
    } else {
        bool is_file = cg_span_starts(mapped->path, "/") && !is_anonymous(mapped->path);
        module.kind = is_file || build_id.length ? CG_MODULE_OBJECT : CG_MODULE_DATA;
        cg_buffer_add(&path, mapped->path);
    }
    module.path = cg_pool_span(&code->paths, cg_pool_add(&code->paths, cg_buffer_span(&path)));
    module.has_build_id = build_id.length > 0;
    cg_object_name name = {module.path, cg_buffer_span(&build_id), code->kernel.cache};
    module.object = module.kind == CG_MODULE_OBJECT
                        ? choose_file(code, &module, name)
                        : cg_objects_open(code->stack->namer.reading->objects, name);
    if (cg_numbering_add(&code->objects, (uintptr_t)module.object) == code->modules.count)
        CG_PUSH(code->modules, module);
    cg_buffer_free(&path);
    cg_buffer_free(&build_id);
    return module.object;
}

/* Without a build id, the file at the recorded path may be a later one, or another machine's file
 * of the same name. Containers on one machine differ in their host names, but share their files'
 * inodes. */
static cg_object_condition check_module(const cg_perf_code *code, const cg_perf_module *module)
{
    if (!module->has_build_id && cg_object_is_at_own_path(module->object)) {
        cg_inode_match match = cg_perf_inode_match(module->inode, module->path.data);
        if (match == CG_INODE_REUSED)
            return CG_OBJECT_CHANGED;
        if (match == CG_INODE_OTHER_NUMBER && is_from_another_host(code->kernel.setup))
            return CG_OBJECT_MISSING;
    }
    return cg_object_check_build(module->object, code->stack->namer.reading->input->name);
}

static void read_jit_map(cg_perf_module *module)
{
    cg_perf_files files = {0};
    cg_span text;
    if (cg_perf_files_map(&files, module->path.data, &text))
        cg_perf_ranges_add_map(&module->jit_names, text);
    cg_perf_files_free(&files);
}

static void open_module(const cg_perf_code *code, cg_perf_module *module)
{
    module->is_opened = true;
    if (module->kind == CG_MODULE_JIT && !is_from_another_host(code->kernel.setup))
        read_jit_map(module);
    if (module->kind == CG_MODULE_OBJECT)
        module->condition = check_module(code, module);
}

/* ---- Sites */

static void add_entry(cg_perf_code *code, cg_perf_frame frame)
{
    CG_PUSH(code->entries, cg_perf_stack_entry(code->stack, &frame));
}

/* `position` is an offset in an object's file, and otherwise an address. */
static void add_user_entries(cg_perf_code *code, cg_perf_site *site, cg_perf_module *module,
                             uint64_t position, bool is_unwound)
{
    if (!module->is_opened)
        open_module(code, module);
    if (module->kind != CG_MODULE_OBJECT || module->condition != CG_OBJECT_USABLE) {
        cg_span name = cg_perf_ranges_find(&module->jit_names, position);
        add_entry(code, (cg_perf_frame){position, CG_PERF_NO_OFFSET,
                                        name.length ? name : cg_span_of(CG_UNKNOWN_SYMBOL),
                                        module->path});
        return;
    }
    cg_perf_functions_find(&code->functions, module->object, module->path, position, is_unwound);
    size_t count = code->functions.frames.count;
    for (size_t i = 0; i < count; i++) {
        add_entry(code, code->functions.frames.items[i]);
        code->entries.items[code->entries.count - 1].inlined = i + 1 < count;
    }
    code->stack->has_inlined |= count > 1;
    if (cg_object_address_of_offset(module->object, position, &site->address))
        site->object = module->object;
}

cg_id cg_perf_code_site(cg_perf_code *code, const cg_address_space *space, uint64_t address,
                        cg_perf_site_kind kind)
{
    struct {
        uint64_t position;
        cg_id module, kind;
    } key = {address, CG_NONE, kind};
    const cg_mapping *mapping = kind == CG_SITE_USER || kind == CG_SITE_UNWOUND
                                    ? cg_address_space_find(space, address)
                                    : NULL;
    if (mapping) {
        key.module = cg_numbering_find(&code->objects, (uintptr_t)mapping->object);
        if (code->modules.items[key.module].kind == CG_MODULE_OBJECT)
            key.position = address - mapping->start + mapping->file_offset;
    }
    cg_id id = cg_pool_add(&code->site_keys, (cg_span){(const char *)&key, sizeof key});
    if (id < code->sites.count)
        return id;
    cg_perf_site site = {.first_entry = (cg_id)code->entries.count};
    cg_span unknown = cg_span_of(CG_UNKNOWN_SYMBOL);
    if (mapping)
        add_user_entries(code, &site, &code->modules.items[key.module], key.position,
                         kind == CG_SITE_UNWOUND);
    else if (kind == CG_SITE_KERNEL)
        add_entry(code, cg_perf_kernel_frame(&code->kernel, address));
    else
        add_entry(code, (cg_perf_frame){address, CG_PERF_NO_OFFSET, unknown, unknown});
    site.entry_count = (cg_id)code->entries.count - site.first_entry;
    CG_PUSH(code->sites, site);
    return id;
}

void cg_perf_code_note_unnamed(const cg_perf_code *code)
{
    cg_notes *notes = code->stack->namer.reading->notes;
    cg_object_report *reports = CG_NEW(cg_object_report, code->modules.count);
    for (size_t i = 0; i < code->modules.count; i++)
        reports[i] =
            (cg_object_report){code->modules.items[i].path.data, code->modules.items[i].condition};
    cg_note_unusable_objects(notes, "function names", reports, code->modules.count,
                             "record with --buildid-mmap");
    free(reports);
    if (code->kernel.has_looked && !code->kernel.symbols.count)
        cg_note(notes, "no function names for the kernel: the recording may be of another kernel "
                       "or boot, or /proc/kallsyms hides its addresses");
}
