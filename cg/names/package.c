#include "cg/names/package.h"

#include "cg/names/kind.h"
#include "cg/names/parts.h"

static cg_span object_of(cg_package_member member)
{
    return cg_span_of(member.module ? member.module : "");
}

void cg_packages_note(cg_packages *packages, cg_package_member member)
{
    cg_language language = cg_language_of_file(cg_span_of(member.file));
    if (!language)
        language = cg_language_of_name(cg_span_of(member.name));
    if (language == CG_LANGUAGE_RUST)
        cg_pool_add(&packages->rust_objects, object_of(member));
    if (language == CG_LANGUAGE_GO)
        cg_pool_add(&packages->go_objects, object_of(member));
    packages->has_modules |= member.module != NULL;
    packages->has_jvm_code |= language == CG_LANGUAGE_JVM;
    packages->has_haskell_code |= language == CG_LANGUAGE_HASKELL;
    packages->has_built_ins |= cg_language_has_built_ins(language);
    cg_project_roots_note(&packages->roots, cg_span_of(member.file));
}

void cg_packages_free(cg_packages *packages)
{
    cg_project_roots_free(&packages->roots);
    cg_pool_free(&packages->rust_objects);
    cg_pool_free(&packages->go_objects);
}

/* ---- Packages that are part of a function's name */

static cg_span take_identifier(cg_span *text)
{
    cg_span word = {text->data, 0};
    while (word.length < text->length && cg_is_name_char(text->data[word.length]))
        word.length++;
    *text = cg_span_from(*text, word.length);
    return word;
}

/* The identifiers at the start of the name that are each followed by the separator, for as long as
 * their initials pass the test. */
static cg_span leading_scopes(cg_span name, const char *separator, bool (*is_initial)(char))
{
    cg_span scopes = {name.data, 0};
    for (;;) {
        cg_span word = take_identifier(&name);
        if (!word.length || !is_initial(word.data[0]) || !cg_span_take(&name, separator))
            return scopes;
        scopes = cg_span_between(scopes.data, cg_span_end(word));
    }
}

/* A method belongs to the crate of its type, or of its trait if the type is generic or
 * primitive. */
static cg_span rust_modules(cg_span name)
{
    cg_rust_method method;
    if (!cg_name_cut_rust_method(name, &method))
        return leading_scopes(name, "::", cg_is_lower);
    cg_span type = method.type;
    while (cg_span_take(&type, "&") || cg_span_take(&type, "mut ") || cg_span_take(&type, "dyn ") ||
           cg_span_take(&type, "<"))
        continue;
    cg_span of_type = leading_scopes(type, "::", cg_is_lower);
    cg_span of_trait = leading_scopes(method.trait, "::", cg_is_lower);
    return of_type.length ? of_type : of_trait.length ? of_trait : cg_span_of("core");
}

/* "net/http.(*conn).serve". The linker escapes any dot in the last part of an import path. */
static cg_span go_import_path(cg_span name, cg_span file)
{
    cg_span path = name, rest, folder;
    cg_span_cut(path, "[", &path, &rest);
    cg_span_cut(path, "(", &path, &rest);
    const char *dot = cg_span_find(cg_span_base_name(path), ".");
    if (dot)
        return cg_span_has(path, ':') ? cg_span_of("runtime") : cg_span_between(name.data, dot);
    /* Some of the runtime's assembly routines have bare names. */
    if (cg_span_ends(file, ".s") && cg_span_cut_last(file, "/", &folder, &rest))
        return cg_span_cut_last(folder, "/src/", &rest, &path) ? path : folder;
    return (cg_span){0};
}

/* "java.util.Map.get", "java/util/Map.get" or "Ljava/util/Map;::get". A class in the unnamed
 * package stands for itself. */
static cg_span jvm_package(cg_span name)
{
    if (cg_span_has(name, ';'))
        cg_span_take(&name, "L");
    cg_span package = leading_scopes(name, "/", cg_is_lower);
    if (!package.length)
        package = leading_scopes(name, ".", cg_is_lower);
    if (package.length)
        return package;
    cg_span class_name = take_identifier(&name);
    return name.length && cg_is_one_of(name.data[0], ".$;") ? class_name : (cg_span){0};
}

static void add_jvm_package(cg_buffer *out, cg_span name, size_t depth)
{
    cg_span package = cg_name_first_parts(jvm_package(name), depth);
    for (size_t i = 0; i < package.length; i++)
        cg_buffer_add_char(out, (char)(package.data[i] == '/' ? '.' : package.data[i]));
}

/* A function outside any structure belongs to its file, or to the library that comes with MLton. */
static cg_span sml_structures(cg_span name, cg_span file, size_t depth)
{
    cg_span structures = leading_scopes(name, ".", cg_is_upper);
    if (structures.length)
        return cg_name_first_parts(structures, depth);
    return cg_span_starts(file, "$(SML_LIB)") ? cg_span_of("(basis)") : cg_span_base_name(file);
}

/* A C++ or PHP namespace, or a Smalltalk class. */
static cg_span outer_scopes(cg_span name)
{
    static const char *const separators[] = {"::", "\\", ">>", " class>>"};
    cg_span scopes = {0};
    for (size_t i = 0; !scopes.length && i < CG_COUNT(separators); i++)
        scopes = leading_scopes(cg_name_without_return_type(name), separators[i], cg_is_name_char);
    return scopes;
}

/* ---- Built-ins */

/* Those that start the program are kept apart, or the other built-ins would seem to call it. */
static const struct {
    const char *name, *package;
} special_built_ins[] = {
    {"(garbage collector)", "(garbage collector)"},
    {"(garbage collection)", "(garbage collector)"},
    {"(marking)", "(garbage collector)"},
    {"(sweeping)", "(garbage collector)"},
    {"<gc>", "(garbage collector)"},
    {"(idle)", "(idle)"},
    {"(program)", "(program)"},
    {"<main>", "(main)"},
    {"<built-in method builtins.exec>", "(exec)"},
    {"<built-in method builtins.__import__>", "(exec)"},
};

const char *cg_packages_built_in(const cg_packages *packages, cg_package_member member)
{
    static const char *const starts[] = {"<built-in ", "<method '", "{built-in ", "{method '",
                                         "php::"};
    cg_span name = cg_span_of(member.name);
    if (member.file || member.module || cg_name_lacks_symbol(member.name))
        return NULL;
    for (size_t i = 0; i < CG_COUNT(special_built_ins); i++) {
        if (cg_span_is(name, special_built_ins[i].name))
            return special_built_ins[i].package;
    }
    bool is_built_in = packages->has_built_ins && !packages->has_modules &&
                       !(packages->has_jvm_code && jvm_package(name).length);
    for (size_t i = 0; i < CG_COUNT(starts); i++)
        is_built_in |= cg_span_starts(name, starts[i]);
    return is_built_in ? "(built-in)" : NULL;
}

/* ---- Choosing the rule */

static cg_language language_of(cg_packages *packages, cg_package_member member)
{
    cg_span name = cg_span_of(member.name);
    cg_language language = cg_language_of_file(cg_span_of(member.file));
    if (language)
        return language;
    if (cg_pool_find(&packages->rust_objects, object_of(member)) != CG_NONE)
        return CG_LANGUAGE_RUST;
    if (cg_pool_find(&packages->go_objects, object_of(member)) != CG_NONE)
        return CG_LANGUAGE_GO;
    if (packages->has_haskell_code) /* GHC gives no file for the modules of its libraries */
        return CG_LANGUAGE_HASKELL;
    /* Outside an object file, a dotted name is most likely a class and its method. */
    bool is_in_object = member.module && member.module[0] != '[';
    bool may_be_method = packages->has_jvm_code || !member.module;
    if (!member.file && !is_in_object && may_be_method && jvm_package(name).length)
        return CG_LANGUAGE_JVM;
    return member.module ? CG_LANGUAGE_C : CG_LANGUAGE_UNKNOWN;
}

static void add_of_file(cg_buffer *out, cg_packages *packages, cg_span file, size_t depth)
{
    if (cg_span_take(&file, "<frozen ") && cg_span_take_suffix(&file, ">"))
        cg_buffer_add(out, cg_name_first_parts(file, depth));
    else if (cg_span_starts(file, "<"))
        cg_buffer_add_text(out, "(generated)");
    else
        cg_package_add_of_file(out, &packages->roots, file, depth);
}

/* Appends nothing if the language's own rule does not apply to this function. */
static void add_by_language(cg_buffer *out, cg_packages *packages, cg_package_member member,
                            size_t depth)
{
    cg_span name = cg_span_of(member.name), file = cg_span_of(member.file);
    size_t top = depth ? depth : 1;
    switch (language_of(packages, member)) {
    case CG_LANGUAGE_RUST:
        cg_buffer_add(out, cg_name_first_parts(rust_modules(name), top));
        break;
    case CG_LANGUAGE_GO:
        cg_buffer_add(out, cg_path_first_parts(go_import_path(name, file), depth));
        break;
    case CG_LANGUAGE_HASKELL:
        cg_buffer_add(out, cg_name_first_parts(object_of(member), depth));
        break;
    case CG_LANGUAGE_JVM:
        add_jvm_package(out, name, depth);
        break;
    case CG_LANGUAGE_SML:
        cg_buffer_add(out, sml_structures(name, file, top));
        break;
    case CG_LANGUAGE_PHP:
        if (cg_origin_of_file(file) == CG_ORIGIN_PROJECT && cg_span_has(name, '\\'))
            cg_buffer_add(out, cg_name_first_parts(outer_scopes(name), top));
        else
            add_of_file(out, packages, file, top);
        break;
    case CG_LANGUAGE_PYTHON:
    case CG_LANGUAGE_JAVASCRIPT:
    case CG_LANGUAGE_OTHER_SCRIPT:
        add_of_file(out, packages, file, top);
        break;
    case CG_LANGUAGE_C:
    case CG_LANGUAGE_UNKNOWN:
        break;
    }
}

void cg_packages_add_name(cg_buffer *out, cg_packages *packages, cg_package_member member,
                          size_t depth)
{
    size_t start = out->length, top = depth ? depth : 1;
    const char *built_in = cg_packages_built_in(packages, member);
    if (built_in)
        cg_buffer_add_text(out, built_in);
    else
        add_by_language(out, packages, member, depth);
    if (out->length > start)
        return;
    if (member.module)
        cg_buffer_add(out, cg_name_of_path(member.module));
    else if (member.file)
        add_of_file(out, packages, cg_span_of(member.file), top);
    else
        cg_buffer_add(out, cg_name_first_parts(outer_scopes(cg_span_of(member.name)), top));
}
