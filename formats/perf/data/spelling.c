#include "formats/perf/data/spelling.h"

#include "formats/input/hex.h"
#include "formats/names/demangle.h"

/* camlList__map_12 is List.map_12. */
static bool demangle_ocaml(cg_span symbol, cg_buffer *out)
{
    if (!cg_span_take(&symbol, "caml") || !symbol.length || !cg_is_upper(symbol.data[0]))
        return false;
    cg_buffer_truncate(out, 0);
    while (symbol.length) {
        if (cg_span_take(&symbol, "__"))
            cg_buffer_add_char(out, '.');
        else
            cg_buffer_add_char(out, cg_take_escaped_byte(&symbol, '$'));
    }
    return true;
}

/* Takes "Ljava/io/File;", and adds java.io.File. */
static bool take_java_class(cg_span *rest, cg_buffer *out)
{
    cg_span class;
    if (!cg_span_take(rest, "L") || !cg_span_cut(*rest, ";", &class, rest))
        return false;
    for (size_t i = 0; i < class.length; i++)
        cg_buffer_add_char(out, (char)(class.data[i] == '/' ? '.' : class.data[i]));
    return true;
}

static bool take_java_primitive(cg_span *rest, cg_buffer *out)
{
    static const char *const types[][2] = {{"B", "byte"},  {"C", "char"},   {"D", "double"},
                                           {"F", "float"}, {"I", "int"},    {"J", "long"},
                                           {"S", "short"}, {"Z", "boolean"}};
    for (size_t i = 0; i < CG_COUNT(types); i++) {
        if (cg_span_take(rest, types[i][0])) {
            cg_buffer_add_text(out, types[i][1]);
            return true;
        }
    }
    return false;
}

static bool take_java_type(cg_span *rest, cg_buffer *out)
{
    size_t dimensions = 0;
    while (cg_span_take(rest, "["))
        dimensions++;
    if (!take_java_primitive(rest, out) && !take_java_class(rest, out))
        return false;
    while (dimensions--)
        cg_buffer_add_text(out, "[]");
    return true;
}

/* The objects that `perf inject --jit` makes have symbols such as Ljava/io/File;read([BI)I, which
 * is java.io.File.read(byte[], int). perf puts no dot before <init>. */
static bool demangle_java(cg_span symbol, cg_buffer *out)
{
    cg_span method, parameters, result;
    cg_buffer_truncate(out, 0);
    if (!take_java_class(&symbol, out) || !cg_span_cut(symbol, "(", &method, &parameters) ||
        !cg_span_cut(parameters, ")", &parameters, &result) || !method.length)
        return false;
    if (cg_is_letter(method.data[0]))
        cg_buffer_add_char(out, '.');
    cg_buffer_add(out, method);
    cg_buffer_add_char(out, '(');
    while (parameters.length) {
        if (!take_java_type(&parameters, out))
            return false;
        if (parameters.length)
            cg_buffer_add_text(out, ", ");
    }
    cg_buffer_add_char(out, ')');
    return true;
}

cg_span cg_perf_spell(cg_span symbol, cg_buffer *scratch)
{
    bool is_mangled = cg_symbol_demangle_without_parameters(symbol, scratch) ||
                      demangle_ocaml(symbol, scratch) || demangle_java(symbol, scratch);
    return is_mangled ? cg_buffer_span(scratch) : symbol;
}
