#include "sources/folders.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cg/base/text.h"

enum { MOST_FILE_BYTES = 64 << 20, MOST_TAIL_PARTS = 32 };

void cg_folders_free(cg_folders *folders)
{
    for (size_t i = 0; i < folders->allowed.count; i++)
        free(folders->allowed.items[i].real);
    free(folders->allowed.items);
    cg_pool_free(&folders->searched);
    cg_pool_free(&folders->named_tails);
}

/* py-spy gives the path of an installed file from site-packages down, but people know their virtual
 * environment by its top folder. Windows spells it Lib/site-packages. */
static void search_python_packages(cg_folders *folders, const char *real)
{
    static const char *const places[] = {"/lib*/*/site-packages", "/Lib/site-packages"};
    for (size_t i = 0; i < CG_COUNT(places); i++) {
        cg_buffer pattern = {0};
        for (const char *c = real; *c; c++)
            cg_buffer_format(&pattern, "%s%c", cg_is_one_of(*c, "*?[\\") ? "\\" : "", *c);
        cg_buffer_add_text(&pattern, places[i]);
        glob_t found = {0};
        if (glob(pattern.data, 0, NULL, &found) == 0) {
            for (size_t at = 0; at < found.gl_pathc; at++)
                cg_pool_add(&folders->searched, cg_span_of(found.gl_pathv[at]));
        }
        globfree(&found);
        cg_buffer_free(&pattern);
    }
}

void cg_folders_allow(cg_folders *folders, const char *typed)
{
    char *real = realpath(typed ? typed : ".", NULL);
    if (!real)
        return;
    CG_PUSH(folders->allowed, (cg_allowed_folder){typed, real});
    cg_pool_add(&folders->searched, cg_span_of(real));
    search_python_packages(folders, real);
}

/* Removes and returns the last part of a path. */
static cg_span take_last_part(cg_span *path)
{
    cg_span part = cg_span_base_name(*path);
    path->length -= CG_MIN(path->length, part.length + 1);
    return part;
}

/* Lists the trailing parts of a path, from its base name up, and returns how many there are. */
static size_t list_tails(cg_span path, cg_span tails[MOST_TAIL_PARTS])
{
    size_t count = 0;
    for (cg_span head = path; head.length && count < MOST_TAIL_PARTS;)
        tails[count++] = cg_span_between(take_last_part(&head).data, cg_span_end(path));
    return count;
}

static void add_with_forward_slashes(cg_buffer *out, cg_span path)
{
    for (size_t at = 0; at < path.length; at++)
        cg_buffer_add_char(out, (char)(path.data[at] == '\\' ? '/' : path.data[at]));
}

void cg_folders_expect(cg_folders *folders, cg_span name)
{
    cg_buffer path = {0};
    cg_span tails[MOST_TAIL_PARTS];
    add_with_forward_slashes(&path, name);
    for (size_t count = list_tails(cg_buffer_span(&path), tails); count--;)
        cg_pool_add(&folders->named_tails, tails[count]);
    cg_buffer_free(&path);
}

/* Returns the allowed folder that a resolved path lies under, or NULL. *rest gets the remainder of
 * the path. */
static const cg_allowed_folder *folder_above(const cg_folders *folders, const char *real,
                                             cg_span *rest)
{
    for (size_t i = 0; i < folders->allowed.count; i++) {
        const cg_allowed_folder *folder = &folders->allowed.items[i];
        *rest = cg_span_of(real);
        if (cg_span_take(rest, folder->real) &&
            (strcmp(folder->real, "/") == 0 || cg_span_take(rest, "/")))
            return folder;
    }
    return NULL;
}

static size_t common_parts(cg_span a, cg_span b)
{
    size_t count = 0;
    while (a.length && b.length && cg_span_equal(take_last_part(&a), take_last_part(&b)))
        count++;
    return count;
}

/* Whether the file that was found is probably the one named. It is not if another of the profile's
 * files matches it better: lib/a.c is not taken for util/a.c if the profile names both. */
static bool is_likely(cg_folders *folders, cg_span name, cg_span found, bool is_library)
{
    size_t parts = common_parts(name, found);
    if (is_library && parts < 2 && cg_span_base_name(name).length < name.length)
        return false;
    cg_span tails[MOST_TAIL_PARTS];
    return parts >= list_tails(found, tails) ||
           cg_pool_find(&folders->named_tails, tails[parts]) == CG_NONE;
}

static bool ends_with_any(cg_span text, const char *const *endings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (cg_span_ends(text, endings[i]))
            return true;
    }
    return false;
}

/* Hidden folders such as .venv and .cargo hold both credentials and code, so there only a file in a
 * programming language is read. */
bool cg_path_may_hold_secrets(cg_span path)
{
    static const char *const settings[] = {
        ".env",        ".pem",        ".key", ".json",  ".yaml",   ".yml",
        ".toml",       ".ini",        ".cfg", ".conf",  ".tfvars", ".tfstate",
        ".properties", "credentials", "_rsa", "_ecdsa", "_ed25519"};
    static const char *const code[] = {".c",      ".h",       ".cc",     ".cpp",  ".hpp", ".rs",
                                       ".go",     ".py",      ".rb",     ".js",   ".mjs", ".cjs",
                                       ".ts",     ".hs",      ".php",    ".java", ".jsx", ".tsx",
                                       ".js.map", ".mjs.map", ".cjs.map"};
    if (cg_span_starts(cg_span_base_name(path), ".") ||
        ends_with_any(path, settings, CG_COUNT(settings)))
        return true;
    bool is_in_hidden_folder = cg_span_starts(path, ".") || cg_span_find(path, "/.");
    return is_in_hidden_folder && !ends_with_any(path, code, CG_COUNT(code));
}

/* The resolved path, if it is a regular file that may be read; else NULL. The caller frees it. */
static char *resolve(const cg_folders *folders, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    char *real = realpath(path, NULL);
    cg_span rest;
    if (real && folder_above(folders, real, &rest))
        return real;
    free(real);
    return NULL;
}

static char *find_tail(cg_folders *folders, cg_span name, cg_span tail, bool is_library)
{
    cg_buffer path = {0};
    char *real = NULL;
    for (size_t i = 0; !real && i < folders->searched.strings.count; i++) {
        cg_buffer_truncate(&path, 0);
        cg_buffer_format(&path, "%s/", cg_pool_text(&folders->searched, (cg_id)i));
        add_with_forward_slashes(&path, tail);
        real = resolve(folders, path.data);
        if (real && !is_likely(folders, name, cg_buffer_span(&path), is_library)) {
            free(real);
            real = NULL;
        }
    }
    cg_buffer_free(&path);
    return real;
}

char *cg_folders_find(cg_folders *folders, const char *name, bool is_library)
{
    cg_span path = cg_span_of(name);
    cg_span_take(&path, "file://");
    char *real = cg_span_starts(path, "/") ? resolve(folders, path.data) : NULL;
    cg_span tails[MOST_TAIL_PARTS];
    size_t count = list_tails(path, tails);
    while (!real && count)
        real = find_tail(folders, path, tails[--count], is_library);
    return real;
}

static const char *read_open_file(int descriptor, cg_buffer *bytes)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return "cannot be read";
    size_t size = (size_t)status.st_size;
    if (size > MOST_FILE_BYTES)
        return "is larger than 64 MiB";
    return read(descriptor, cg_buffer_extend(bytes, size), size) == status.st_size
               ? NULL
               : "cannot be read";
}

bool cg_folders_may_read(const cg_folders *folders, const char *real)
{
    cg_span below_folder;
    return folder_above(folders, real, &below_folder) && !cg_path_may_hold_secrets(below_folder);
}

const char *cg_folders_read(const cg_folders *folders, const char *real, cg_buffer *bytes)
{
    if (!cg_folders_may_read(folders, real))
        return "is not shown, because hidden files and settings may hold secrets";
    int descriptor = open(real, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        return "cannot be read";
    const char *problem = read_open_file(descriptor, bytes);
    close(descriptor);
    return problem;
}

void cg_folders_add_typed_path(cg_buffer *out, const cg_folders *folders, const char *real)
{
    cg_span rest = {0};
    const cg_allowed_folder *folder = folder_above(folders, real, &rest);
    if (folder && folder->typed) {
        cg_text_add_clean(out, cg_span_of(folder->typed));
        cg_buffer_add_text(out, cg_span_ends(cg_span_of(folder->typed), "/") ? "" : "/");
    }
    cg_text_add_clean(out, rest);
}
