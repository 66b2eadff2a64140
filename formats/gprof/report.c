/* The text of a gprof report, in the layouts of GNU, BSD, AIX and Xtensa. */
#include "formats/gprof/report.h"

typedef enum { IN_PROSE, IN_FLAT_PROFILE, IN_GRAPH, IN_INDEX } section;

typedef struct {
    cg_reading *reading;
    cg_gprof_report *report;
    section section;
    uint64_t graph_lines;
    uint64_t interrupting_lines, interruption_line; /* how many follow the last entry, from where */
    cg_buffer interruption;                         /* the first of them */
    bool saw_sequel; /* something follows the graph, so it was not cut short */

    /* The entry being read: its callers, then its own line, then its callees. */
    CG_ARRAY(cg_gprof_arc) callers;
    bool in_entry, past_own_line;
    cg_id function; /* CG_NONE for a cycle as a whole, which only repeats its members */
} parser;

void cg_gprof_report_free(cg_gprof_report *report)
{
    cg_pool_free(&report->texts);
    cg_numbering_free(&report->indexes);
    cg_numbering_free(&report->pairs);
    free(report->functions.items);
    free(report->arcs.items);
    free(report->lines.items);
}

bool cg_gprof_is_graph_heading(cg_span line)
{
    return cg_span_starts(line, "index") && cg_span_find(line, " self") &&
           cg_span_find(line, " called");
}

bool cg_gprof_names_a_line(cg_span name)
{
    /* C++ names also end in a parenthesis and have many spaces, so for speed the rare @ is searched
     * for first. */
    return cg_span_ends(name, ")") && cg_span_has(name, '@') && cg_span_find(name, " @ ");
}

static bool parse_time(cg_span word, cg_cost *time)
{
    cg_decimal number;
    return cg_span_find(word, ".") && cg_decimal_parse(word, &number) && !number.negative &&
           cg_decimal_to_billionths(number, time);
}

/* Numbers overflow their columns, so all is read word by word. */
static bool take_times(cg_span *text, cg_cost *self, cg_cost *children)
{
    cg_span rest = *text;
    if (!parse_time(cg_span_take_word(&rest), self) ||
        !parse_time(cg_span_take_word(&rest), children))
        return false;
    *text = rest;
    return true;
}

/* "n", "n/total", or "n+r" with r recursive calls. */
static bool take_calls(cg_span *text, uint64_t *calls)
{
    cg_span rest = *text;
    cg_span word = cg_span_take_word(&rest);
    uint64_t other = 0;
    if (!cg_span_take_u64(&word, calls))
        return false;
    bool recursive = cg_span_take(&word, "+");
    if (recursive || cg_span_take(&word, "/") ? !cg_span_to_u64(word, &other) : word.length > 0)
        return false;
    *text = rest;
    return !recursive || !__builtin_add_overflow(*calls, other, calls);
}

static bool take_index(cg_span *text, uint64_t *index)
{
    return cg_span_take(text, "[") && cg_span_take_u64(text, index) && cg_span_take(text, "]");
}

/* "name <cycle 2> [12]" */
static bool find_function(parser *parse, cg_span text, cg_id *id)
{
    cg_gprof_report *report = parse->report;
    cg_span name = cg_span_trim(text), digits, before;
    bool is_left_out = cg_span_take_suffix(&name, ")");
    uint64_t index;
    if (!(is_left_out || cg_span_take_suffix(&name, "]")) ||
        !cg_span_cut_last(name, is_left_out ? " (" : " [", &name, &digits) ||
        !cg_span_to_u64(digits, &index))
        return cg_reading_expected(parse->reading, "a name and its [index]", cg_span_trim(text));
    name = cg_span_trim(name);
    *id = CG_NONE;
    if (cg_span_starts(name, "<cycle ") && cg_span_ends(name, " as a whole>"))
        return true;
    if (cg_span_ends(name, ">") && cg_span_cut_last(name, "<cycle ", &before, &digits))
        name = cg_span_trim(before);
    *id = cg_numbering_add(&report->indexes, index);
    if (*id == report->functions.count)
        CG_PUSH(report->functions, (cg_gprof_function){.name = cg_pool_add(&report->texts, name),
                                                       .file = CG_NONE,
                                                       .is_left_out = is_left_out});
    return true;
}

static void add_arc(cg_gprof_report *report, cg_gprof_arc arc)
{
    if (arc.from != CG_NONE && arc.to != CG_NONE &&
        cg_numbering_add(&report->pairs, cg_pair(arc.from, arc.to)) == report->arcs.count)
        CG_PUSH(report->arcs, arc);
}

/* "self children n/total name [j]", without the times inside a cycle. */
static bool read_arc_line(parser *parse, cg_span line)
{
    cg_gprof_arc arc = {.from = parse->function};
    cg_span rest = line;
    cg_cost self = 0, children = 0;
    arc.has_time = take_times(&rest, &self, &children);
    if (!take_calls(&rest, &arc.calls))
        return cg_reading_expected(parse->reading, "two times and a count of calls", line);
    if (arc.has_time && __builtin_add_overflow(self, children, &arc.time))
        return cg_reading_fail(parse->reading, CG_COST_OVERFLOW " billionths");
    if (!find_function(parse, rest, parse->past_own_line ? &arc.to : &arc.from))
        return false;
    if (parse->past_own_line)
        add_arc(parse->report, arc);
    else
        CG_PUSH(parse->callers, arc);
    return true;
}

/* "[k] percent self children calls name [k]"; the calls may be missing. */
static bool read_own_line(parser *parse, cg_span line)
{
    cg_span rest = line;
    uint64_t index, calls = 0;
    cg_cost self, children;
    if (parse->past_own_line)
        return cg_reading_expected(parse->reading, "a dashed line", line);
    if (!take_index(&rest, &index) || !cg_span_take_word(&rest).length ||
        !take_times(&rest, &self, &children))
        return cg_reading_expected(parse->reading, "an index, a percentage and two times", line);
    take_calls(&rest, &calls);
    if (!find_function(parse, rest, &parse->function))
        return false;
    parse->past_own_line = true;
    for (size_t i = 0; i < parse->callers.count; i++) {
        parse->callers.items[i].to = parse->function;
        add_arc(parse->report, parse->callers.items[i]);
    }
    if (parse->function == CG_NONE)
        return true;
    cg_gprof_function *function = &parse->report->functions.items[parse->function];
    if (function->has_entry)
        return cg_reading_fail(parse->reading, "expected a new index, found a second entry '%.*s'",
                               CG_SHOW(line));
    *function = (cg_gprof_function){function->name, CG_NONE, true, false, self, calls};
    return true;
}

/* Xtensa counts cycles, and gives their multiple under the heading. */
static bool read_unit(parser *parse, cg_span line)
{
    static const char *const units[][2] = {
        {"(K)", "kcycles"}, {"(M)", "mcycles"}, {"(G)", "gcycles"}};
    for (size_t i = 0; i < CG_COUNT(units); i++) {
        if (cg_span_starts(line, units[i][0])) {
            parse->report->unit = units[i][1];
            return true;
        }
    }
    return false;
}

/* A line of the graph starts with a figure or an index. A line that was cut off may end in
 * anything. */
static bool is_other_text(const parser *parse, cg_span line)
{
    cg_span rest = line;
    uint64_t index;
    if (parse->reading->input->unterminated && parse->in_entry)
        return false;
    return !take_index(&rest, &index) &&
           !(cg_is_digit(line.data[0]) && (cg_span_ends(line, "]") || cg_span_ends(line, ")")));
}

/* Other text between entries counts as stray lines only if the graph continues after it. */
static void interrupt_graph(parser *parse, cg_span line)
{
    if (!parse->interrupting_lines++) {
        parse->interruption_line = parse->reading->input->line;
        cg_buffer_truncate(&parse->interruption, 0);
        cg_buffer_add(&parse->interruption, line);
    }
}

static void resume_graph(parser *parse)
{
    cg_input *input = parse->reading->input;
    uint64_t current_line = input->line;
    input->line = parse->interruption_line;
    for (; parse->interrupting_lines; parse->interrupting_lines--)
        cg_reading_skip_stray(parse->reading, cg_buffer_span(&parse->interruption));
    input->line = current_line;
}

static bool read_graph_line(parser *parse, cg_span line)
{
    if (cg_span_starts(line, "-----")) {
        bool whole = parse->past_own_line || !parse->in_entry;
        parse->in_entry = parse->past_own_line = false;
        parse->callers.count = 0;
        return whole || cg_reading_fail(parse->reading,
                                        "expected a function's own line, found a dashed line");
    }
    if (!parse->in_entry && (read_unit(parse, line) || cg_span_starts(line, "called/total")))
        return true;
    bool is_spontaneous = cg_span_is(line, "<spontaneous>");
    if (!is_spontaneous && is_other_text(parse, line)) {
        if (parse->in_entry) {
            cg_reading_skip_stray(parse->reading, line);
        } else {
            interrupt_graph(parse, line);
        }
        return true;
    }
    resume_graph(parse);
    parse->graph_lines++;
    parse->in_entry = true;
    return is_spontaneous ||
           (line.data[0] == '[' ? read_own_line(parse, line) : read_arc_line(parse, line));
}

/* The index cuts names short and lets them run together, but it alone gives the files of static
 * functions: "[8] init (main.c)". Only what matches a known name exactly is believed. */
static void read_index_line(cg_gprof_report *report, cg_span line)
{
    for (const char *open; (open = cg_span_find(line, "["));) {
        line = cg_span_between(open, cg_span_end(line));
        uint64_t index;
        cg_id id = take_index(&line, &index) && cg_span_take(&line, " ")
                       ? cg_numbering_find(&report->indexes, index)
                       : CG_NONE;
        if (id == CG_NONE)
            continue;
        cg_span name = report->texts.strings.items[report->functions.items[id].name];
        if (name.length > line.length || !cg_span_equal(name, (cg_span){line.data, name.length}))
            continue;
        line = cg_span_from(line, name.length);
        cg_span file = cg_span_take(&line, " (") ? cg_span_take_word(&line) : (cg_span){0};
        if (cg_span_take_suffix(&file, ")") && file.length)
            report->functions.items[id].file = cg_pool_add(&report->texts, file);
    }
}

/* "percent cumulative self [calls self/call total/call] name" */
static void read_flat_row(cg_gprof_report *report, cg_span row)
{
    cg_cost percent, cumulative, self, each;
    uint64_t calls;
    if (!take_times(&row, &percent, &cumulative))
        return;
    report->has_flat_rows = true;
    if (!cg_gprof_names_a_line(row) || !parse_time(cg_span_take_word(&row), &self))
        return;
    if (take_calls(&row, &calls))
        take_times(&row, &each, &each);
    CG_PUSH(report->lines, (cg_gprof_line){cg_pool_add(&report->texts, cg_span_trim(row)), self});
}

static void read_period(cg_gprof_report *report, cg_span text)
{
    cg_decimal number;
    if (!cg_decimal_parse(cg_span_take_word(&text), &number) || number.negative ||
        !cg_decimal_to_billionths(number, &report->period))
        report->period = 0;
}

/* Returns false if the line is not the heading of a section. */
static bool start_section(parser *parse, cg_span line)
{
    cg_span rest = line;
    if (cg_span_take(&rest, "Each sample counts as ")) {
        read_period(parse->report, rest);
    } else if (cg_span_starts(line, "%") && cg_span_find(line, " cumulative ")) {
        parse->section = IN_FLAT_PROFILE;
    } else if (cg_span_starts(line, "%") && cg_span_find(line, " cycles ")) {
        parse->section = IN_FLAT_PROFILE;
        parse->report->unit = parse->report->unit ? parse->report->unit : "cycles";
    } else if (cg_span_starts(line, "Index by function name")) {
        parse->section = IN_INDEX;
    } else {
        return false;
    }
    return true;
}

static bool start_graph(parser *parse, cg_span heading)
{
    if (parse->report->functions.count)
        return cg_reading_fail(parse->reading, "expected one call graph, found a second; save each "
                                               "report in a file of its own, and name them all");
    parse->section = IN_GRAPH;
    parse->saw_sequel = false;
    parse->interrupting_lines = 0;
    parse->report->is_bsd = cg_span_find(heading, "descend");
    return true;
}

static bool read_line(parser *parse, cg_span whole_line)
{
    cg_span line = cg_span_trim(whole_line);
    if (cg_span_starts(whole_line, "\f") && !parse->in_entry)
        parse->saw_sequel = true;
    if (!line.length)
        return true;
    if (parse->in_entry)
        return read_graph_line(parse, line);
    if (cg_gprof_is_graph_heading(line))
        return start_graph(parse, line);
    if (start_section(parse, line))
        return true;
    if (parse->section == IN_GRAPH)
        return read_graph_line(parse, line);
    if (parse->section == IN_INDEX)
        read_index_line(parse->report, line);
    if (parse->section == IN_FLAT_PROFILE)
        read_flat_row(parse->report, line);
    return true;
}

/* Checks that the report is complete: every callee must have its own entry, unless gprof marked it
 * as left out. */
static bool check_whole(const parser *parse)
{
    const cg_gprof_report *report = parse->report;
    if (parse->in_entry)
        return cg_reading_fail(parse->reading, "expected the dashed line that ends an entry, found "
                                               "the end of the file: it was cut short");
    bool ends_in_graph =
        parse->section == IN_GRAPH && !parse->saw_sequel && !parse->interrupting_lines;
    for (size_t i = 0; ends_in_graph && i < report->arcs.count; i++) {
        const cg_gprof_function *callee = &report->functions.items[report->arcs.items[i].to];
        if (!callee->has_entry && !callee->is_left_out && report->arcs.items[i].calls)
            return cg_reading_fail(
                parse->reading,
                "expected an entry for '%.*s', found the end of the file: it was cut short",
                CG_SHOW(report->texts.strings.items[callee->name]));
    }
    return true;
}

/* Adds the time of the source lines that appear only in the flat profile. The others have theirs
 * from the call graph. */
static void add_lines_without_entries(cg_gprof_report *report)
{
    cg_id *function_of = cg_ids_new(report->texts.strings.count);
    for (cg_id id = 0; id < report->functions.count; id++)
        function_of[report->functions.items[id].name] = id;
    for (size_t i = 0; i < report->lines.count; i++) {
        cg_gprof_line line = report->lines.items[i];
        if (function_of[line.name] == CG_NONE)
            CG_PUSH(report->functions,
                    (cg_gprof_function){.name = line.name, .file = CG_NONE, .self = line.self});
        else if (!report->functions.items[function_of[line.name]].has_entry)
            report->functions.items[function_of[line.name]].self = line.self;
    }
    free(function_of);
}

bool cg_gprof_report_parse(cg_reading *reading, cg_gprof_report *report)
{
    parser parse = {.reading = reading, .report = report, .function = CG_NONE};
    bool ok = true;
    for (cg_span line; ok && cg_input_line(reading->input, &line);)
        ok = read_line(&parse, line);
    free(parse.callers.items);
    cg_buffer_free(&parse.interruption);
    if (report->lines.count)
        add_lines_without_entries(report);
    if (!report->unit)
        report->unit = "seconds";
    return ok && check_whole(&parse) &&
           cg_reading_report_strays(reading, parse.graph_lines, "a line of the call graph");
}
