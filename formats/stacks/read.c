/* The stacks that bpftrace, DTrace and bcc print: a frame on each line, from the innermost, and
 * then a number. */
#include "formats/perf/inlined.h"
#include "formats/stacks/frame.h"
#include "formats/stacks/health.h"

/* How DTrace indents a frame, and the width of a line that holds only a 32-bit key. */
enum { DTRACE_INDENT = 14, DTRACE_KEY_WIDTH = 9 };

typedef struct {
    cg_reading *reading;
    cg_samples samples;
    cg_stacks_lines lines;
    cg_stacks_health health;

    /* The record being read. */
    cg_id_list stack; /* ids in `lines`, from the innermost */
    size_t last_part; /* where its last part starts, if it has the kernel's and the user's */
    bool is_between_parts;
    size_t indent;
    cg_id map; /* in `maps` if the record is bpftrace's, else CG_NONE */
    bool has_process;
    cg_buffer process;
    cg_id_list waker_stack; /* offwaketime's second stack, from the outermost */
    cg_buffer waker;
    cg_buffer lone_number; /* on the previous line: a key if frames follow, or else a count */

    cg_pool maps;
    cg_column stackless; /* by map: the sum of its records without frames */
    bool counts_microseconds, follows_probe_heading;
    uint64_t understood_lines;
} stacks_reader;

static size_t indent_of(cg_span line)
{
    size_t indent = 0;
    while (indent < line.length && cg_is_space(line.data[indent]))
        indent++;
    return indent;
}

static bool is_count(cg_span text)
{
    return cg_span_take_digits(&text).length && !text.length;
}

/* ---- Records */

static void clear_stack(stacks_reader *reader)
{
    reader->stack.count = 0;
    reader->last_part = 0;
}

static bool add_frame(stacks_reader *reader, cg_span line)
{
    /* Earlier lines with another indentation were a key of the aggregation or the program's own
     * output, not frames. */
    if (reader->map == CG_NONE && indent_of(line) != reader->indent)
        clear_stack(reader);
    if (reader->is_between_parts)
        reader->last_part = reader->stack.count;
    reader->is_between_parts = false;
    reader->indent = indent_of(line);
    reader->health.is_dtrace |= reader->map == CG_NONE && reader->indent == DTRACE_INDENT;
    CG_PUSH(reader->stack, cg_stacks_lines_add(&reader->lines, line));
    return cg_samples_allow_depth(&reader->samples, reader->stack.count);
}

/* A map's name becomes the name of its metric. Records without one count samples. */
static cg_id metric_of(stacks_reader *reader, cg_id map)
{
    cg_span name = cg_pool_span(&reader->maps, map);
    bool is_time = reader->counts_microseconds && map == CG_NONE;
    cg_id id = cg_reading_metric(reader->reading,
                                 name.length ? name : cg_span_of(is_time ? "off_cpu" : "samples"),
                                 cg_span_of(is_time ? "us" : "count"));
    if (id != CG_NONE) {
        cg_metric *metric = &reader->reading->profile->metrics.items[id];
        metric->noise = CG_NOISE_MEASURED;
        metric->samples = name.length || is_time ? CG_NONE : id;
    }
    return id;
}

/* A range of the record's lines that one unwinding gave. */
typedef struct {
    size_t start, end;
} stack_part;

static const cg_stacks_line *line_at(const stacks_reader *reader, size_t at)
{
    return &reader->lines.parsed.items[reader->stack.items[at]];
}

/* The parts are printed in the order of the keys, but the user's code always calls the kernel. */
static void order_parts(const stacks_reader *reader, stack_part *outer, stack_part *inner)
{
    stack_part first = {0, reader->last_part}, last = {reader->last_part, reader->stack.count};
    bool is_kernel_last = first.end && line_at(reader, last.end - 1)->is_kernel &&
                          !line_at(reader, first.end - 1)->is_kernel;
    *outer = is_kernel_last ? first : last;
    *inner = is_kernel_last ? last : first;
}

static bool enter_part(stacks_reader *reader, stack_part part)
{
    while (part.end > part.start) {
        if (!cg_stacks_lines_enter(&reader->lines, reader->stack.items[--part.end],
                                   &reader->samples))
            return false;
    }
    return true;
}

static size_t count_real_frames(const stacks_reader *reader, stack_part part)
{
    size_t count = 0;
    for (size_t at = part.start; at < part.end; at++)
        count += !line_at(reader, at)->is_inlined;
    return count;
}

static bool charge_stack(stacks_reader *reader, cg_id map, cg_decimal weight)
{
    stack_part outer, inner;
    order_parts(reader, &outer, &inner);
    cg_samples_task(&reader->samples, (cg_task){.process = cg_buffer_span(&reader->process)});
    cg_samples_start(&reader->samples, 0);
    cg_id metric = metric_of(reader, map);
    cg_cost cost;
    if (metric == CG_NONE || !enter_part(reader, outer) || !enter_part(reader, inner) ||
        !cg_reading_cost(reader->reading, metric, weight, &cost))
        return false;
    if (metric == 0)
        cg_stacks_health_add(&reader->health, cg_samples_leaf(&reader->samples),
                             count_real_frames(reader, outer), cost);
    return cg_samples_charge(&reader->samples, metric, cost);
}

/* The thread that ended a wait was not called by the one that waited, so its stack is charged with
 * the same time in a metric of its own. */
static bool charge_waker(stacks_reader *reader, cg_decimal weight)
{
    cg_samples_task(&reader->samples, (cg_task){.process = cg_buffer_span(&reader->waker)});
    cg_samples_start(&reader->samples, 0);
    for (size_t i = 0; i < reader->waker_stack.count; i++) {
        if (!cg_stacks_lines_enter(&reader->lines, reader->waker_stack.items[i], &reader->samples))
            return false;
    }
    cg_id metric = cg_reading_metric(reader->reading, cg_span_of("wakeup"), cg_span_of("us"));
    if (metric == CG_NONE)
        return false;
    reader->reading->profile->metrics.items[metric].noise = CG_NOISE_MEASURED;
    cg_cost cost;
    return cg_reading_cost(reader->reading, metric, weight, &cost) &&
           cg_samples_charge(&reader->samples, metric, cost);
}

static bool charge_record(stacks_reader *reader, cg_span number)
{
    cg_decimal weight;
    if (!cg_decimal_parse(number, &weight)) /* a histogram or statistics for each stack */
        return true;
    if (reader->map != CG_NONE && !reader->stack.count)
        return cg_reading_add(reader->reading, &reader->stackless, reader->map,
                              weight.negative ? 0 : weight.whole);
    return charge_stack(reader, reader->map, weight) &&
           (!reader->waker.length || charge_waker(reader, weight));
}

static bool end_record(stacks_reader *reader, cg_span number)
{
    bool ok = charge_record(reader, number);
    clear_stack(reader);
    reader->map = CG_NONE;
    reader->has_process = false;
    reader->waker_stack.count = 0;
    cg_buffer_truncate(&reader->process, 0);
    cg_buffer_truncate(&reader->waker, 0);
    cg_buffer_truncate(&reader->lone_number, 0);
    return ok;
}

/* ---- Lines */

/* Reads the start of a record, "@name[", or its end, "]: 12". Either line may also hold other keys
 * of the map. */
static bool read_map_line(stacks_reader *reader, cg_span line)
{
    cg_span name, keys, number;
    reader->is_between_parts = true;
    if (cg_span_take(&line, "@")) {
        clear_stack(reader);
        reader->map =
            cg_span_cut(line, "[", &name, &line) ? cg_pool_add(&reader->maps, name) : CG_NONE;
    }
    return reader->map == CG_NONE || !cg_span_cut_last(line, "]:", &keys, &number) ||
           end_record(reader, cg_span_trim(number));
}

/* bcc's tools name the process as "-   command (pid)", "command [pid]", "waker:  command pid" or
 * "target:  command pid". The last such line of a record is that of its stack. */
static bool take_process(stacks_reader *reader, cg_span text)
{
    cg_span pid;
    uint32_t number;
    if (cg_span_take(&text, "- "))
        cg_frame_cut_parentheses(text, &text, &pid);
    else if (cg_span_take(&text, "waker: ") || cg_span_take(&text, "target: "))
        cg_frame_take_number(&text, " ", &number);
    else if (!cg_span_take_suffix(&text, "]") || !cg_frame_take_number(&text, " [", &number))
        return false;
    reader->has_process = true;
    cg_buffer_truncate(&reader->process, 0);
    cg_buffer_add(&reader->process, cg_stacks_unquote(cg_span_trim(text)));
    return true;
}

/* offwaketime prints the waker, then "--   --", and then the thread that waited. */
static void end_waker(stacks_reader *reader)
{
    reader->waker_stack.count = 0;
    for (size_t i = 0; i < reader->stack.count; i++)
        CG_PUSH(reader->waker_stack, reader->stack.items[i]);
    cg_buffer_truncate(&reader->waker, 0);
    cg_buffer_add(&reader->waker, cg_buffer_span(&reader->process));
    clear_stack(reader);
}

/* DTrace prints a number that is a key, as in @[pid, ustack()], on a line of its own too. A 64-bit
 * key is as wide as the count of an empty stack, and only the next line tells them apart. */
static bool read_number(stacks_reader *reader, cg_span line)
{
    if (reader->has_process || (reader->stack.count && reader->indent != DTRACE_INDENT))
        return end_record(reader, cg_span_trim(line));
    if (line.length == DTRACE_KEY_WIDTH)
        reader->is_between_parts = true;
    else if (reader->stack.count)
        return end_record(reader, cg_span_trim(line));
    else
        cg_buffer_add(&reader->lone_number, cg_span_trim(line));
    return true;
}

static bool settle_lone_number(stacks_reader *reader, cg_span next_line)
{
    if (indent_of(next_line) == DTRACE_INDENT && !is_count(cg_span_trim(next_line)))
        cg_buffer_truncate(&reader->lone_number, 0);
    return !reader->lone_number.length || end_record(reader, cg_buffer_span(&reader->lone_number));
}

/* DTrace prints a key that follows the stack on the line of the count. */
static bool cut_key_and_count(cg_span text, cg_span *count)
{
    cg_span key;
    return cg_span_cut_last(text, "  ", &key, count) && is_count(*count = cg_span_trim(*count));
}

static bool read_indented_line(stacks_reader *reader, cg_span line)
{
    cg_span text = cg_span_trim(line), count;
    if (reader->map != CG_NONE)
        return add_frame(reader, line);
    if (is_count(text))
        return read_number(reader, line);
    if (cg_span_is(text, "--") || cg_span_is(text, "-")) {
        reader->is_between_parts = true;
        return true;
    }
    if (cg_span_starts(text, "-- ")) {
        end_waker(reader);
        return true;
    }
    if (take_process(reader, text))
        return true;
    if (reader->stack.count && indent_of(line) < reader->indent && cut_key_and_count(text, &count))
        return end_record(reader, count);
    return add_frame(reader, line);
}

static bool is_banner(cg_span line)
{
    static const char *const starts[] = {"Attaching ", "Attached ", "Sampling ", "Tracing ",
                                         "^C",         "dtrace: ",  "CPU ",      "Detaching"};
    for (size_t i = 0; i < CG_COUNT(starts); i++) {
        if (cg_span_starts(line, starts[i]))
            return true;
    }
    return cg_span_ends(line, "|"); /* a histogram's bar */
}

static bool read_line(stacks_reader *reader, cg_span line)
{
    while (line.length && cg_is_space(line.data[line.length - 1]))
        line.length--;
    if (reader->lone_number.length && !settle_lone_number(reader, line))
        return false;
    reader->is_between_parts |= !line.length;
    bool is_probe = reader->follows_probe_heading;
    reader->follows_probe_heading =
        cg_span_starts(line, "CPU ") && cg_span_ends(line, "FUNCTION:NAME");
    if (!line.length || is_probe)
        return true;
    reader->understood_lines++;
    if (cg_is_space(line.data[0]) && !cg_span_ends(line, "|"))
        return read_indented_line(reader, line);
    if (line.data[0] == '@' ||
        (reader->map != CG_NONE && (line.data[0] == ',' || line.data[0] == ']')))
        return read_map_line(reader, line);
    reader->counts_microseconds |= cg_span_starts(line, "Tracing off-CPU time (us)") ||
                                   cg_span_starts(line, "Tracing blocked time (us)");
    cg_stacks_health_read_message(&reader->health, line);
    if (!is_banner(line)) {
        reader->understood_lines--;
        cg_reading_skip_stray(reader->reading, line);
    }
    return true;
}

/* A record has no frames if its stack could not be collected. It is added to the total, provided
 * that other records of its map have stacks. */
static bool add_stackless_records(stacks_reader *reader)
{
    for (cg_id map = 0; map < reader->maps.strings.count; map++) {
        const char *name = cg_pool_text(&reader->maps, map);
        cg_id metric = cg_profile_find_metric(reader->reading->profile, *name ? name : "samples");
        cg_cost cost;
        cg_decimal sum = {.whole = cg_column_value(&reader->stackless, map)};
        if (metric != CG_NONE && !(cg_reading_cost(reader->reading, metric, sum, &cost) &&
                                   cg_reading_charge(reader->reading, metric, CG_NONE, cost)))
            return false;
    }
    return true;
}

static bool read_records(stacks_reader *reader)
{
    cg_reading *reading = reader->reading;
    for (cg_span line; cg_input_line(reading->input, &line);) {
        if (!read_line(reader, line))
            return false;
    }
    if (!settle_lone_number(reader, cg_span_of("")) ||
        !cg_reading_report_strays(reading, reader->understood_lines, "an indented frame or count"))
        return false;
    if (!reading->profile->metrics.count)
        return cg_fail(reading->err, reading->input->name, 0,
                       "expected a stack and its count, found none");
    if (reader->stack.count || reader->map != CG_NONE)
        cg_reading_warn_cut(reading, reading->input->line,
                            "the file ends in the middle of a stack, which is left out");
    return add_stackless_records(reader);
}

static bool read_stacks(cg_reading *reading)
{
    stacks_reader reader = {reading, .samples.reading = reading, .lines.namer.reading = reading,
                            .map = CG_NONE};
    bool ok = read_records(&reader);
    if (ok)
        cg_stacks_health_report(&reader.health, reading->profile);
    if (ok && reader.lines.lacks_modules)
        cg_perf_restore_modules(reading->profile);
    cg_samples_free(&reader.samples);
    cg_stacks_lines_free(&reader.lines);
    cg_column_free(&reader.health.at_longest);
    cg_buffer_free(&reader.process);
    cg_buffer_free(&reader.waker);
    cg_buffer_free(&reader.lone_number);
    cg_pool_free(&reader.maps);
    cg_column_free(&reader.stackless);
    free(reader.stack.items);
    free(reader.waker_stack.items);
    return ok;
}

/* ---- Detection */

/* Indented JSON, XML and source code also have numbers on lines of their own. There, the line
 * before opens or continues a list, or the line after closes one, or the number is
 * indented no further than its neighbours. */
static bool ends_stack(cg_span frame, cg_span line, cg_span next_line)
{
    cg_span name = cg_span_trim(frame), text = cg_span_trim(line), count;
    if (indent_of(frame) < 2 && !cg_span_starts(frame, "\t"))
        return false;
    if (!name.length || (cg_is_digit(name.data[0]) && !cg_span_has(name, 'x')) ||
        cg_is_one_of(name.data[name.length - 1], "[{(,:="))
        return false;
    if (indent_of(frame) == DTRACE_INDENT && (cg_span_has(name, '`') || cg_span_find(name, "0x")))
        return is_count(text) ||
               (indent_of(line) < DTRACE_INDENT && cut_key_and_count(text, &count));
    bool may_align = cg_span_starts(line, "\t") || cg_span_ends(name, "]"); /* after a process */
    return is_count(text) && !cg_span_trim(next_line).length &&
           (indent_of(line) > indent_of(frame) || may_align);
}

/* Looks for a frame after the opening of a map, or a count after a frame. */
static bool sniff(cg_span head)
{
    for (cg_span before = {0}, line; head.length; before = line) {
        line = cg_span_take_line(&head);
        if (indent_of(line) < 2 && !cg_span_starts(line, "\t"))
            continue;
        bool opens_map =
            cg_span_starts(before, "@") && cg_span_has(before, '[') && !cg_span_find(before, "]:");
        cg_span rest = head;
        if (opens_map || ends_stack(before, line, cg_span_take_line(&rest)))
            return true;
    }
    return false;
}

const cg_format cg_stacks_format = {
    .name = "stacks",
    .description = "a frame on each line: bpftrace, DTrace, bcc",
    .family = CG_FAMILY_STACKS,
    .traits = {.has_bare_weights = true},
    .is_log = true,
    .sniff = sniff,
    .read = read_stacks,
};
