/* Finds the master and the copy for a name, a file and an object. */
#include "formats/callgrind/callgrind.h"
#include "formats/names/glibc.h"
#include "formats/names/symbol.h"

/* Where Xdebug and Python's converters put built-in functions. */
static bool is_built_in(cg_span file)
{
    return cg_span_is(file, "php:internal") || cg_span_is(file, "~");
}

cg_span cg_callgrind_known_path(const cg_callgrind *reader, cg_id path)
{
    cg_span text = cg_pool_span(&reader->names, path);
    return cg_span_is(text, "???") || is_built_in(text) ? (cg_span){0} : text;
}

/* "A\{closure:/srv/a.php:4-6}" becomes "A\{closure}", and "require::/srv/a.php" "require::a.php".
 */
static cg_span php_stem(cg_span name, uint64_t *variant, cg_buffer *out)
{
    cg_span before, after, path, lines;
    if (cg_span_cut(name, "{closure:", &before, &after) &&
        cg_span_cut_last(after, ":", &path, &lines) && cg_span_take_u64(&lines, variant)) {
        uint64_t last = 0;
        if (cg_span_take(&lines, "-"))
            cg_span_take_u64(&lines, &last);
        *variant = cg_pair((cg_id)*variant, (cg_id)last);
        cg_buffer_add(out, before);
        cg_buffer_add_text(out, "{closure}");
        return cg_buffer_span(out);
    }
    if (!cg_span_cut(name, "::", &before, &path))
        return name;
    cg_span verb = before;
    cg_span_take_suffix(&verb, "_once");
    if (!cg_span_is(verb, "require") && !cg_span_is(verb, "include"))
        return name;
    cg_buffer_add(out, before);
    cg_buffer_add_text(out, "::");
    cg_buffer_add(out, cg_span_base_name(path));
    return cg_buffer_span(out);
}

/* pyprof2calltree writes "name:12" where names repeat, and yappi always "name module:12". */
static cg_span converted_stem(const cg_callgrind *reader, cg_span name, uint64_t *variant)
{
    cg_span stem, line, module;
    if (!cg_span_cut_last(name, ":", &stem, &line) || !stem.length || cg_span_ends(stem, ":") ||
        !cg_span_to_u64(line, variant))
        return name;
    if (reader->dialect == CG_DIALECT_YAPPI && !cg_span_starts(stem, "<built-in") &&
        !cg_span_starts(stem, "<method"))
        cg_span_cut(stem, " ", &stem, &module);
    return stem;
}

/* Removes any source position from the name, and tidies it. Returns true for a piece that the
 * compiler split from a function, such as f.cold. */
static bool tidy(cg_callgrind *reader, cg_function *function)
{
    cg_span stem = function->name;
    uint64_t variant = 0;
    cg_buffer_truncate(&reader->scratch, 0);
    if (reader->dialect == CG_DIALECT_XDEBUG)
        stem = php_stem(stem, &variant, &reader->scratch);
    else if (reader->dialect != CG_DIALECT_VALGRIND)
        stem = converted_stem(reader, stem, &variant);
    bool has_position = !cg_span_equal(stem, function->name);
    if (reader->reading->options->raw_names) {
        function->stem = has_position ? stem : (cg_span){0};
        return false;
    }
    if (has_position || reader->dialect == CG_DIALECT_XDEBUG) {
        function->name = stem;
        function->variant = variant;
        return false;
    }
    cg_symbol symbol = cg_symbol_tidy(function->name, &reader->scratch);
    function->name = symbol.name;
    return symbol.is_piece;
}

static cg_callgrind_function add_master(cg_callgrind *reader, cg_callgrind_name name)
{
    const cg_callgrind_spelling *spelling = &reader->spellings.items[name.spelling];
    cg_function function = {
        .name = cg_pool_span(&reader->names, spelling->base),
        .file = cg_callgrind_known_path(reader, name.file),
        .module = cg_callgrind_known_path(reader, name.object),
        .stem = cg_span_of(spelling->stem),
        .variant = spelling->variant,
        .library = spelling->library || is_built_in(cg_pool_span(&reader->names, name.file)),
    };
    /* The names in our own export are already in their final form, so they are not tidied again. */
    if (reader->dialect == CG_DIALECT_OWN) {
        cg_span public_name = function.name;
        if (!function.stem.length && cg_glibc_resolve_alias(&public_name))
            function.stem = public_name; /* so that a comparison matches it with the tidy name */
        return (cg_callgrind_function){cg_profile_master(reader->reading->profile, &function),
                                       false};
    }
    /* Newer Xdebugs put a built-in in the file of its caller. */
    if (reader->dialect == CG_DIALECT_XDEBUG && cg_span_starts(function.name, "php::")) {
        function.file = (cg_span){0};
        function.library = true;
    }
    if (!function.name.length)
        function.name = cg_span_of("???");
    bool is_piece = tidy(reader, &function);
    return (cg_callgrind_function){cg_reading_master(reader->reading, function), is_piece};
}

/* Each thread and process has its own copies. Without a tree only the context can keep copies
 * apart, so the thread and process are added to it. */
static cg_id context_in_task(cg_callgrind *reader, cg_id context)
{
    cg_profile *profile = reader->reading->profile;
    cg_buffer *words = &reader->scratch;
    if (reader->task == CG_NONE)
        return context;
    const cg_span parts[] = {
        cg_span_of(cg_context_of(profile, &(cg_copy){.context = context}).description),
        cg_pool_span(&profile->texts, reader->process),
        cg_pool_span(&profile->texts, reader->thread)};
    static const char *const keys[] = {"", "process=", "thread="};
    cg_buffer_truncate(words, 0);
    for (size_t i = 0; i < CG_COUNT(parts); i++) {
        if (parts[i].length)
            cg_buffer_format(words, "%s%s%s", words->length ? ", " : "", keys[i], parts[i].data);
    }
    return cg_profile_context(profile, cg_buffer_span(words), (cg_span){0}, 0);
}

static void label(cg_profile *profile, cg_id copy, const char *key, cg_id value)
{
    if (value != CG_NONE)
        cg_profile_set_copy_attribute(profile, cg_profile_attribute(profile, key), copy,
                                      cg_pool_span(&profile->texts, value));
}

static cg_callgrind_function add_copy(cg_callgrind *reader, cg_callgrind_name name, cg_id place)
{
    cg_profile *profile = reader->reading->profile;
    const cg_callgrind_spelling *spelling = &reader->spellings.items[name.spelling];
    cg_callgrind_function function;
    if (reader->dialect == CG_DIALECT_OWN) {
        function = add_master(reader, name); /* variants tell equal names apart */
    } else {
        cg_id base = cg_numbering_add(&reader->bases, cg_pair(place, spelling->base));
        if (base == reader->base_functions.count)
            CG_PUSH(reader->base_functions, add_master(reader, name));
        function = reader->base_functions.items[base];
    }
    function.copy = cg_profile_copy_like(
        profile, &(cg_copy){.master = function.copy,
                            .parent = CG_NONE,
                            .context = context_in_task(reader, spelling->context)});
    label(profile, function.copy, "thread", reader->thread);
    label(profile, function.copy, "process", reader->process);
    profile->copies.items[function.copy].nested = spelling->nested;
    return function;
}

cg_callgrind_function cg_callgrind_resolve(cg_callgrind *reader, cg_callgrind_name name)
{
    cg_callgrind_spelling *spelling = &reader->spellings.items[name.spelling];
    if (spelling->is_placed && spelling->file == name.file && spelling->object == name.object &&
        spelling->task == reader->task)
        return spelling->function;
    cg_id place = cg_numbering_add(&reader->places, cg_pair(name.file, name.object));
    if (reader->task != CG_NONE) /* counting down from CG_NONE avoids the ids of files */
        place = cg_numbering_add(&reader->places, cg_pair(CG_NONE - 1 - reader->task, place));
    if (!spelling->is_placed) {
        spelling->task = reader->task;
        spelling->is_placed = true;
        spelling->file = name.file;
        spelling->object = name.object;
        return spelling->function = add_copy(reader, name, place);
    }
    cg_id known = cg_numbering_add(&reader->known, cg_pair(place, name.spelling));
    if (known == reader->known_functions.count)
        CG_PUSH(reader->known_functions, add_copy(reader, name, place));
    return reader->known_functions.items[known];
}
