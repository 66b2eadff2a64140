#include "formats/names/frame.h"

#include <inttypes.h>

#include "cg/names/kind.h"
#include "cg/names/private.h"
#include "formats/input/hex.h"
#include "formats/names/symbol.h"

void cg_frame_namer_free(cg_frame_namer *namer)
{
    cg_buffer_free(&namer->symbol);
    cg_buffer_free(&namer->name);
}

bool cg_frame_is_marker(cg_span name)
{
    static const char *const markers[] = {
        /* pyinstrument */
        "[self]", "[await]", "[out-of-context]",
        /* dotnet-trace and PerfView */
        "CPU_TIME", "UNMANAGED_CODE_TIME", "BLOCKED_TIME", "AWAIT_TIME", "READIED_TIME",
        "DISK_TIME", "NETWORK_TIME", "(Non-Activities)",
        /* BCC's -d, between the program's frames and the kernel's */
        "-"};
    for (size_t i = 0; i < CG_COUNT(markers); i++) {
        if (cg_span_is(name, markers[i]))
            return true;
    }
    return false;
}

bool cg_frame_cut_parentheses(cg_span text, cg_span *before, cg_span *inside)
{
    if (!cg_span_ends(text, ")"))
        return false;
    size_t open = text.length - 1;
    for (size_t depth = 1; depth;) {
        if (!open--)
            return false;
        depth += text.data[open] == ')';
        depth -= text.data[open] == '(';
    }
    if (open && text.data[open - 1] != ' ')
        return false;
    *before = (cg_span){text.data, open ? open - 1 : 0};
    *inside = (cg_span){text.data + open + 1, text.length - open - 2};
    return true;
}

bool cg_frame_take_offset(cg_span *symbol)
{
    cg_span name = *symbol;
    while (name.length && cg_is_lower_hex(name.data[name.length - 1]))
        name.length--;
    if (name.length == symbol->length || !cg_span_take_suffix(&name, "+0x"))
        return false;
    *symbol = name;
    return true;
}

bool cg_frame_take_number(cg_span *text, const char *separator, uint32_t *number)
{
    cg_span rest = *text;
    while (rest.length && cg_is_digit(rest.data[rest.length - 1]))
        rest.length--;
    uint64_t value;
    if (!cg_span_to_u64(cg_span_from(*text, rest.length), &value) || value > UINT32_MAX ||
        !cg_span_take_suffix(&rest, separator))
        return false;
    *text = rest;
    *number = (uint32_t)value;
    return true;
}

/* Both the name ("get size") and the path may hold spaces. Returns the column, or 0. */
static uint32_t split_script_position(cg_span text, cg_function *function)
{
    const char *space = cg_span_find(text, " /");
    if (!space && !(space = cg_span_find(text, " file://")))
        space = cg_span_find_last(text, " ");
    function->name = text;
    if (!space)
        return 0;
    cg_span file = cg_span_between(space + 1, cg_span_end(text));
    uint32_t line = 0, column = 0;
    if (file.length && !cg_frame_take_number(&file, ":", &line))
        return 0;
    uint32_t last = line;
    if (cg_frame_take_number(&file, ":", &line))
        column = last;
    cg_span_take(&file, "file://");
    function->name = cg_span_between(text.data, space);
    function->file = file;
    function->line = line;
    function->variant = cg_pair(line, column);
    return column;
}

void cg_frame_name_anonymous(const cg_reading *reading, cg_function *function, uint32_t column,
                             cg_buffer *name)
{
    function->name = cg_span_of("(anonymous)");
    if (reading->options->raw_names || !function->file.length || !function->line)
        return;
    cg_buffer scratch = {0};
    cg_span base = cg_public_base_name(function->file, &scratch), query;
    cg_span_cut(base, "?", &base, &query);
    cg_buffer_truncate(name, 0);
    cg_buffer_format(name, "(anonymous %.*s:%" PRIu32, CG_SHOW(base), function->line);
    if (column)
        cg_buffer_format(name, ":%" PRIu32, column);
    cg_buffer_add_char(name, ')');
    cg_buffer_free(&scratch);
    function->stem = function->name;
    function->name = cg_buffer_span(name);
}

/* "JS:*name /app/a.js:12:5", where the mark before the name is the compiler's tier. */
static bool parse_v8(cg_frame_namer *namer, cg_function *function)
{
    static const char *const tags[] = {
        "JS:", "LazyCompile:", "Function:", "Script:", "InterpretedFunction:", "Eval:"};
    cg_span text = function->name;
    size_t tag = 0;
    while (tag < CG_COUNT(tags) && !cg_span_take(&text, tags[tag]))
        tag++;
    if (tag == CG_COUNT(tags) || cg_span_starts(text, ":"))
        return false;
    while (text.length && cg_is_one_of(text.data[0], "~^+*'"))
        text = cg_span_from(text, 1);
    uint32_t column = split_script_position(text, function);
    if (!function->name.length)
        cg_frame_name_anonymous(namer->reading, function, column, &namer->name);
    return true;
}

/* "py::name:/app/a.py", from python -X perf. */
static bool parse_python_trampoline(cg_function *function)
{
    cg_span text = function->name, name, file;
    if (!cg_span_take(&text, "py::") || !cg_span_cut(text, ":", &name, &file) || !name.length ||
        cg_span_starts(file, ":"))
        return false;
    function->name = name;
    function->file = file;
    return true;
}

/* "Ljava/io/File;::read", or "java/io/File:.read" once it has been folded. */
static bool parse_java(cg_function *function, cg_buffer *name)
{
    cg_span class, method;
    if (!cg_span_cut(function->name, ";::", &class, &method) &&
        !cg_span_cut(function->name, ":.", &class, &method))
        return false;
    if (!class.length || !method.length || cg_span_find(class, " ") || cg_span_find(class, ":"))
        return false;
    /* Folding may have taken the L away already, and packages start in lower case. */
    if (*cg_span_end(class) == ';' || cg_span_find(class, "/"))
        cg_span_take(&class, "L");
    cg_buffer_truncate(name, 0);
    for (size_t i = 0; i < class.length; i++)
        cg_buffer_add_char(name, (char)(class.data[i] == '/' ? '.' : class.data[i]));
    cg_buffer_add_char(name, '.');
    cg_buffer_add(name, method);
    function->name = cg_buffer_span(name);
    return true;
}

bool cg_frame_take_java_caller(const cg_reading *reading, cg_span *symbol, cg_span *name)
{
    cg_span caller, rest;
    bool is_chain = !reading->options->raw_names && cg_span_starts(*symbol, "L") &&
                    cg_span_cut(*symbol, "->", &caller, &rest) && cg_span_find(caller, ";::");
    *name = is_chain ? caller : *symbol;
    if (is_chain)
        *symbol = rest;
    return is_chain;
}

/* Drops the numbers from a name such as "App$$Lambda$96+0x00007f9ee1037e68.1169794610.run", since
 * they differ in every run. */
static cg_span without_lambda_address(cg_span name, cg_buffer *scratch)
{
    const char *lambda = cg_span_find(name, "$$Lambda");
    const char *method = lambda ? cg_span_find_last(name, ".") : NULL;
    if (!method || method < lambda)
        return name;
    const char *address = lambda;
    while (*address != '+' && *address != '/' && *address != '.')
        address++;
    cg_buffer_truncate(scratch, 0);
    cg_buffer_add(scratch, cg_span_between(name.data, address));
    cg_buffer_add(scratch, cg_span_between(method, cg_span_end(name)));
    return cg_buffer_span(scratch);
}

/* Names from a script must not be tidied as native symbols: a script's __read is not an alias of
 * glibc's read. */
static bool is_script(cg_span file)
{
    static const char *const endings[] = {".py",  ".rb", ".js",  ".mjs",
                                          ".cjs", ".ts", ".php", ".lua"};
    for (size_t i = 0; file.length && i < CG_COUNT(endings); i++) {
        if (cg_span_ends(file, endings[i]))
            return true;
    }
    return false;
}

static cg_frame_extent tidy(cg_frame_namer *namer, cg_function *function)
{
    if (cg_span_is(function->name, CG_UNKNOWN_SYMBOL)) {
        if (function->module.length) {
            cg_buffer_truncate(&namer->name, 0);
            cg_add_unknown_name(&namer->name, cg_name_of_object(function->module));
            function->name = cg_buffer_span(&namer->name);
        }
        return CG_FRAME_UNKNOWN;
    }
    if (is_script(function->file) || parse_v8(namer, function) || parse_python_trampoline(function))
        return CG_FRAME_WHOLE;
    if (parse_java(function, &namer->name) || cg_span_find(function->name, "$$Lambda")) {
        function->name = without_lambda_address(function->name, &namer->symbol);
        return CG_FRAME_WHOLE;
    }
    cg_symbol symbol = cg_symbol_tidy(function->name, &namer->symbol);
    function->name = symbol.name;
    function->library |= symbol.is_library;
    return symbol.is_piece ? CG_FRAME_PIECE : CG_FRAME_WHOLE;
}

cg_frame cg_frame_of_symbol(cg_frame_namer *namer, cg_function function)
{
    if (!function.name.length)
        function.name = cg_span_of(CG_UNKNOWN_SYMBOL);
    cg_frame_extent extent =
        namer->reading->options->raw_names ? CG_FRAME_WHOLE : tidy(namer, &function);
    return (cg_frame){cg_reading_master(namer->reading, function), .extent = (uint8_t)extent};
}
