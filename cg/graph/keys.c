#include "cg/graph/keys.h"

#include <inttypes.h>

#include "cg/names/package.h"
#include "cg/names/parts.h"

static const struct {
    const char *name, *noun;
    bool takes_depth;
} fields[] = {
    [CG_KEY_FILE] = {"file", "file", false},
    [CG_KEY_LINE] = {"line", "first line", false},
    [CG_KEY_DIR] = {"dir", "folder", true},
    [CG_KEY_MODULE] = {"module", "module", false},
    [CG_KEY_NAMESPACE] = {"namespace", "namespace", true},
    [CG_KEY_PACKAGE] = {"package", "package", true},
};

const char *cg_key_name_at(size_t index)
{
    return index < CG_COUNT(fields) ? fields[index].name : NULL;
}

/* The field that the text names before any depth; CG_KEY_ATTRIBUTE if there is none. */
static cg_key_kind find_field(const char *text)
{
    cg_span name = cg_span_of(text), depth;
    cg_span_cut(name, ":", &name, &depth);
    size_t kind = 0;
    while (kind < CG_COUNT(fields) && !cg_span_is(name, fields[kind].name))
        kind++;
    return (cg_key_kind)kind;
}

bool cg_key_reads_files(const char *text)
{
    cg_key_kind kind = find_field(text);
    return kind == CG_KEY_FILE || kind == CG_KEY_LINE || kind == CG_KEY_DIR;
}

static bool fail_unknown_key(const cg_profile *profile, const char *text, const char *option,
                             cg_error *err)
{
    if (cg_is_thread_key(cg_span_of(text)))
        return cg_fail_usage(err, "%s: this %s profile does not say in which %s its cost lies",
                             option, profile->format, text);
    cg_choices choices = {.nearest.word = cg_span_of(text)};
    for (size_t i = 0; i < CG_COUNT(fields); i++)
        cg_choices_offer(&choices, fields[i].name);
    for (size_t i = 0; i < profile->attributes.count; i++)
        cg_choices_offer(&choices, profile->attributes.items[i].key);
    return cg_fail_usage(err, "%s: %s", option, cg_choices_explain(&choices, "key").text);
}

bool cg_key_parse(cg_key *key, const char *text, const cg_profile *profile, const char *option,
                  cg_error *err)
{
    /* An attribute that the reader recorded takes precedence over a value derived from the name. */
    *key = (cg_key){.kind = CG_KEY_ATTRIBUTE,
                    .attribute = cg_profile_find_attribute(profile, text),
                    .noun = strcmp(text, "thread") == 0 ? "thread" : "group"};
    if (key->attribute != CG_NONE)
        return true;
    key->kind = find_field(text);
    if (key->kind == CG_KEY_ATTRIBUTE)
        return fail_unknown_key(profile, text, option, err);
    key->noun = fields[key->kind].noun;
    const char *colon = strchr(text, ':');
    uint64_t depth = 0;
    if (colon && !fields[key->kind].takes_depth)
        return cg_fail_usage(err, "%s: only dir, namespace and package take a depth", option);
    if (colon && (!cg_span_to_u64(cg_span_of(colon + 1), &depth) || !depth))
        return cg_fail_usage(err, "%s: expected a depth of 1 or more, as in %s:2, found '%.80s'",
                             option, fields[key->kind].name, colon + 1);
    key->depth = (size_t)CG_MIN(depth, SIZE_MAX);
    return true;
}

/* A file that was looked up in the program is left out, since only some commands look it up. */
static cg_package_member as_member(const cg_master *master)
{
    const char *name = master->long_name ? master->long_name : master->name;
    return (cg_package_member){master->stem ? master->stem : name, master->file, master->module};
}

static cg_span folder_of(const char *file)
{
    cg_span path = cg_span_of(file);
    size_t length = path.length - cg_span_base_name(path).length;
    return length ? (cg_span){path.data, length - 1} : cg_span_of(".");
}

/* Compilers record paths such as "./src/../lib/./io", so one folder has many spellings. */
static void add_plain_folder(cg_buffer *out, cg_span folder)
{
    size_t named_parts = 0; /* at the end of `out`, where ".." can remove them */
    for (bool has_more = true; has_more;) {
        cg_span part = folder;
        has_more = cg_span_cut(folder, "/", &part, &folder);
        bool is_parent = cg_span_is(part, "..");
        if (is_parent && named_parts) {
            cg_span parent = {out->data, out->length - 1};
            cg_buffer_truncate(out, parent.length - cg_span_base_name(parent).length);
            named_parts--;
        } else if (!cg_span_is(part, ".")) {
            cg_buffer_add(out, part);
            cg_buffer_add_char(out, '/');
            named_parts = is_parent || !part.length ? 0 : named_parts + 1;
        }
    }
    if (out->length)
        cg_buffer_truncate(out, CG_MAX(out->length - 1, 1));
    else
        cg_buffer_add_char(out, '.');
}

static void add_folder(cg_buffer *value, const char *file, size_t depth)
{
    cg_buffer folder = {0};
    if (file && *file)
        add_plain_folder(&folder, folder_of(file));
    cg_buffer_add(value, cg_path_first_parts(cg_buffer_span(&folder), depth));
    cg_buffer_free(&folder);
}

/* Where a profile names no modules, a Python file is one, and otherwise a package is. */
static void add_implied_module(cg_buffer *value, cg_packages *packages, const cg_master *master)
{
    bool is_python = cg_language_of_file(cg_span_of(master->file)) == CG_LANGUAGE_PYTHON;
    cg_packages_add_name(value, packages, as_member(master), is_python ? SIZE_MAX : 0);
}

static void add_value(cg_buffer *value, cg_key key, cg_packages *packages, const cg_master *master)
{
    const char *file = cg_master_file(master);
    cg_span scope, leaf;
    switch (key.kind) {
    case CG_KEY_FILE:
        cg_buffer_add_text(value, file);
        break;
    case CG_KEY_LINE:
        if (file && master->line)
            cg_buffer_format(value, "%s:%" PRIu32, file, master->line);
        break;
    case CG_KEY_DIR:
        add_folder(value, file, key.depth);
        break;
    case CG_KEY_MODULE:
        if (packages->has_modules)
            cg_buffer_add_text(value, master->module);
        else
            add_implied_module(value, packages, master);
        break;
    case CG_KEY_NAMESPACE:
        if (cg_name_cut_scope(cg_span_of(as_member(master).name), &scope, &leaf))
            cg_buffer_add(value, cg_name_first_parts(scope, key.depth));
        break;
    case CG_KEY_PACKAGE:
        cg_packages_add_name(value, packages, as_member(master), key.depth);
        break;
    case CG_KEY_ATTRIBUTE:
        break;
    }
}

const char **cg_key_values_of_masters(cg_key key, const cg_profile *profile, cg_pool *texts)
{
    const cg_master *masters = profile->masters.items;
    cg_packages packages = {0};
    for (size_t i = 0; i < profile->masters.count; i++)
        cg_packages_note(&packages, as_member(&masters[i]));
    const char **values = CG_NEW(const char *, profile->masters.count);
    cg_buffer value = {0};
    for (size_t i = 0; i < profile->masters.count; i++) {
        cg_buffer_truncate(&value, 0);
        add_value(&value, key, &packages, &masters[i]);
        if (!value.length && key.kind != CG_KEY_LINE)
            cg_buffer_add_text(&value, cg_packages_built_in(&packages, as_member(&masters[i])));
        values[i] = value.length ? cg_pool_intern(texts, cg_buffer_span(&value)) : NULL;
    }
    cg_buffer_free(&value);
    cg_packages_free(&packages);
    return values;
}

const char **cg_key_values_of_nodes(cg_key key, const cg_graph *graph, cg_pool *texts)
{
    const cg_profile *profile = graph->profile;
    const char **of_master =
        key.kind == CG_KEY_ATTRIBUTE ? NULL : cg_key_values_of_masters(key, profile, texts);
    const char **values = CG_NEW(const char *, graph->nodes.count);
    bool *is_seen = CG_NEW(bool, graph->nodes.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_id node = graph->node_of[copy];
        const char *value =
            of_master ? of_master[profile->copies.items[copy].master]
                      : cg_pool_text(&profile->texts,
                                     cg_profile_attribute_of(profile, key.attribute, copy));
        values[node] = !is_seen[node] || values[node] == value ? value : NULL;
        is_seen[node] = true;
    }
    for (size_t node = 0; node < graph->nodes.count; node++) {
        if (values[node])
            values[node] = cg_pool_intern(texts, cg_span_of(cg_text_clean(texts, values[node])));
    }
    free(is_seen);
    free(of_master);
    return values;
}
