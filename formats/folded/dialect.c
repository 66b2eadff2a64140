#include "formats/folded/dialect.h"

#include "formats/input/hex.h"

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
    cg_frame_take_number(&text, " #", &rank);
    if (!cg_frame_cut_parentheses(text, &name, &place) || !name.length)
        return false;
    if (cg_frame_take_number(&place, ":", &line) || is_python_file(place))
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
    if (!cg_frame_take_number(&text, ":", &line))
        return false;
    if (!(cg_span_cut_last(text, ":", &file, &name) && is_python_file(file)) &&
        !(cg_span_cut(text, " - ", &name, &file) && cg_span_ends(file, ".rb")))
        return false;
    function->name = name;
    function->file = file;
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

/* DTrace: "libc.so.1`malloc+0x1f", or an address for want of a name. */
static void parse_dtrace(cg_function *function)
{
    cg_span module, name;
    if (!cg_span_cut(function->name, "`", &module, &name) || !module.length || !name.length ||
        cg_span_find(module, " ") || cg_span_find(module, ":"))
        return;
    cg_frame_take_offset(&name);
    function->module = module;
    function->name = is_address(name) ? cg_span_of(CG_UNKNOWN_SYMBOL) : name;
}

cg_frame cg_folded_frame(cg_frame_namer *namer, cg_span text)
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
