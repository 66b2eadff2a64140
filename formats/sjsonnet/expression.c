/* Expressions, which are what sjsonnet's reports measure instead of functions. */
#include <inttypes.h>

#include "formats/sjsonnet/sjsonnet.h"

static bool parse_coordinate(cg_span text, uint64_t *value)
{
    *value = 0;
    return cg_span_is(text, "?") || (cg_span_to_u64(text, value) && *value <= UINT32_MAX);
}

bool cg_sjsonnet_parse_position(cg_span text, cg_sjsonnet_expression *expression)
{
    cg_span rest, line, column;
    expression->position = text;
    if (cg_span_is(text, "?:?")) {
        expression->file = (cg_span){0};
        expression->line = expression->column = 0;
        return true;
    }
    return cg_span_cut_last(text, ":", &rest, &column) &&
           cg_span_cut_last(rest, ":", &expression->file, &line) &&
           parse_coordinate(line, &expression->line) &&
           parse_coordinate(column, &expression->column);
}

cg_id cg_sjsonnet_master(cg_reading *reading, const cg_sjsonnet_expression *expression)
{
    cg_buffer text = {0};
    cg_buffer_add(&text, expression->what);
    cg_buffer_add_char(&text, ' ');
    cg_buffer_add(&text, expression->position);
    bool has_file = !cg_span_is(expression->file, "<unknown>");
    cg_id master =
        cg_reading_master(reading, (cg_function){.name = cg_buffer_span(&text),
                                                 .stem = expression->what,
                                                 .file = has_file ? expression->file : (cg_span){0},
                                                 .line = (uint32_t)expression->line});
    cg_span kind = expression->what, detail = {0}, none = {0};
    if (cg_span_cut(kind, " (", &kind, &detail))
        cg_span_take_suffix(&detail, ")");
    bool is_operator = cg_span_is(kind, "BinaryOp") || cg_span_is(kind, "UnaryOp");
    cg_reading_describe(reading, master, "kind", kind);
    cg_reading_describe(reading, master, "detail", detail);
    cg_reading_describe(reading, master, "operator", is_operator ? detail : none);
    cg_reading_describe(reading, master, "builtin",
                        cg_span_starts(kind, "ApplyBuiltin") ? detail : none);
    cg_buffer_truncate(&text, 0);
    if (expression->line)
        cg_buffer_format(&text, "%" PRIu64, expression->column);
    cg_reading_describe(reading, master, "column", cg_buffer_span(&text));
    cg_buffer_free(&text);
    return master;
}
