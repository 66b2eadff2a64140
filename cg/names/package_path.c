#include "cg/names/package_path.h"

/* A package's name, and the path of a file within it. */
typedef struct {
    cg_span package, rest;
} place;

/* Removes the path's first part and the separator after it, and returns that part. */
static cg_span take_part(cg_span *path)
{
    size_t length = 0;
    while (length < path->length && !cg_is_one_of(path->data[length], "/\\"))
        length++;
    cg_span part = {path->data, length};
    *path = cg_span_from(*path, CG_MIN(length + 1, path->length));
    return part;
}

/* With its final separator. */
static cg_span folder_of(cg_span file)
{
    return (cg_span){file.data, file.length - cg_span_base_name(file).length};
}

static cg_span without_last_byte(cg_span text)
{
    return (cg_span){text.data, text.length - (text.length > 0)};
}

static cg_span without_extension(cg_span name)
{
    cg_span stem, extension;
    return cg_span_cut_last(name, ".", &stem, &extension) && stem.length ? stem : name;
}

/* "rack-3.0.8" and "yaml@1.2" lose their versions. */
static cg_span without_version(cg_span name)
{
    for (size_t at = 1; at + 2 < name.length; at++) {
        cg_span version = cg_span_from(name, at + 1);
        if (cg_is_one_of(name.data[at], "-@") && cg_span_take_digits(&version).length &&
            cg_span_starts(version, "."))
            return (cg_span){name.data, at};
    }
    return name;
}

/* Such a folder says nothing about the code in it. */
static bool only_holds_sources(cg_span folder)
{
    return cg_span_is(folder, "src") || cg_span_is(folder, "lib") || cg_span_is(folder, "dist");
}

/* The place of a path that starts with its package, whose name may have two parts. */
static place place_at(cg_span path, bool has_two_parts)
{
    place found = {.rest = path};
    found.package = take_part(&found.rest);
    if (has_two_parts && found.rest.length)
        found.package = cg_span_between(path.data, cg_span_end(take_part(&found.rest)));
    found.package =
        found.rest.length ? without_version(found.package) : without_extension(found.package);
    return found;
}

/* ---- Installed files */

static bool is_versioned(cg_span folder, const char *name)
{
    return cg_span_take(&folder, name) && folder.length && cg_is_digit(folder.data[0]);
}

static bool holds_runtime_library(cg_span parent, cg_span folder, cg_language language)
{
    if (language != CG_LANGUAGE_PYTHON)
        return cg_span_is(parent, "ruby") && is_versioned(folder, "");
    return cg_span_is(folder, "Lib") ||
           (cg_span_starts(parent, "lib") &&
            (is_versioned(folder, "python") || is_versioned(folder, "pypy")));
}

static bool holds_installed_packages(cg_span parent, cg_span folder, cg_language language)
{
    if (language == CG_LANGUAGE_PYTHON)
        return cg_span_is(folder, "site-packages") || cg_span_is(folder, "dist-packages");
    return cg_span_is(folder, "node_modules") || cg_span_is(folder, "gems") ||
           cg_span_is(folder, "vendor") ||
           (cg_span_is(parent, "share") &&
            (cg_span_is(folder, "php") || cg_span_is(folder, "nodejs")));
}

/* Sets `found` unless the file is a project's. The innermost package counts, since packages are
 * installed inside others. */
static cg_file_origin find_installed(cg_span file, place *found)
{
    cg_language language = cg_language_of_file(file);
    if (cg_span_take(&file, "node:")) {
        *found = (place){cg_span_of("node"), file};
        return CG_ORIGIN_RUNTIME;
    }
    cg_file_origin origin = CG_ORIGIN_PROJECT;
    size_t name_length = cg_span_base_name(file).length;
    for (cg_span parent = {0}, folder; file.length > name_length; parent = folder) {
        folder = take_part(&file);
        if (holds_installed_packages(parent, folder, language))
            origin = CG_ORIGIN_INSTALLED;
        else if (holds_runtime_library(parent, folder, language))
            origin = CG_ORIGIN_RUNTIME;
        else
            continue;
        bool is_composer = language == CG_LANGUAGE_PHP && cg_span_is(folder, "vendor");
        *found = place_at(file, is_composer || cg_span_starts(file, "@"));
    }
    return origin;
}

cg_file_origin cg_origin_of_file(cg_span file)
{
    place ignored;
    return find_installed(file, &ignored);
}

/* ---- The files of a project */

/* "/home/" or "https://"; empty for a relative path, which starts at its root already. */
static cg_span top_folder(cg_span file)
{
    cg_span rest = folder_of(file), first = take_part(&rest);
    if (!rest.length || (first.length && !cg_span_ends(first, ":")))
        return (cg_span){0};
    while (cg_span_take(&rest, "/"))
        continue;
    take_part(&rest);
    return (cg_span){file.data, folder_of(file).length - rest.length};
}

static cg_span common_folder(cg_span a, cg_span b)
{
    size_t length = 0;
    while (length < CG_MIN(a.length, b.length) && a.data[length] == b.data[length])
        length++;
    return folder_of((cg_span){a.data, length});
}

void cg_project_roots_note(cg_project_roots *roots, cg_span file)
{
    cg_span top = top_folder(file);
    if (!top.length || !cg_language_of_file(file) || cg_origin_of_file(file) != CG_ORIGIN_PROJECT)
        return;
    cg_id id = cg_pool_add(&roots->top_folders, top);
    if (id == roots->roots.count)
        CG_PUSH(roots->roots, folder_of(file));
    roots->roots.items[id] = common_folder(roots->roots.items[id], file);
    if (cg_span_is(cg_span_base_name(file), "__init__.py"))
        cg_pool_add(&roots->python_packages, folder_of(file));
}

void cg_project_roots_free(cg_project_roots *roots)
{
    cg_pool_free(&roots->top_folders);
    cg_pool_free(&roots->python_packages);
    free(roots->roots.items);
}

static cg_span root_of(cg_project_roots *roots, cg_span file)
{
    cg_span top = top_folder(file);
    if (!top.length)
        return (cg_span){file.data, cg_span_starts(file, "/")};
    cg_id id = cg_pool_find(&roots->top_folders, top);
    if (id == CG_NONE || !cg_language_of_file(file))
        return folder_of(file);
    cg_span root = roots->roots.items[id];
    while (cg_pool_find(&roots->python_packages, root) != CG_NONE)
        root = folder_of(without_last_byte(root));
    return root;
}

/* An npm package is the project's folder itself. In other languages, the packages are in it. */
static place find_in_project(cg_project_roots *roots, cg_span file)
{
    cg_span root = root_of(roots, file), path = cg_span_from(file, root.length);
    if (cg_language_of_file(file) == CG_LANGUAGE_JAVASCRIPT) {
        while (only_holds_sources(cg_span_base_name(without_last_byte(root))))
            root = folder_of(without_last_byte(root));
        cg_span name = cg_span_base_name(without_last_byte(root));
        if (name.length)
            return (place){without_version(name), path};
    }
    for (cg_span rest = path;; path = rest) {
        cg_span folder = take_part(&rest);
        if (!rest.length || !(only_holds_sources(folder) || cg_span_starts(folder, ".")))
            return place_at(path, false);
    }
}

void cg_package_add_of_file(cg_buffer *out, cg_project_roots *roots, cg_span file, size_t depth)
{
    bool is_python = cg_language_of_file(file) == CG_LANGUAGE_PYTHON;
    place found;
    if (find_installed(file, &found) == CG_ORIGIN_PROJECT)
        found = find_in_project(roots, file);
    cg_buffer_add(out, found.package);
    for (size_t parts = 1; parts < depth && found.rest.length;) {
        cg_span part = take_part(&found.rest);
        if (!found.rest.length)
            part = without_extension(part);
        if (is_python ? cg_span_is(part, "__init__") : only_holds_sources(part))
            continue;
        cg_buffer_add_char(out, is_python ? '.' : '/');
        cg_buffer_add(out, part);
        parts++;
    }
}
