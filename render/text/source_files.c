#include "render/text/source_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_FILE_BYTES = 64 << 20, MOST_LINE_BYTES = 240, MOST_TAIL_PARTS = 32, TAB_WIDTH = 4 };

typedef struct {
    const char *typed; /* NULL for the current folder */
    char *real;
} root;

struct cg_source_files {
    CG_ARRAY(root) roots;
    cg_pool named_tails; /* every trailing part of the files of the profile's functions */
    cg_pool asked;
    CG_ARRAY(cg_source_file *) answers; /* the result for each name in `asked` */
    cg_pool texts;
};

static void add_root(cg_source_files *files, const char *typed)
{
    char *real = realpath(typed ? typed : ".", NULL);
    if (real)
        CG_PUSH(files->roots, (root){typed, real});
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

static void index_tails(cg_source_files *files, const cg_profile *profile)
{
    cg_pool names = {0};
    for (size_t i = 0; i < profile->masters.count; i++)
        cg_pool_add(&names, cg_span_of(cg_master_file(&profile->masters.items[i])));
    cg_buffer path = {0};
    for (size_t i = 0; i < names.strings.count; i++) {
        cg_span tails[MOST_TAIL_PARTS];
        cg_buffer_truncate(&path, 0);
        add_with_forward_slashes(&path, names.strings.items[i]);
        for (size_t count = list_tails(cg_buffer_span(&path), tails); count--;)
            cg_pool_add(&files->named_tails, tails[count]);
    }
    cg_buffer_free(&path);
    cg_pool_free(&names);
}

cg_source_files *cg_source_files_new(const cg_profile *profile, const cg_style *style,
                                     bool in_current_folder)
{
    cg_source_files *files = CG_NEW(cg_source_files, 1);
    for (size_t i = 0; i < style->source_path_count; i++)
        add_root(files, style->source_paths[i]);
    if (in_current_folder)
        add_root(files, NULL);
    if (files->roots.count)
        index_tails(files, profile);
    return files;
}

void cg_source_files_free(cg_source_files *files)
{
    for (size_t i = 0; i < files->roots.count; i++)
        free(files->roots.items[i].real);
    for (size_t i = 0; i < files->answers.count; i++) {
        free(files->answers.items[i]->lines.items);
        free(files->answers.items[i]->bytes);
        free(files->answers.items[i]);
    }
    free(files->roots.items);
    free(files->answers.items);
    cg_pool_free(&files->named_tails);
    cg_pool_free(&files->asked);
    cg_pool_free(&files->texts);
    free(files);
}

/* Returns the allowed folder that a resolved path lies under, or NULL. *rest gets the remainder of
 * the path. */
static const root *root_above(const cg_source_files *files, const char *real, cg_span *rest)
{
    for (size_t i = 0; i < files->roots.count; i++) {
        const root *folder = &files->roots.items[i];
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
static bool is_likely(cg_source_files *files, cg_span name, cg_span found, bool is_library)
{
    size_t parts = common_parts(name, found);
    if (is_library && parts < 2 && cg_span_base_name(name).length < name.length)
        return false;
    cg_span tails[MOST_TAIL_PARTS];
    return parts >= list_tails(found, tails) ||
           cg_pool_find(&files->named_tails, tails[parts]) == CG_NONE;
}

static bool ends_with_any(cg_span text, const char *const *endings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (cg_span_ends(text, endings[i]))
            return true;
    }
    return false;
}

/* Whether a path below an allowed folder may lead to credentials rather than code. Hidden folders
 * such as .venv and .cargo hold both, so there only a file in a programming language is read. */
static bool may_hold_secrets(cg_span path)
{
    static const char *const settings[] = {
        ".env",        ".pem",        ".key", ".json",  ".yaml",   ".yml",
        ".toml",       ".ini",        ".cfg", ".conf",  ".tfvars", ".tfstate",
        ".properties", "credentials", "_rsa", "_ecdsa", "_ed25519"};
    static const char *const code[] = {".c",  ".h",  ".cc",  ".cpp", ".hpp", ".rs",
                                       ".go", ".py", ".rb",  ".js",  ".mjs", ".cjs",
                                       ".ts", ".hs", ".php", ".java"};
    if (cg_span_starts(cg_span_base_name(path), ".") ||
        ends_with_any(path, settings, CG_COUNT(settings)))
        return true;
    bool is_in_hidden_folder = cg_span_starts(path, ".") || cg_span_find(path, "/.");
    return is_in_hidden_folder && !ends_with_any(path, code, CG_COUNT(code));
}

/* The resolved path, if it is a regular file that may be read; else NULL. The caller frees it. */
static char *resolve(const cg_source_files *files, const char *path)
{
    char *real = realpath(path, NULL);
    struct stat status;
    cg_span rest;
    if (real && root_above(files, real, &rest) && stat(real, &status) == 0 &&
        S_ISREG(status.st_mode))
        return real;
    free(real);
    return NULL;
}

static char *find_tail(cg_source_files *files, cg_span name, cg_span tail, bool is_library)
{
    cg_buffer path = {0};
    char *real = NULL;
    for (size_t i = 0; !real && i < files->roots.count; i++) {
        cg_buffer_truncate(&path, 0);
        cg_buffer_format(&path, "%s/", files->roots.items[i].real);
        add_with_forward_slashes(&path, tail);
        real = resolve(files, path.data);
        if (real && !is_likely(files, name, cg_buffer_span(&path), is_library)) {
            free(real);
            real = NULL;
        }
    }
    cg_buffer_free(&path);
    return real;
}

static char *find(cg_source_files *files, cg_span name, bool is_library)
{
    cg_span_take(&name, "file://");
    char *real = cg_span_starts(name, "/") ? resolve(files, name.data) : NULL;
    cg_span tails[MOST_TAIL_PARTS];
    size_t count = list_tails(name, tails);
    while (!real && count)
        real = find_tail(files, name, tails[--count], is_library);
    return real;
}

/* Returns the problem, or NULL. */
static const char *read_open_file(cg_source_file *file, int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return "cannot be read";
    if (status.st_size > MOST_FILE_BYTES)
        return "is larger than 64 MiB";
    file->bytes = cg_allocate((size_t)status.st_size + 1, 1);
    if (read(descriptor, file->bytes, (size_t)status.st_size) != status.st_size)
        return "cannot be read";
    cg_span text = {file->bytes, (size_t)status.st_size};
    if (cg_span_has(text, 0))
        return "is binary or UTF-16, not UTF-8 text";
    cg_span_take(&text, "\xef\xbb\xbf");
    while (text.length)
        CG_PUSH(file->lines, cg_span_take_line(&text));
    return NULL;
}

static const char *read_file(const cg_source_files *files, cg_source_file *file, const char *real)
{
    cg_span below_root;
    if (!root_above(files, real, &below_root) || may_hold_secrets(below_root))
        return "is not shown, because hidden files and settings may hold secrets";
    int descriptor = open(real, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        return "cannot be read";
    const char *problem = read_open_file(file, descriptor);
    close(descriptor);
    return problem;
}

static const char *as_typed(cg_source_files *files, const char *real)
{
    cg_span rest;
    const char *typed = root_above(files, real, &rest)->typed;
    cg_buffer path = {0};
    cg_text_add_clean(&path, cg_span_of(typed));
    if (typed && !cg_span_ends(cg_span_of(typed), "/"))
        cg_buffer_add_char(&path, '/');
    cg_text_add_clean(&path, rest);
    const char *text = cg_pool_intern(&files->texts, cg_buffer_span(&path));
    cg_buffer_free(&path);
    return text;
}

const cg_source_file *cg_source_files_get(cg_source_files *files, const char *name, bool is_library)
{
    cg_id id = cg_pool_add(&files->asked, cg_span_of(name));
    if (id < files->answers.count)
        return files->answers.items[id];
    cg_source_file *file = CG_NEW(cg_source_file, 1);
    CG_PUSH(files->answers, file);
    char *real = find(files, cg_span_of(name), is_library);
    file->path = real ? as_typed(files, real) : NULL;
    file->problem = real ? read_file(files, file, real) : "was not found";
    free(real);
    return file;
}

void cg_source_file_add_line(cg_buffer *out, const cg_source_file *file, uint32_t line)
{
    if (!line || line > file->lines.count)
        return;
    cg_span whole = file->lines.items[line - 1], before;
    while (whole.length && cg_is_space(whole.data[whole.length - 1]))
        whole.length--;
    cg_span rest = cg_text_head(whole, MOST_LINE_BYTES);
    bool is_cut = rest.length < whole.length;
    size_t column = 0;
    while (cg_span_cut(rest, "\t", &before, &rest)) {
        cg_text_add_clean(out, before);
        column += cg_text_width(before);
        do
            cg_buffer_add_char(out, ' ');
        while (++column % TAB_WIDTH);
    }
    cg_text_add_clean(out, rest);
    cg_buffer_add_text(out, is_cut ? "\xe2\x80\xa6" : "");
}
