#include "formats/folded/dialect.h"

#include "formats/folded/command.h"

#include "formats/input/hex.h"
#include "formats/names/address.h"
#include "formats/names/tracer.h"
#include "formats/names/word_table.h"

/* ---- Where a frame ends */

/* Returns the end of a signature such as "(Ljava/io/File;I)V", including any semicolon of its
 * return type. Returns `open` if no signature starts there. */
static const char *skip_java_signature(const char *open, const char *end)
{
    const char *at = open + 1;
    for (bool is_result = false; at < end;) {
        if (*at == ')' && !is_result) {
            is_result = true;
        } else if (*at == 'L') {
            while (at < end && !cg_is_one_of(*at, "; ()"))
                at++;
            if (at == end || *at != ';')
                return open;
            if (is_result) /* some writers omit this semicolon, because it separates frames */
                return at + 1 == end || at[1] == ';' ? at : at - 1;
        } else if (!cg_is_one_of(*at, "[BCDFIJSZV")) {
            return open;
        } else if (is_result && *at != '[') {
            return at;
        }
        at++;
    }
    return open;
}

size_t cg_folded_frame_length(cg_span stack)
{
    const char *at = stack.data, *end = cg_span_end(stack);
    size_t command_length = cg_folded_command_length(stack);
    if (command_length)
        return command_length;
    for (size_t open_brackets = 0; at < end; at++) {
        if (*at == '[') {
            open_brackets++;
        } else if (*at == ']') {
            open_brackets -= open_brackets > 0;
        } else if (*at == '(') {
            at = skip_java_signature(at, end);
        } else if (*at == ';') {
            cg_span rest = cg_span_between(at, end);
            bool in_rust_array = open_brackets && cg_span_starts(rest, "; ");
            bool ends_java_class = stack.data[0] == 'L' && cg_span_starts(rest, ";::");
            if (!in_rust_array && !ends_java_class)
                break;
        }
    }
    return (size_t)(at - stack.data);
}

/* ---- Files, lines and modules within a name */

static bool is_python_file(cg_span file)
{
    return cg_span_ends(file, ".py") || cg_span_ends(file, ".pyx") || cg_span_ends(file, ".pyc") ||
           (cg_span_starts(file, "<") && cg_span_ends(file, ">"));
}

static bool is_shared_object(cg_span file)
{
    return cg_span_ends(file, ".so") || cg_span_find(file, ".so.") || cg_span_ends(file, ".dll") ||
           cg_span_ends(file, ".pyd") || cg_span_ends(file, ".dylib");
}

static bool is_native_source(cg_span file)
{
    static cg_word_table suffixes = {
        .text = "|c|h|cc|hh|cpp|hpp|cxx|hxx|C|S|tcc|ipp|inc|inl|def|y|l|m|mm|rs|zig|f|f90|F90|"};
    cg_span stem, suffix;
    return cg_span_cut_last(file, ".", &stem, &suffix) && stem.length && !cg_span_has(stem, ' ') &&
           cg_word_table_has(&suffixes, suffix);
}

/* py-spy: "name (file:12)", "name (file.py)" or "name (libc.so.6)", and heaptrack: "name (file.c)".
 * The line is the one that was running, unless " #1" follows. Our export adds that to distinguish
 * functions with the same name and file. */
static bool parse_py_spy(cg_function *function)
{
    cg_span text = function->name, name, place;
    uint32_t rank = 0, line = 0;
    cg_frame_take_number(&text, " #", &rank);
    if (!cg_frame_cut_parentheses(text, &name, &place) || !name.length)
        return false;
    if (cg_frame_take_number(&place, ":", &line) || is_python_file(place) ||
        is_native_source(place))
        function->file = place;
    else if (is_shared_object(place))
        function->module = place;
    else
        return false;
    function->name = name;
    function->line = line;
    function->variant = rank ? cg_pair(line, rank) : 0;
    return true;
}

/* rbspy: "name - file:12", and "name [c function] - (unknown)". A Ruby file can have any suffix. */
static bool parse_rbspy(cg_function *function)
{
    cg_span name, file;
    uint32_t line = 0;
    if (!cg_span_cut(function->name, " - ", &name, &file) || !name.length)
        return false;
    bool has_line =
        cg_frame_take_number(&file, ":", &line) || cg_frame_take_number(&file, " line ", &line);
    bool is_native = cg_span_is(file, "(unknown)") || cg_span_is(file, "unknown");
    if (!has_line && !is_native && !cg_span_ends(file, ".rb"))
        return false;
    function->name = name;
    function->library |= is_native;
    if (!is_native) {
        function->file = file;
        function->line = line;
    }
    return true;
}

/* Austin and Python's own sampler: "file:name:12". A script need not end in .py, and a native
 * frame has its object and offset in those places. */
static bool parse_austin(cg_function *function)
{
    cg_span text = function->name, name, file;
    uint32_t line;
    if (!cg_frame_take_number(&text, ":", &line) || !cg_span_cut_last(text, ":", &file, &name) ||
        !name.length || !(is_python_file(file) || cg_span_starts(file, "/")) ||
        cg_span_ends(file, ":"))
        return false;
    function->name = name;
    if (is_shared_object(file)) {
        function->module = file;
    } else {
        function->file = file;
        function->line = line;
    }
    return true;
}

/* What follows the last dot or slash. */
static cg_span last_part(cg_span name)
{
    cg_span part = cg_span_base_name(name), before;
    cg_span_cut_last(part, ".", &before, &part);
    return part;
}

/* jfrconv --lines: "app/Db.load:12". This must not match a file and line such as "App.js:12". */
static bool parse_java_line(cg_function *function)
{
    static const char *const suffixes[] = {"c",    "cc", "cpp", "cs",  "go", "h",
                                           "java", "jl", "js",  "jsx", "kt", "lua",
                                           "php",  "py", "rb",  "rs",  "ts", "tsx"};
    cg_span text = function->name, class, method;
    uint32_t line;
    if (!cg_frame_take_number(&text, ":", &line) || cg_span_has(text, ' ') ||
        cg_span_has(text, ':') || !cg_span_cut_last(text, ".", &class, &method) ||
        !(class = last_part(class)).length || !cg_is_upper(class.data[0]))
        return false;
    for (size_t i = 0; i < CG_COUNT(suffixes); i++) {
        if (cg_span_is(method, suffixes[i]))
            return false;
    }
    function->name = text;
    function->line = line;
    return true;
}

static bool is_address(cg_span name)
{
    if (!cg_span_take(&name, "0x"))
        return false;
    while (name.length && cg_is_lower_hex(name.data[0]))
        name = cg_span_from(name, 1);
    return !name.length;
}

/* DTrace: "libc.so.1`malloc". This must not match a generic .NET type such as "List`1". */
static bool parse_module(cg_function *function)
{
    cg_span module, name;
    if (!cg_span_cut(function->name, "`", &module, &name) || !module.length || !name.length ||
        cg_span_has(module, ' ') || cg_span_has(module, ':') ||
        (cg_is_digit(name.data[0]) && !cg_span_starts(name, "0x")))
        return false;
    function->module = module;
    function->name = name;
    return true;
}

/* "f+0x1f", bpftrace's "f+31", and the kernel's "f+0x1f/0x80". */
static bool parse_offset(cg_function *function)
{
    cg_span name = function->name, size;
    if (!cg_span_has(name, '+'))
        return false;
    if (cg_span_cut_last(function->name, "/", &name, &size) && !is_address(size))
        name = function->name;
    if (!cg_tracer_take_offset(&name) || !name.length || cg_span_ends(name, " "))
        return false;
    function->name = name;
    if (!function->module.length && is_shared_object(name) && !cg_span_has(name, '!')) {
        function->module = name;
        function->name = cg_span_of(CG_UNKNOWN_SYMBOL);
    }
    return true;
}

bool cg_folded_take_place(cg_function *function)
{
    bool found = cg_name_take_code_address(&function->name);
    bool is_inlined = cg_tracer_take_inlined_mark(&function->name);
    found |= parse_module(function) || is_inlined;
    found |= cg_tracer_take_source(function, is_inlined) || cg_tracer_take_module(function) ||
             parse_py_spy(function) || parse_rbspy(function) || parse_austin(function) ||
             parse_java_line(function);
    found |= parse_offset(function);
    if (found && function->module.length && is_address(function->name))
        function->name = cg_span_of(CG_UNKNOWN_SYMBOL);
    return found;
}

/* ---- Annotations */

/* async-profiler ends an allocation's stack with its class, as in "byte[]" or "app.Row". Very few
 * Linux kernel symbols look like a class; PageHuge is one. */
static bool is_java_class(cg_span name)
{
    cg_span simple = last_part(name);
    if (cg_span_ends(name, "[]") || cg_span_has(name, '$'))
        return true;
    if (!simple.length || !cg_is_upper(simple.data[0]) || cg_span_has(name, '`') ||
        cg_span_has(name, '!'))
        return false;
    return simple.length < name.length || !(cg_span_has(name, '_') || cg_span_starts(name, "Page"));
}

/* Removes a suffix such as _[k] and returns its letter, or 0 if there is none. On a class, k and i
 * only say where the object was allocated. */
static char take_annotation(cg_span *text)
{
    if (text->length <= 4)
        return 0;
    const char *mark = cg_span_end(*text) - 4;
    if (memcmp(mark, "_[", 2) != 0 || mark[3] != ']' || !cg_is_one_of(mark[2], "kjiw01"))
        return 0;
    text->length -= 4;
    if ((mark[2] == 'k' && is_java_class(*text)) || cg_span_ends(*text, "[]"))
        return 0;
    return mark[2];
}

cg_frame cg_folded_frame(cg_frame_namer *namer, cg_span text)
{
    cg_reading *reading = namer->reading;
    cg_function function = {.name = text};
    char annotation = take_annotation(&function.name);
    if (annotation == 'k')
        function.module = cg_span_of(CG_KERNEL_MODULE);
    cg_folded_take_place(&function);
    function.library |= annotation == 'k' || cg_span_is(function.module, CG_KERNEL_MODULE);
    cg_function place = function;
    if (reading->options->raw_names)
        function = (cg_function){.name = text, .library = place.library};
    cg_frame frame = cg_frame_of_symbol(namer, function);
    if (place.line && !place.variant)
        frame.line =
            cg_reading_line(reading, function.file.length ? (cg_span){0} : place.file, place.line);
    if (annotation == 'i' || cg_tracer_take_inlined_mark(&text))
        frame.kind = CG_EDGE_INLINE;
    return frame;
}
