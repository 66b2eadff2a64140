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
    cg_pool named; /* the files of the profile's functions */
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

cg_source_files *cg_source_files_new(const cg_profile *profile, const cg_style *style,
                                     bool in_current_folder)
{
    cg_source_files *files = CG_NEW(cg_source_files, 1);
    for (size_t i = 0; i < style->source_path_count; i++)
        add_root(files, style->source_paths[i]);
    if (in_current_folder)
        add_root(files, NULL);
    for (size_t i = 0; i < profile->masters.count; i++)
        cg_pool_add(&files->named, cg_span_of(cg_master_file(&profile->masters.items[i])));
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
    cg_pool_free(&files->named);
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

/* Removes and returns the last part of a path. */
static cg_span take_last_part(cg_span *path)
{
    cg_span part = cg_span_base_name(*path);
    path->length -= CG_MIN(path->length, part.length + 1);
    return part;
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
static bool is_likely(const cg_source_files *files, cg_span name, cg_span found, bool is_library)
{
    size_t parts = common_parts(name, found);
    if (is_library && parts < 2 && cg_span_base_name(name).length < name.length)
        return false;
    for (size_t i = 0; i < files->named.strings.count; i++) {
        if (common_parts(files->named.strings.items[i], found) > parts)
            return false;
    }
    return true;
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

static char *find_tail(const cg_source_files *files, cg_span name, cg_span tail, bool is_library)
{
    cg_buffer path = {0};
    char *real = NULL;
    for (size_t i = 0; !real && i < files->roots.count; i++) {
        cg_buffer_truncate(&path, 0);
        cg_buffer_format(&path, "%s/", files->roots.items[i].real);
        for (size_t at = 0; at < tail.length; at++)
            cg_buffer_add_char(&path, (char)(tail.data[at] == '\\' ? '/' : tail.data[at]));
        real = resolve(files, path.data);
        if (real && !is_likely(files, name, cg_buffer_span(&path), is_library)) {
            free(real);
            real = NULL;
        }
    }
    cg_buffer_free(&path);
    return real;
}

static char *find(const cg_source_files *files, cg_span name, bool is_library)
{
    cg_span_take(&name, "file://");
    char *real = cg_span_starts(name, "/") ? resolve(files, name.data) : NULL;
    cg_span tails[MOST_TAIL_PARTS], head = name;
    size_t count = 0;
    while (head.length && count < MOST_TAIL_PARTS)
        tails[count++] = cg_span_between(take_last_part(&head).data, cg_span_end(name));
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

static const char *read_file(cg_source_file *file, const char *real)
{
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
    file->problem = real ? read_file(file, real) : "was not found";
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
