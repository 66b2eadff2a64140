#include "render/text/source_files.h"

#include "sources/embedded.h"
#include "sources/folders.h"

enum { MOST_LINE_BYTES = 240, TAB_WIDTH = 4 };

struct cg_source_files {
    cg_folders folders;
    cg_embedded *embedded;
    cg_pool asked;
    CG_ARRAY(cg_source_file *) answers; /* the result for each name in `asked` */
    cg_pool texts;
};

static void expect_files(cg_source_files *files, const cg_profile *profile)
{
    cg_pool names = {0};
    for (size_t i = 0; i < profile->masters.count; i++)
        cg_pool_add(&names, cg_span_of(cg_master_file(&profile->masters.items[i])));
    for (size_t i = 0; i < names.strings.count; i++)
        cg_folders_expect(&files->folders, names.strings.items[i]);
    cg_pool_free(&names);
}

cg_source_files *cg_source_files_new(const cg_profile *profile, const cg_style *style,
                                     bool in_current_folder)
{
    cg_source_files *files = CG_NEW(cg_source_files, 1);
    files->embedded = style->embedded;
    for (size_t i = 0; i < style->source_path_count; i++)
        cg_folders_allow(&files->folders, style->source_paths[i]);
    if (in_current_folder)
        cg_folders_allow(&files->folders, NULL);
    if (files->folders.allowed.count)
        expect_files(files, profile);
    return files;
}

void cg_source_files_free(cg_source_files *files)
{
    for (size_t i = 0; i < files->answers.count; i++) {
        free(files->answers.items[i]->lines.items);
        cg_buffer_free(&files->answers.items[i]->bytes);
        free(files->answers.items[i]);
    }
    free(files->answers.items);
    cg_folders_free(&files->folders);
    cg_pool_free(&files->asked);
    cg_pool_free(&files->texts);
    free(files);
}

static void read_from_folders(cg_source_files *files, cg_source_file *file, const char *name,
                              bool is_library)
{
    char *real = cg_folders_find(&files->folders, name, is_library);
    if (!real) {
        file->problem = "was not found";
        return;
    }
    cg_buffer path = {0};
    cg_folders_add_typed_path(&path, &files->folders, real);
    file->path = cg_pool_intern(&files->texts, cg_buffer_span(&path));
    file->problem = cg_folders_read(&files->folders, real, &file->bytes);
    cg_buffer_free(&path);
    free(real);
}

static cg_span without_byte_order_mark(cg_span text)
{
    cg_span_take(&text, "\xef\xbb\xbf");
    return text;
}

/* Returns the problem, or NULL. */
static const char *split_lines(cg_source_file *file, cg_span text)
{
    if (cg_span_has(text, 0))
        return "is binary or UTF-16, not UTF-8 text";
    while (text.length)
        CG_PUSH(file->lines, cg_span_take_line(&text));
    return NULL;
}

const cg_source_file *cg_source_files_get(cg_source_files *files, const char *name, bool is_library)
{
    cg_id id = cg_pool_add(&files->asked, cg_span_of(name));
    if (id < files->answers.count)
        return files->answers.items[id];
    cg_source_file *file = CG_NEW(cg_source_file, 1);
    CG_PUSH(files->answers, file);
    read_from_folders(files, file, name, is_library);
    /* A map's text is what was built, whatever the file has become since. */
    cg_span text = without_byte_order_mark(cg_buffer_span(&file->bytes));
    cg_span built = without_byte_order_mark(cg_embedded_text(files->embedded, cg_span_of(name)));
    if (built.length && !cg_span_equal(built, text)) {
        *file = (cg_source_file){.is_from_map = true, .bytes = file->bytes};
        text = built;
    }
    if (!file->problem)
        file->problem = split_lines(file, text);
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
