/* Which inputs to read, and how. */
#include "cli/request.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <unistd.h>

#include "cg/base/text.h"
#include "cli/os/child.h"
#include "formats/registry.h"

static const char *add_path(cg_request *request, cg_span path)
{
    const char *copy = cg_pool_intern(&request->texts, path);
    CG_PUSH(request->inputs, copy);
    return copy;
}

/* mlprof separates names by any white space. If the whole line is the name of an existing file,
 * though, it is one name, so that the output of `find` works too. */
static void add_listed_line(cg_request *request, cg_span line)
{
    cg_span rest = line, word = cg_span_take_word(&rest);
    if (word.length < line.length) {
        if (access(add_path(request, line), F_OK) == 0)
            return;
        request->inputs.count--;
    }
    for (; word.length; word = cg_span_take_word(&rest))
        add_path(request, word);
}

static bool add_list(cg_request *request, const char *path, cg_error *err)
{
    cg_input *list = cg_input_open(path, &cg_real_host, err);
    if (!list)
        return false;
    for (cg_span line; cg_input_line(list, &line);)
        add_listed_line(request, cg_span_trim(line));
    bool ok = cg_input_check(list, err);
    cg_input_close(list);
    return ok;
}

static bool has_entry(const char *folder, const char *name)
{
    cg_buffer path = {0};
    cg_buffer_format(&path, "%s/%s", folder, name);
    bool exists = access(path.data, F_OK) == 0;
    cg_buffer_free(&path);
    return exists;
}

/* `perf record --threads` writes a single run as a folder, which must not be expanded. */
static bool is_folder_of_runs(const char *path)
{
    return *path && strcmp(path, "-") != 0 && has_entry(path, ".") &&
           !(has_entry(path, "data") && has_entry(path, "data.0"));
}

/* Skips hidden files, and the file of symbols that samply writes beside each profile. */
static int is_run(const struct dirent *entry)
{
    cg_span name = cg_span_of(entry->d_name);
    return name.data[0] != '.' && !cg_span_take_suffix(&name, ".syms.json");
}

static int is_script_or_map(const char *path, const struct stat *status, int kind,
                            struct FTW *place)
{
    (void)status, (void)place;
    cg_span name = cg_span_of(path);
    return kind != FTW_D && (cg_span_ends(name, ".map") || cg_span_ends(name, ".js") ||
                             cg_span_ends(name, ".mjs") || cg_span_ends(name, ".cjs"));
}

/* Whether the path is a script or a source map, or a folder that has one somewhere below it. A
 * folder of runs may hold these beside its profiles. */
static bool is_part_of_build(const char *path)
{
    enum { MOST_OPEN_FOLDERS = 16 };
    return nftw(path, is_script_or_map, MOST_OPEN_FOLDERS, FTW_PHYS) > 0;
}

static bool add_folder(cg_request *request, const char *folder, cg_arguments *paths, cg_error *err)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_run, alphasort);
    if (count < 0)
        return cg_fail(err, folder, 0, "cannot open: %s", strerror(errno));
    CG_PUSH(request->run_folders, folder);
    size_t earlier_paths = paths->count;
    cg_buffer path = {0};
    for (int i = 0; i < count; i++) {
        cg_buffer_truncate(&path, 0);
        cg_buffer_format(&path, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                         entries[i]->d_name);
        if (!is_part_of_build(path.data))
            CG_PUSH(*paths, cg_pool_intern(&request->texts, cg_buffer_span(&path)));
        free(entries[i]);
    }
    free(entries);
    cg_buffer_free(&path);
    return paths->count > earlier_paths ||
           cg_fail(err, folder, 0,
                   count ? "the folder holds only scripts and source maps" : "the folder is empty");
}

static bool add_paths(cg_request *request, const cg_arguments *given, cg_arguments *paths,
                      cg_error *err)
{
    for (size_t i = 0; i < given->count; i++) {
        if (!is_folder_of_runs(given->items[i]))
            CG_PUSH(*paths, given->items[i]);
        else if (!add_folder(request, given->items[i], paths, err))
            return false;
    }
    return true;
}

static bool has_piped_input(void)
{
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 && !S_ISCHR(status.st_mode);
}

static bool choose_format(cg_request *request, cg_error *err)
{
    const char *name = request->options->format;
    if (!name || (request->load.format = cg_format_named(name)))
        return true;
    cg_choices choices = {.nearest.word = cg_span_of(name)};
    for (size_t i = 0; cg_format_at(i); i++)
        cg_choices_offer(&choices, cg_format_at(i)->name);
    return cg_fail_usage(err, "%s", cg_choices_explain(&choices, "format").text);
}

static bool choose_unit(cg_request *request, cg_error *err)
{
    const char *name = request->options->unit;
    if (!name || (request->load.unit = cg_unit_find(cg_span_of(name))))
        return true;
    cg_choices choices = {.nearest.word = cg_span_of(name)};
    for (size_t i = 0; cg_unit_at(i); i++)
        cg_choices_offer(&choices, cg_unit_at(i)->name);
    return cg_fail_usage(err, "-unit: %s", cg_choices_explain(&choices, "unit").text);
}

static size_t count_dashes(const cg_arguments *paths)
{
    size_t count = 0;
    for (size_t i = 0; i < paths->count; i++)
        count += strcmp(paths->items[i], "-") == 0;
    return count;
}

bool cg_request_add_inputs(cg_request *request, cg_error *err)
{
    const cg_options *options = request->options;
    if (!choose_format(request, err) || !choose_unit(request, err) ||
        !add_paths(request, &options->inputs, &request->inputs, err) ||
        !add_paths(request, &options->bases, &request->bases, err))
        return false;
    for (size_t i = 0; i < options->input_lists.count; i++) {
        if (!add_list(request, options->input_lists.items[i], err))
            return false;
    }
    if (!request->inputs.count && options->input_lists.count)
        return cg_fail(err, options->input_lists.items[0], 0, "lists no inputs");
    if (!request->inputs.count && !has_piped_input())
        return cg_fail_usage(err, "no input; try 'cgraph-prof PROFILE -o graph.svg', or -help");
    if (!request->inputs.count)
        CG_PUSH(request->inputs, "-");
    return count_dashes(&request->inputs) + count_dashes(&options->bases) +
                   count_dashes(&options->input_lists) <=
               1 ||
           cg_fail_usage(err, "standard input can be read only once");
}
