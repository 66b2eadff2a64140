#include "formats/source_map/scripts.h"

#include "formats/names/library.h"
#include "formats/source_map/url.h"

static void free_script(cg_script *script)
{
    if (!script)
        return;
    for (size_t i = 0; script->originals && i < script->map.sources.count; i++) {
        cg_original *original = script->originals[i];
        if (original) {
            cg_buffer_free(&original->path);
            cg_buffer_free(&original->on_disk);
            free(original->text.marks.items);
            free(original);
        }
    }
    free(script->originals);
    free(script->text.marks.items);
    cg_buffer_free(&script->bytes);
    cg_buffer_free(&script->map_name);
    cg_buffer_free(&script->map_path);
    cg_source_map_free(&script->map);
    free(script);
}

static void empty_store(cg_script_store *store)
{
    for (size_t i = 0; i < store->scripts.count; i++)
        free_script(store->scripts.items[i]);
    free(store->scripts.items);
    cg_pool_free(&store->paths);
    cg_folders_free(&store->folders);
    *store = (cg_script_store){0};
}

void cg_scripts_free(cg_scripts *scripts)
{
    empty_store(&scripts->shared);
    empty_store(&scripts->of_runs);
}

/* ---- Reading a script and its map */

typedef struct {
    cg_reading *reading;
    cg_folders *folders;
    const char *path; /* of the script, in the profile */
    char *real;       /* where the script was found, or NULL */
    cg_script *script;
} search;

static bool is_library_path(const char *path)
{
    return cg_function_is_library(&(cg_function){.file = cg_span_of(path)});
}

/* `real` is NULL for a file that was not found. */
static void read_or_leave_empty(const cg_folders *folders, const char *real, cg_buffer *bytes)
{
    const char *problem = real ? cg_folders_read(folders, real, bytes) : NULL;
    if (problem)
        cg_buffer_free(bytes);
}

/* Takes over the input, which is NULL if it could not be opened. */
static void read_map(const search *work, cg_input *input, cg_error *err)
{
    if (input)
        input->name = cg_buffer_text(&work->script->map_name);
    if (!input || !cg_source_map_read(&work->script->map, input, err)) {
        cg_warn(work->reading->notes, "%s; this source map is not applied", err->message);
        work->script->map.segments.count = 0;
    }
    cg_input_close(input);
}

static bool read_inline_map(const search *work, cg_span url)
{
    cg_buffer json = {0};
    if (!cg_url_add_data(&json, url))
        return false;
    cg_buffer_add_text(&work->script->map_name, "the map inside ");
    cg_folders_add_typed_path(&work->script->map_name, work->folders, work->real);
    cg_buffer_add_text(&work->script->map_path, work->path);
    read_map(work, cg_input_open_bytes("", cg_buffer_span(&json)), &(cg_error){0});
    cg_buffer_free(&json);
    return true;
}

/* False if there is no such file. */
static bool read_map_file(const search *work, cg_span url)
{
    cg_buffer path = {0};
    cg_url_resolve(&path, cg_span_of(work->real ? work->real : work->path), url);
    char *real = cg_folders_find(work->folders, cg_buffer_text(&path), is_library_path(work->path));
    cg_buffer_free(&path);
    if (!real)
        return false;
    cg_folders_add_typed_path(&work->script->map_name, work->folders, real);
    cg_url_resolve(&work->script->map_path, cg_span_of(work->path), url);
    cg_error err = {0};
    if (!cg_folders_may_read(work->folders, real))
        cg_note(work->reading->notes,
                "%.300s is not read as a source map, because hidden files and settings may hold "
                "secrets",
                work->script->map_name.data);
    else
        read_map(work, cg_input_open(real, work->reading->options->host, &err), &err);
    free(real);
    return true;
}

static bool find_map(const search *work)
{
    cg_span url = cg_url_of_map(cg_buffer_span(&work->script->bytes));
    if (url.length && (read_inline_map(work, url) || read_map_file(work, url)))
        return true;
    cg_buffer beside = {0};
    cg_buffer_add(&beside, cg_span_base_name(cg_span_of(work->path)));
    cg_buffer_add_text(&beside, ".map");
    bool was_found = read_map_file(work, cg_buffer_span(&beside));
    cg_buffer_free(&beside);
    return was_found;
}

/* NULL if the script has no map that can be used. */
static cg_script *read_script(cg_reading *reading, cg_folders *folders, const char *path)
{
    cg_script *script = CG_NEW(cg_script, 1);
    search work = {reading, folders, path, cg_folders_find(folders, path, is_library_path(path)),
                   script};
    read_or_leave_empty(folders, work.real, &script->bytes);
    if (!find_map(&work) && work.real) {
        /* That may have been another file of the same name, such as the script's own source. */
        cg_buffer_free(&script->bytes);
        find_map(&(search){reading, folders, path, .script = script});
    }
    free(work.real);
    if (!script->map.segments.count) {
        free_script(script);
        return NULL;
    }
    script->text = cg_js_text_new(cg_buffer_span(&script->bytes));
    script->originals = CG_NEW(cg_original *, script->map.sources.count);
    return script;
}

/* ---- The folders */

static const char *run_folder_of(const cg_scripts *scripts, const char *input)
{
    cg_span parent, file;
    if (!cg_span_cut_last(cg_span_of(input), "/", &parent, &file))
        return NULL;
    for (size_t i = 0; i < scripts->options.run_folders.count; i++) {
        const char *folder = scripts->options.run_folders.items[i];
        cg_span without_slash = cg_span_of(folder);
        cg_span_take_suffix(&without_slash, "/");
        if (cg_span_equal(parent, without_slash) || cg_span_is(parent, folder))
            return folder;
    }
    return NULL;
}

static void allow_folders(cg_scripts *scripts, const char *input)
{
    if (!scripts->shared.folders.allowed.count) {
        for (size_t i = 0; i < scripts->options.source_paths.count; i++)
            cg_folders_allow(&scripts->shared.folders, scripts->options.source_paths.items[i]);
        cg_folders_allow(&scripts->shared.folders, NULL);
    }
    const char *run_folder = run_folder_of(scripts, input);
    if (run_folder != scripts->run_folder) {
        empty_store(&scripts->of_runs);
        scripts->run_folder = run_folder;
        if (run_folder)
            cg_folders_allow(&scripts->of_runs.folders, run_folder);
    }
}

size_t cg_scripts_find(cg_reading *reading, const char *path,
                       cg_script *candidates[CG_MOST_CANDIDATES])
{
    allow_folders(reading->scripts, reading->input->name);
    cg_script_store *stores[CG_MOST_CANDIDATES] = {&reading->scripts->of_runs,
                                                   &reading->scripts->shared};
    size_t count = 0;
    for (size_t i = 0; i < CG_COUNT(stores); i++) {
        cg_script_store *store = stores[i];
        if (!store->folders.allowed.count)
            continue;
        cg_id id = cg_pool_add(&store->paths, cg_span_of(path));
        if (id == store->scripts.count)
            CG_PUSH(store->scripts, read_script(reading, &store->folders, path));
        if (store->scripts.items[id])
            candidates[count++] = store->scripts.items[id];
    }
    return count;
}

/* ---- The originals */

static void read_from_disk(cg_folders *folders, cg_original *original)
{
    char *real = cg_folders_find(folders, cg_buffer_text(&original->path), original->is_library);
    read_or_leave_empty(folders, real, &original->on_disk);
    free(real);
}

const cg_original *cg_scripts_original(cg_scripts *scripts, cg_script *script, cg_id source)
{
    if (script->originals[source])
        return script->originals[source];
    cg_original *original = script->originals[source] = CG_NEW(cg_original, 1);
    const cg_map_source *stated = &script->map.sources.items[source];
    if (stated->url != CG_NONE)
        cg_url_resolve(&original->path, cg_buffer_span(&script->map_path),
                       cg_pool_span(&script->map.texts, stated->url));
    const char *path = cg_buffer_text(&original->path);
    original->is_library =
        stated->is_ignored || is_library_path(path) || cg_span_starts(cg_span_of(path), "webpack/");
    if (!stated->content.length)
        read_from_disk(&scripts->shared.folders, original);
    original->text = cg_js_text_new(
        cg_buffer_span(stated->content.length ? &stated->content : &original->on_disk));
    if (scripts->options.embedded)
        cg_embedded_add(scripts->options.embedded, cg_span_of(path),
                        cg_buffer_span(&stated->content));
    return original;
}
