#include "formats/frame.h"

#include <inttypes.h>

#include "formats/symbol.h"

void cg_frame_namer_free(cg_frame_namer *namer)
{
    cg_buffer_free(&namer->symbol);
    cg_buffer_free(&namer->name);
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

static size_t length_before_hex_digits(cg_span text)
{
    size_t length = text.length;
    while (length && (cg_is_digit(text.data[length - 1]) ||
                      (text.data[length - 1] >= 'a' && text.data[length - 1] <= 'f')))
        length--;
    return length;
}

bool cg_frame_take_offset(cg_span *symbol)
{
    cg_span name = {symbol->data, length_before_hex_digits(*symbol)};
    if (name.length == symbol->length || !cg_span_take_suffix(&name, "+0x"))
        return false;
    *symbol = name;
    return true;
}

/* Removes a final separator and number. */
static bool take_last_number(cg_span *text, const char *separator, uint32_t *number)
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

/* Both the name ("get size") and the path may hold spaces. */
static void split_script_position(cg_span text, cg_function *function)
{
    const char *space = cg_span_find(text, " /");
    if (!space && !(space = cg_span_find(text, " file://")))
        space = cg_span_find_last(text, " ");
    function->name = text;
    if (!space)
        return;
    cg_span file = cg_span_between(space + 1, cg_span_end(text));
    uint32_t line = 0, column = 0;
    if (file.length && !take_last_number(&file, ":", &line))
        return;
    uint32_t last = line;
    if (take_last_number(&file, ":", &line))
        column = last;
    cg_span_take(&file, "file://");
    function->name = cg_span_between(text.data, space);
    function->file = file;
    function->line = line;
    function->variant = cg_pair(line, column);
}

/* A graph may have dozens of anonymous functions; only their places tell a reader which is which.
 */
static void name_anonymous(cg_function *function, cg_buffer *name)
{
    function->name = cg_span_of("(anonymous)");
    if (!function->line)
        return;
    cg_span file = cg_span_base_name(function->file);
    cg_buffer_truncate(name, 0);
    cg_buffer_format(name, "(anonymous %.*s:%" PRIu32 ")", CG_SHOW(file), function->line);
    function->stem = function->name;
    function->name = cg_buffer_span(name);
}

/* "JS:*name /app/a.js:12:5", where the mark before the name is the compiler's tier. */
static bool parse_v8(cg_function *function, cg_buffer *name)
{
    static const char *const tags[] = {
        "JS:", "LazyCompile:", "Function:", "Script:", "InterpretedFunction:", "Eval:"};
    cg_span text = function->name;
    size_t tag = 0;
    while (tag < CG_COUNT(tags) && !cg_span_take(&text, tags[tag]))
        tag++;
    if (tag == CG_COUNT(tags) || cg_span_starts(text, ":"))
        return false;
    while (text.length && text.data[0] && strchr("~^+*'", text.data[0]))
        text = cg_span_from(text, 1);
    split_script_position(text, function);
    if (!function->name.length)
        name_anonymous(function, name);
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

/* The class in "App$$Lambda$96+0x00007f9ee1037e68.1169794610.run" is named anew in every run. */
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

static cg_frame_extent tidy(cg_frame_namer *namer, cg_function *function)
{
    if (cg_span_is(function->name, CG_UNKNOWN_SYMBOL)) {
        if (function->module.length) {
            cg_buffer_truncate(&namer->name, 0);
            cg_buffer_add_text(&namer->name, "[unknown in ");
            cg_span object = cg_span_base_name(function->module);
            if (cg_span_take(&object, "["))
                cg_span_take_suffix(&object, "]");
            cg_buffer_add(&namer->name, object);
            cg_buffer_add_char(&namer->name, ']');
            function->name = cg_buffer_span(&namer->name);
        }
        return CG_FRAME_UNKNOWN;
    }
    if (parse_v8(function, &namer->name) || parse_python_trampoline(function))
        return CG_FRAME_WHOLE;
    if (parse_java(function, &namer->name) || cg_span_find(function->name, "$$Lambda")) {
        function->name = without_lambda_address(function->name, &namer->symbol);
        return CG_FRAME_WHOLE;
    }
    cg_symbol symbol = cg_symbol_tidy(function->name, &namer->symbol);
    function->name = symbol.name;
    return symbol.is_piece ? CG_FRAME_PIECE : CG_FRAME_WHOLE;
}

cg_frame cg_frame_of_symbol(cg_frame_namer *namer, cg_function function)
{
    if (!function.name.length)
        function.name = cg_span_of(CG_UNKNOWN_SYMBOL);
    cg_frame_extent extent =
        namer->reading->options->raw_names ? CG_FRAME_WHOLE : tidy(namer, &function);
    return (cg_frame){cg_reading_master(namer->reading, function), CG_EDGE_CALL, (uint8_t)extent};
}

/* Removes _[k] and its like, and returns the letter; 0 if there is none. */
static char take_annotation(cg_span *text)
{
    if (text->length <= 4)
        return 0;
    const char *mark = cg_span_end(*text) - 4;
    if (memcmp(mark, "_[", 2) != 0 || mark[3] != ']' || !mark[2] || !strchr("kjiw01", mark[2]))
        return 0;
    text->length -= 4;
    return mark[2];
}

static bool is_python_file(cg_span file)
{
    return cg_span_ends(file, ".py") || cg_span_ends(file, ".pyx") ||
           (cg_span_starts(file, "<") && cg_span_ends(file, ">"));
}

/* py-spy: "name (file:12)", "name (file.py)" or "name (libc.so.6)". The line is the one being run,
 * unless " #1" follows, with which our export tells apart the namesakes of one file. */
static bool parse_py_spy(cg_function *function)
{
    cg_span text = function->name, name, place;
    uint32_t rank = 0, line = 0;
    take_last_number(&text, " #", &rank);
    if (!cg_frame_cut_parentheses(text, &name, &place) || !name.length)
        return false;
    if (take_last_number(&place, ":", &line) || is_python_file(place))
        function->file = place;
    else if (cg_span_ends(place, ".so") || cg_span_find(place, ".so."))
        function->module = place;
    else
        return false;
    function->name = name;
    function->line = line;
    function->variant = rank ? cg_pair(line, rank) : 0;
    return true;
}

/* Austin: "file.py:name:12". rbspy: "name - file.rb:12". */
static bool parse_austin_or_rbspy(cg_function *function)
{
    cg_span text = function->name, name, file;
    uint32_t line;
    if (!take_last_number(&text, ":", &line))
        return false;
    if (!(cg_span_cut_last(text, ":", &file, &name) && is_python_file(file)) &&
        !(cg_span_cut(text, " - ", &name, &file) && cg_span_ends(file, ".rb")))
        return false;
    function->name = name;
    function->file = file;
    function->line = line;
    return true;
}

/* DTrace: "libc.so.1`malloc+0x1f", or an address for want of a name. */
static void parse_dtrace(cg_function *function)
{
    cg_span module, name;
    if (!cg_span_cut(function->name, "`", &module, &name) || !module.length || !name.length ||
        cg_span_find(module, " ") || cg_span_find(module, ":"))
        return;
    cg_frame_take_offset(&name);
    bool is_address = cg_span_is((cg_span){name.data, length_before_hex_digits(name)}, "0x");
    function->module = module;
    function->name = is_address ? cg_span_of(CG_UNKNOWN_SYMBOL) : name;
}

cg_frame cg_frame_of_folded(cg_frame_namer *namer, cg_span text)
{
    cg_function function = {.name = text};
    char annotation = take_annotation(&function.name);
    function.library = annotation == 'k';
    if (namer->reading->options->raw_names) {
        function.name = text;
    } else {
        if (annotation == 'k')
            function.module = cg_span_of("[kernel]");
        parse_dtrace(&function);
        if (!parse_py_spy(&function))
            parse_austin_or_rbspy(&function);
    }
    cg_frame frame = cg_frame_of_symbol(namer, function);
    if (annotation == 'i')
        frame.kind = CG_EDGE_INLINE;
    return frame;
}
