/* libdwfl could find the debug files, but it asks debuginfod servers for those that it misses. */
#include "formats/input/objects.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "cg/base/buffer.h"
#include "cg/base/cost.h"

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

struct cg_object {
    cg_object_state state;
    Elf *code, *debug; /* each may be NULL */
    uint64_t modified_ns;
    bool has_read_symbols, has_read_debug_info;
    CG_ARRAY(cg_object_symbol) symbols;
    cg_debug_info *debug_info;
};

/* What a file must have to be the one sought: the build id if there is one, else any checksum. */
typedef struct {
    cg_span build_id;
    bool has_checksum;
    GElf_Word checksum;
} identity;

/* NULL unless it is a regular ELF file. Merely opening a device can have effects. */
static Elf *open_elf(const char *path, struct stat *status)
{
    if (stat(path, status) != 0 || !S_ISREG(status->st_mode) || !status->st_size)
        return NULL;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *file = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    if (file && (elf_kind(file) != ELF_K_ELF || elf_cntl(file, ELF_C_FDREAD) != 0)) {
        elf_end(file);
        file = NULL;
    }
    close(descriptor);
    return file;
}

static void add_build_id(cg_buffer *out, Elf *file)
{
    const void *bytes;
    ssize_t length = dwelf_elf_gnu_build_id(file, &bytes);
    for (ssize_t i = 0; i < length; i++)
        cg_buffer_format(out, "%02x", ((const unsigned char *)bytes)[i]);
}

static bool has_identity(Elf *file, identity sought)
{
    if (!sought.build_id.length) {
        size_t size = 0;
        const char *bytes = elf_rawfile(file, &size);
        return !sought.has_checksum || crc32_z(0, (const Bytef *)bytes, size) == sought.checksum;
    }
    cg_buffer own = {0};
    add_build_id(&own, file);
    /* Profilers keep 20 bytes, and may pad a shorter id with zeros. */
    enum { KEPT_DIGITS = 40 };
    cg_buffer_truncate(&own, CG_MIN(own.length, CG_MAX(sought.build_id.length, KEPT_DIGITS)));
    while (own.length && own.length < sought.build_id.length)
        cg_buffer_add_char(&own, '0');
    bool is_same = cg_span_equal(cg_buffer_span(&own), sought.build_id);
    cg_buffer_free(&own);
    return is_same;
}

/* Unless *found is set already, sets it to the file at this path, if that is the one sought. */
__attribute__((format(printf, 3, 4))) static void try_path(Elf **found, identity sought,
                                                           const char *format, ...)
{
    if (*found)
        return;
    cg_buffer path = {0};
    va_list arguments;
    va_start(arguments, format);
    cg_buffer_vformat(&path, format, arguments);
    va_end(arguments);
    struct stat status;
    Elf *file = open_elf(path.data, &status);
    if (file && has_identity(file, sought))
        *found = file;
    else
        elf_end(file);
    cg_buffer_free(&path);
}

static void try_build_id(Elf **found, cg_span id, cg_span folder, const char *ending)
{
    if (id.length > 2 && folder.length)
        try_path(found, (identity){.build_id = id}, "%.*s/.build-id/%.2s/%.*s%s",
                 (int)folder.length, folder.data, id.data, (int)id.length - 2, id.data + 2, ending);
}

static void try_debug_link(cg_object *object, cg_span path, cg_span build_id)
{
    identity sought = {build_id, .has_checksum = true};
    const char *link = dwelf_elf_gnu_debuglink(object->code, &sought.checksum);
    cg_span own_name = cg_span_base_name(path);
    int folder = (int)(path.length - own_name.length);
    if (!link)
        return;
    if (!cg_span_is(own_name, link))
        try_path(&object->debug, sought, "%.*s%s", folder, path.data, link);
    try_path(&object->debug, sought, "%.*s.debug/%s", folder, path.data, link);
    try_path(&object->debug, sought, SYSTEM_DEBUG_FOLDER "%.*s%s", folder, path.data, link);
}

static void find_code(cg_object *object, cg_object_name name)
{
    cg_buffer path = {0};
    cg_buffer_add(&path, name.path);
    struct stat status;
    Elf *file = open_elf(cg_buffer_text(&path), &status);
    cg_buffer_free(&path);
    object->state = file ? CG_OBJECT_CHANGED : CG_OBJECT_MISSING;
    if (file && has_identity(file, (identity){.build_id = name.build_id})) {
        object->code = file;
        object->modified_ns =
            (uint64_t)status.st_mtim.tv_sec * CG_BILLION + (uint64_t)status.st_mtim.tv_nsec;
        return;
    }
    elf_end(file);
    try_build_id(&object->code, name.build_id, name.cache, "/elf");
}

static void find_debug_file(cg_object *object, cg_object_name name)
{
    cg_buffer own_id = {0};
    if (object->code)
        add_build_id(&own_id, object->code);
    cg_span id = object->code ? cg_buffer_span(&own_id) : name.build_id;
    try_build_id(&object->debug, id, cg_span_of(SYSTEM_DEBUG_FOLDER), ".debug");
    try_build_id(&object->debug, id, name.cache, "/debug");
    if (object->code)
        try_debug_link(object, name.path, id);
    cg_buffer_free(&own_id);
}

cg_object *cg_objects_open(cg_objects *objects, cg_object_name name)
{
    cg_buffer key = {0};
    cg_buffer_add(&key, name.build_id);
    cg_buffer_add_char(&key, ' ');
    cg_buffer_add(&key, name.path);
    cg_id id = cg_pool_add(&objects->keys, cg_buffer_span(&key));
    cg_buffer_free(&key);
    if (id < objects->opened.count)
        return objects->opened.items[id];
    cg_object *object = CG_NEW(cg_object, 1);
    CG_PUSH(objects->opened, object);
    find_code(object, name);
    find_debug_file(object, name);
    if (object->code || object->debug)
        object->state = CG_OBJECT_FOUND;
    return object;
}

void cg_objects_free(cg_objects *objects)
{
    for (size_t i = 0; i < objects->opened.count; i++) {
        cg_object *object = objects->opened.items[i];
        cg_debug_info_free(object->debug_info);
        elf_end(object->code);
        elf_end(object->debug);
        free(object->symbols.items);
        free(object);
    }
    free(objects->opened.items);
    cg_pool_free(&objects->keys);
}

cg_object_state cg_object_state_of(const cg_object *object)
{
    return object->state;
}

uint64_t cg_object_modified_ns(const cg_object *object)
{
    return object->modified_ns;
}

uint64_t cg_object_base(const cg_object *object)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(object->code ? object->code : object->debug, i, &segment); i++) {
        if (segment.p_type == PT_LOAD)
            return segment.p_vaddr;
    }
    return 0;
}

bool cg_object_address_of_offset(const cg_object *object, uint64_t offset, uint64_t *address)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(object->code, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
            offset - segment.p_offset < segment.p_filesz) {
            *address = offset - segment.p_offset + segment.p_vaddr;
            return true;
        }
    }
    return false;
}

/* Labels in assembly have no type. Those with a $ mark kinds of code on ARM and RISC-V. */
static bool is_code(Elf *file, const GElf_Sym *symbol, const char *name)
{
    int type = GELF_ST_TYPE(symbol->st_info);
    GElf_Shdr section;
    if (!name || !name[0] || symbol->st_shndx == SHN_UNDEF)
        return false;
    return type == STT_FUNC || type == STT_GNU_IFUNC ||
           (type == STT_NOTYPE && name[0] != '$' &&
            gelf_getshdr(elf_getscn(file, symbol->st_shndx), &section) &&
            section.sh_flags & SHF_EXECINSTR);
}

static void add_symbols(cg_object *object, Elf *file)
{
    GElf_Ehdr about;
    if (!gelf_getehdr(file, &about))
        return;
    uint64_t thumb_bit = about.e_machine == EM_ARM;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        Elf_Data *table = elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(table, i, &symbol); i++) {
            const char *name = elf_strptr(file, header.sh_link, symbol.st_name);
            if (is_code(file, &symbol, name))
                CG_PUSH(object->symbols,
                        (cg_object_symbol){name, symbol.st_value & ~thumb_bit, symbol.st_size});
        }
    }
}

static int compare_symbols(const void *first, const void *second)
{
    const cg_object_symbol *a = first, *b = second;
    if (a->start != b->start)
        return CG_COMPARE(a->start, b->start);
    if (a->size != b->size)
        return CG_COMPARE(a->size, b->size);
    int order = CG_COMPARE(strspn(b->name, "_"), strspn(a->name, "_"));
    if (!order)
        order = CG_COMPARE(strlen(b->name), strlen(a->name));
    return order ? order : strcmp(b->name, a->name);
}

const cg_object_symbol *cg_object_symbols(cg_object *object, size_t *count)
{
    if (!object->has_read_symbols) {
        add_symbols(object, object->code);
        add_symbols(object, object->debug);
        cg_sort(object->symbols.items, object->symbols.count, sizeof(cg_object_symbol),
                compare_symbols);
        object->has_read_symbols = true;
    }
    *count = object->symbols.count;
    return object->symbols.items;
}

const cg_object_symbol *cg_object_symbol_at(cg_object *object, uint64_t address)
{
    size_t low = 0, high;
    const cg_object_symbol *symbols = cg_object_symbols(object, &high);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (symbols[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const cg_object_symbol *last = low ? &symbols[low - 1] : NULL;
    return last && address - last->start < CG_MAX(last->size, 1) ? last : NULL;
}

cg_debug_info *cg_object_debug_info(cg_object *object)
{
    if (!object->has_read_debug_info && object->code)
        object->debug_info = cg_debug_info_new(object->code);
    if (!object->has_read_debug_info && !object->debug_info && object->debug)
        object->debug_info = cg_debug_info_new(object->debug);
    object->has_read_debug_info = true;
    return object->debug_info;
}
