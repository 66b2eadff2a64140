/* gprof2dot's labels: perhaps a process and a module, a name, then "N%", "(N%)" and "N×". Its
 * graphs have no signature, so each label is judged by itself. */
#include "formats/dot/label.h"

#define TIMES "\xc3\x97"

static bool take_figure(cg_span line, cg_dot_figures *figures)
{
    cg_dot_figure share = cg_dot_share_of(line);
    if (share.known && cg_span_starts(line, "("))
        figures->self = share;
    else if (share.known)
        figures->stack = share;
    else if (cg_span_take_suffix(&line, TIMES) && cg_span_to_u64(line, &figures->calls))
        figures->has_calls = true;
    else
        return false;
    return true;
}

/* gprof2dot names a function from pstats "module:line:name". */
static void split_python_name(cg_function *function)
{
    cg_span module, rest, number, name;
    uint64_t line;
    if (!cg_span_cut(function->name, ":", &module, &rest) ||
        !cg_span_cut(rest, ":", &number, &name) || !cg_span_to_u64(number, &line) ||
        line > UINT32_MAX || !name.length)
        return;
    *function = (cg_function){name, module, .line = (uint32_t)line, .variant = line};
}

/* ---- Names that -w has broken into lines */

static size_t count_of(cg_span text, char c)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.data[i] == c;
    return count;
}

/* Whether the line is a piece of a C++ declaration, rather than the name of a module. */
static bool looks_like_code(cg_span line)
{
    static const char *const types[] = {"void",     "bool", "char",    "short",
                                        "int",      "long", "float",   "double",
                                        "unsigned", "auto", "virtual", "non-virtual"};
    for (size_t i = 0; i < line.length; i++) {
        if (cg_is_one_of(line.data[i], "<>(,:&*"))
            return true;
    }
    cg_span first = cg_span_take_word(&line);
    for (size_t i = 0; i < CG_COUNT(types); i++) {
        if (cg_span_is(first, types[i]))
            return true;
    }
    return false;
}

/* Whether `rest`, the last lines of a name, started on the line before. gprof2dot breaks a line
 * where the next word would not fit, and afterwards drops the spaces in ", " and "> >". */
static bool continues(cg_span line, cg_span rest)
{
    enum { WIDTH = 32 };
    bool lacks_opening = count_of(rest, ')') > count_of(rest, '(');
    size_t most_length = line.length + count_of(line, ',') + count_of(line, '>');
    cg_span word = cg_span_take_word(&rest);
    return most_length + 1 + word.length > WIDTH && (lacks_opening || looks_like_code(line));
}

/* A line break stands for a space, except where gprof2dot would have dropped that, or after a
 * hyphen. */
static void join_lines(cg_buffer *name, cg_span lines)
{
    cg_buffer_truncate(name, 0);
    for (size_t i = 0; i < lines.length; i++) {
        if (lines.data[i] != '\n')
            cg_buffer_add_char(name, lines.data[i]);
        else if (i && i + 1 < lines.length && !cg_is_one_of(lines.data[i - 1], ",-") &&
                 lines.data[i + 1] != '>')
            cg_buffer_add_char(name, ' ');
    }
}

/* For several formats the id is the name, perhaps with ":" and the module. It has all the spaces.
 */
static cg_span as_spelled_by_id(cg_span name, cg_span id)
{
    size_t at = 0;
    for (size_t i = 0; i < name.length; i++) {
        if (name.data[i] == ' ')
            continue;
        while (at < id.length && id.data[at] == ' ')
            at++;
        if (at == id.length || id.data[at++] != name.data[i])
            return name;
    }
    return at == id.length || id.data[at] == ':' ? (cg_span){id.data, at} : name;
}

/* Removes and returns the last line. The text has no LF at its end. */
static cg_span take_last_line(cg_span *text)
{
    cg_span last = *text;
    if (!cg_span_cut_last(*text, "\n", text, &last))
        text->length = 0;
    return last;
}

static cg_function function_of(cg_dot_scratch *scratch, cg_span id, cg_span heading)
{
    enum { MOST_LINES = 256 }; /* keeps the time linear; gprof2dot cuts names at 4,096 bytes */
    cg_span name = take_last_line(&heading), above = take_last_line(&heading);
    for (int lines = 1; lines < MOST_LINES && above.length && continues(above, name); lines++) {
        name = cg_span_between(above.data, cg_span_end(name));
        above = take_last_line(&heading);
    }
    join_lines(&scratch->name, name);
    return (cg_function){.name = as_spelled_by_id(cg_buffer_span(&scratch->name), id),
                         .module = above};
}

/* ---- The dialect */

static bool is_any_graph(const cg_dot_graph *graph)
{
    (void)graph;
    return true;
}

static bool describe_node(cg_dot_scratch *scratch, const cg_dot_node *node, cg_span lines,
                          cg_dot_box *box)
{
    cg_span first = cg_span_take_line(&lines), heading = first;
    cg_dot_figures figures = {0};
    for (bool has_figures = false; lines.length;) {
        cg_span line = cg_span_take_line(&lines);
        has_figures |= take_figure(line, &figures);
        if (!has_figures)
            heading = cg_span_between(first.data, cg_span_end(line));
    }
    box->function.name = first;
    if (figures.self.known || figures.stack.known) {
        box->function = function_of(scratch, node->id, heading);
        box->figures = figures;
        if (!scratch->raw_names)
            split_python_name(&box->function);
    }
    box->is_symbol = cg_span_starts(box->function.name, "_");
    return true;
}

static bool describe_edge(cg_dot_scratch *scratch, const cg_dot_edge *edge, cg_span lines,
                          cg_dot_arrow *arrow)
{
    (void)scratch;
    (void)edge;
    while (lines.length)
        take_figure(cg_span_take_line(&lines), &arrow->figures);
    return true;
}

const cg_dot_dialect cg_dot_gprof2dot_or_plain = {is_any_graph, describe_node, describe_edge,
                                                  .edges_are_possible = false};
