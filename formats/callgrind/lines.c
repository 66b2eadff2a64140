/* Reads the callgrind format, as Valgrind, Xdebug and converters write it. This file classifies
 * each line and passes it on. */
#include "formats/callgrind/callgrind.h"

static const cg_callgrind_name no_name = {CG_NONE, CG_NONE, CG_NONE};

static bool sniff(cg_span head)
{
    if (cg_span_starts(head, "# callgrind format"))
        return true;
    while (head.length) {
        cg_span line = cg_span_take_line(&head);
        if (cg_span_starts(line, "fn="))
            return false;
        if (!cg_span_take(&line, "events:"))
            continue;
        /* "events: 12" is a folded stack. */
        cg_span first = cg_span_take_word(&line);
        return first.length && !cg_is_digit(first.data[0]);
    }
    return false;
}

static bool start_block(cg_callgrind *reader, cg_span name)
{
    if (reader->stacks)
        cg_xdebug_end_block(reader);
    if (!cg_callgrind_spell(reader, name, &reader->next.spelling))
        return false;
    reader->current = reader->next;
    reader->line_file = reader->next.file;
    reader->copy = CG_NONE;
    reader->ends_in_summary = false;
    return true;
}

static bool start_call(cg_callgrind *reader, cg_span text)
{
    cg_span count = cg_span_take_word(&text);
    if (!cg_span_to_u64(count, &reader->calls))
        return reader->stacks ? cg_reading_bad_row(reader->reading, "a call count", count)
                              : cg_reading_expected(reader->reading, "a call count", count);
    if (reader->callee.spelling == CG_NONE)
        return cg_reading_fail(reader->reading, "expected cfn= before calls=");
    reader->in_call = true;
    return true;
}

static bool skip_line(cg_callgrind *reader, cg_span line)
{
    cg_reading *reading = reader->reading;
    cg_span rest = line;
    while (rest.length && cg_is_lower(rest.data[0]))
        rest = cg_span_from(rest, 1);
    if (reading->input->unterminated && !rest.length) /* the start of a key */
        cg_reading_warn_cut(reading, reading->input->line, "the file is cut short in this line");
    else
        cg_reading_skip_stray(reading, line);
    return true;
}

/* The format's keys are all in lower case, which sets them apart from messages like "Warning:
 * ...". */
static bool starts_with_key(cg_span line, char separator)
{
    size_t length = 0;
    while (length < line.length && (cg_is_lower(line.data[length]) || line.data[length] == '_'))
        length++;
    return length && length < line.length && line.data[length] == separator;
}

static bool read_header_line(cg_callgrind *reader, cg_span line)
{
    cg_span key, value;
    if (!starts_with_key(line, ':') || !cg_span_cut(line, ":", &key, &value))
        return skip_line(reader, line);
    return cg_callgrind_header(reader, key, cg_span_trim(value));
}

/* Jumps have no cost, but their lines may define names. The commonest keys come first. */
static bool read_keyed_line(cg_callgrind *reader, cg_span line)
{
    cg_id unused;
    if (cg_span_take(&line, "cfn="))
        return cg_callgrind_spell(reader, line, &reader->callee.spelling);
    if (cg_span_take(&line, "calls="))
        return start_call(reader, line);
    if (cg_span_take(&line, "fn="))
        return start_block(reader, line);
    if (cg_span_take(&line, "cfi=") || cg_span_take(&line, "cfl="))
        return cg_callgrind_path(reader, &reader->files, line, &reader->callee.file);
    if (cg_span_take(&line, "cob="))
        return cg_callgrind_path(reader, &reader->objects, line, &reader->callee.object);
    if (cg_span_take(&line, "fl=")) {
        bool ok = cg_callgrind_path(reader, &reader->files, line, &reader->next.file);
        reader->line_file = reader->next.file;
        return ok;
    }
    if (cg_span_take(&line, "fi=") || cg_span_take(&line, "fe="))
        return cg_callgrind_path(reader, &reader->files, line, &reader->line_file);
    if (cg_span_take(&line, "ob="))
        return cg_callgrind_path(reader, &reader->objects, line, &reader->next.object);
    if (cg_span_starts(line, "jump=") || cg_span_starts(line, "jcnd="))
        return true;
    if (cg_span_take(&line, "jfi="))
        return cg_callgrind_path(reader, &reader->files, line, &unused);
    if (cg_span_take(&line, "jfn="))
        return cg_callgrind_spell(reader, line, &unused);
    return read_header_line(reader, line);
}

static void start_run(cg_callgrind *reader)
{
    cg_callgrind_forget_ids(reader);
    reader->next = reader->current = reader->callee = no_name;
    reader->copy = reader->line_file = CG_NONE;
}

/* Xdebug writes a banner before each run that it appends to a file. */
static void read_banner(cg_callgrind *reader)
{
    if (reader->stacks)
        cg_xdebug_end_run(reader);
    if (reader->dialect == CG_DIALECT_XDEBUG) {
        reader->has_cut_run |= !reader->has_summary;
        reader->has_summary = reader->in_call = false;
    }
    start_run(reader);
}

static bool read_line(cg_callgrind *reader, cg_span line)
{
    if (reader->remarks.ended) {
        if (!cg_span_is(line, "# callgrind format"))
            return true;
        reader->remarks.ended = reader->remarks.first_lines = false;
        start_run(reader);
    }
    if (!line.length || (cg_is_space(line.data[0]) && !cg_span_trim(line).length)) {
        reader->ends_in_blank_line = true;
        return true;
    }
    if (line.data[0] == '#')
        return reader->dialect != CG_DIALECT_OWN || !cg_span_take(&line, "#: ") ||
               cg_callgrind_remark(reader, line);
    if (reader->in_call && (starts_with_key(line, '=') || starts_with_key(line, ':')))
        return cg_reading_expected(reader->reading, "the cost of a call", line);
    if (!cg_span_starts(line, "===="))
        return read_keyed_line(reader, line);
    read_banner(reader);
    return true;
}

static bool read_lines(cg_callgrind *reader)
{
    cg_input *input = reader->reading->input;
    for (cg_span lines; cg_input_lines(input, &lines);) {
        while (lines.length) {
            if (cg_callgrind_starts_costs(lines.data[0]) && !reader->remarks.ended) {
                if (!cg_callgrind_cost_lines(reader, &lines))
                    return false;
                continue;
            }
            input->line++;
            if (!read_line(reader, cg_span_take_line(&lines)))
                return false;
            if (input->fault.failed) /* too many huge names */
                return cg_input_check(input, reader->reading->err);
        }
    }
    return cg_reading_report_strays(reader->reading, input->line - reader->reading->strays.count,
                                    "costs, a name such as fn=, or a header");
}

static void release(cg_callgrind *reader)
{
    cg_callgrind_forget_ids(reader);
    cg_xdebug_free(reader->stacks);
    cg_pool_free(&reader->names);
    cg_pool_free(&reader->uncompressed);
    cg_numbering_free(&reader->tasks);
    cg_numbering_free(&reader->places);
    cg_numbering_free(&reader->bases);
    cg_numbering_free(&reader->known);
    cg_buffer_free(&reader->scratch);
    cg_buffer_free(&reader->remarks.function);
    cg_buffer_free(&reader->remarks.costs);
    cg_column_free(&reader->remarks.totals);
    free(reader->remarks.metrics.items);
    free(reader->events.items);
    free(reader->spellings.items);
    free(reader->uncompressed_spellings.items);
    free(reader->base_functions.items);
    free(reader->known_functions.items);
    free(reader->home_files.items);
}

static bool read_callgrind(cg_reading *reading)
{
    cg_callgrind reader = {.reading = reading,
                           .positions = 1,
                           .site_path = CG_NONE,
                           .command = CG_NONE,
                           .thread = CG_NONE,
                           .process = CG_NONE,
                           .task = CG_NONE};
    reading->profile->stack_rule = CG_STACK_ARCS;
    start_run(&reader);
    bool ok =
        read_lines(&reader) && cg_callgrind_check_whole(&reader) && cg_callgrind_finish(&reader);
    release(&reader);
    return ok;
}

const cg_format cg_callgrind_format = {
    .name = "callgrind",
    .description = "Valgrind's Callgrind and Cachegrind, Xdebug, converters",
    .family = CG_FAMILY_ARCS,
    .sniff = sniff,
    .read = read_callgrind,
};
