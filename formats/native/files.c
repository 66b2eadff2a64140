/* libdwfl could find the debug files for us, but it asks debuginfod servers for those that are
 * missing, and we never use the network. */
#include "formats/native/files.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>
#ifdef __linux__
#include <link.h>
#include <sys/auxv.h>
#endif

#include "cg/base/buffer.h"
#include "cg/base/cost.h"
#include "formats/native/mini_debug_info.h"

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

/* How the right file is recognized: by its build id if that is known, or else by its checksum if
 * that is known. */
typedef struct {
    cg_span build_id;
    bool has_checksum;
    GElf_Word checksum;
    struct stat *status; /* if not NULL, gets that of the file that is found */
} identity;

/* Returns NULL unless the path is a regular ELF file. That is checked before the file is opened,
 * because opening a device can have side effects. */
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

void cg_add_build_id(cg_buffer *out, Elf *file)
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
    cg_add_build_id(&own, file);
    /* Profilers keep 20 bytes, and may pad a shorter id with zeros. */
    enum { KEPT_DIGITS = 40 };
    cg_buffer_truncate(&own, CG_MIN(own.length, CG_MAX(sought.build_id.length, KEPT_DIGITS)));
    while (own.length && own.length < sought.build_id.length)
        cg_buffer_add_char(&own, '0');
    bool is_same = cg_span_equal(cg_buffer_span(&own), sought.build_id);
    cg_buffer_free(&own);
    return is_same;
}

/* Sets *found to the file at this path if that is the right one. Does nothing if *found is set
 * already. */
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
    if (*found && sought.status)
        *sought.status = status;
    cg_buffer_free(&path);
}

static void try_build_id(Elf **found, cg_span id, cg_span folder, const char *ending)
{
    if (id.length > 2 && folder.length)
        try_path(found, (identity){.build_id = id}, "%.*s/.build-id/%.2s/%.*s%s",
                 (int)folder.length, folder.data, id.data, (int)id.length - 2, id.data + 2, ending);
}

static void try_debug_link(cg_object_files *files, cg_span path, cg_span build_id)
{
    identity sought = {build_id, .has_checksum = true};
    const char *link = dwelf_elf_gnu_debuglink(files->code, &sought.checksum);
    cg_span own_name = cg_span_base_name(path);
    int folder = (int)(path.length - own_name.length);
    if (!link)
        return;
    if (!cg_span_is(own_name, link))
        try_path(&files->debug, sought, "%.*s%s", folder, path.data, link);
    try_path(&files->debug, sought, "%.*s.debug/%s", folder, path.data, link);
    try_path(&files->debug, sought, SYSTEM_DEBUG_FOLDER "%.*s%s", folder, path.data, link);
}

static Elf *open_own_vdso(void)
{
#ifdef __linux__
    ElfW(Ehdr) *header =
        (ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR); /* NOLINT(performance-no-int-to-ptr) */
    elf_version(EV_CURRENT);
    if (header)
        return elf_memory((char *)header,
                          header->e_shoff + (size_t)header->e_shnum * header->e_shentsize);
#endif
    return NULL;
}

void cg_add_own_vdso_build_id(cg_buffer *out)
{
    Elf *file = open_own_vdso();
    if (file)
        cg_add_build_id(out, file);
    elf_end(file);
}

static void find_vdso(cg_object_files *files, cg_object_name name)
{
    Elf *own = name.build_id.length ? open_own_vdso() : NULL;
    if (own && has_identity(own, (identity){.build_id = name.build_id}))
        files->code = own;
    else
        elf_end(own);
    try_build_id(&files->code, name.build_id, name.cache, "/vdso");
}

/* A folder may be the root of a file system, hold the objects themselves, or be a build-id folder
 * of perf's. */
static void try_folder(Elf **found, cg_object_name name, const char *folder, struct stat *status)
{
    identity sought = {.build_id = name.build_id, .status = status};
    cg_span file = cg_span_base_name(name.path);
    try_path(found, sought, "%s/%.*s", folder, (int)name.path.length, name.path.data);
    try_path(found, sought, "%s/%.*s", folder, (int)file.length, file.data);
    try_build_id(found, name.build_id, cg_span_of(folder), "/elf");
}

static void find_code(cg_object_files *files, cg_object_name name, cg_symbol_paths paths,
                      size_t skipped_folders)
{
    struct stat copy = {0}, status;
    for (size_t i = skipped_folders; i < paths.count; i++)
        try_folder(&files->code, name, paths.folders[i], &copy);
    cg_buffer path = {0};
    cg_buffer_add(&path, name.path);
    files->is_own_file = files->code && stat(cg_buffer_text(&path), &status) == 0 &&
                         status.st_dev == copy.st_dev && status.st_ino == copy.st_ino;
    Elf *file = files->code ? NULL : open_elf(cg_buffer_text(&path), &status);
    cg_buffer_free(&path);
    if (files->code)
        return;
    if (file && has_identity(file, (identity){.build_id = name.build_id})) {
        files->code = file;
        files->is_own_file = true;
        files->modified_ns =
            (uint64_t)status.st_mtim.tv_sec * CG_BILLION + (uint64_t)status.st_mtim.tv_nsec;
        return;
    }
    files->has_other_build = file != NULL;
    elf_end(file);
    try_build_id(&files->code, name.build_id, name.cache, "/elf");
}

static void try_debug_folder(cg_object_files *files, cg_span id, const char *folder)
{
    cg_buffer below = {0};
    cg_buffer_format(&below, "%s" SYSTEM_DEBUG_FOLDER, folder);
    try_build_id(&files->debug, id, cg_buffer_span(&below), ".debug");
    try_build_id(&files->debug, id, cg_span_of(folder), ".debug");
    try_build_id(&files->debug, id, cg_span_of(folder), "/debug");
    cg_buffer_free(&below);
    identity sought = {id, .has_checksum = true};
    const char *link = files->code ? dwelf_elf_gnu_debuglink(files->code, &sought.checksum) : NULL;
    if (link)
        try_path(&files->debug, sought, "%s/%s", folder, link);
}

static void find_debug_file(cg_object_files *files, cg_object_name name, cg_symbol_paths paths)
{
    cg_buffer own_id = {0};
    if (files->code)
        cg_add_build_id(&own_id, files->code);
    cg_span id = files->code ? cg_buffer_span(&own_id) : name.build_id;
    for (size_t i = 0; i < paths.count; i++)
        try_debug_folder(files, id, paths.folders[i]);
    try_build_id(&files->debug, id, cg_span_of(SYSTEM_DEBUG_FOLDER), ".debug");
    try_build_id(&files->debug, id, name.cache, "/debug");
    if (files->code)
        try_debug_link(files, name.path, id);
    cg_buffer_free(&own_id);
}

cg_object_files cg_object_files_find(cg_object_name name, cg_symbol_paths paths,
                                     size_t skipped_folders)
{
    cg_object_files files = {0};
    if (cg_span_is(name.path, CG_VDSO))
        find_vdso(&files, name);
    else
        find_code(&files, name, paths, skipped_folders);
    find_debug_file(&files, name, paths);
    if (files.code && !files.debug)
        files.mini_debug = cg_mini_debug_info_open(files.code, &files.mini_debug_bytes);
    return files;
}

void cg_object_files_close(cg_object_files *files)
{
    elf_end(files->code);
    elf_end(files->debug);
    elf_end(files->mini_debug);
    cg_buffer_free(&files->mini_debug_bytes);
}
