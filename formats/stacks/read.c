/* The stacks that bpftrace, DTrace and bcc print: a frame on each line, from the innermost, and
 * then a number. */
#include "formats/input/hex.h"
#include "formats/names/frame.h"

typedef struct {
    cg_reading *reading;
    cg_samples samples;
    cg_frame_namer namer;
    cg_pool spellings;
    CG_ARRAY(cg_frame) frames; /* by spelling */

    /* The record being read. */
    cg_id_list stack; /* spellings, from the innermost */
    size_t indent;
    cg_id map; /* in `maps` if the record is bpftrace's, else CG_NONE */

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

static bool is_hex_number(cg_span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!cg_is_hex(text.data[i]))
            return false;
    }
    return text.length;
}

static bool is_address(cg_span text)
{
    return cg_span_take(&text, "0x") && is_hex_number(text);
}

/* With ustack(perf), bpftrace prints "ADDRESS symbol+12 (object)" after a tab. */
static void cut_perf_frame(cg_function *function)
{
    cg_span rest = function->name;
    if (!is_hex_number(cg_span_take_word(&rest)) || !cg_span_trim(rest).length)
        return;
    function->name = cg_span_trim(rest);
    cg_frame_cut_parentheses(function->name, &function->name, &function->module);
    if (cg_span_is(function->module, CG_UNKNOWN_SYMBOL))
        function->module.length = 0;
}

static cg_frame parse_frame(stacks_reader *reader, cg_span line)
{
    cg_function function = {.name = cg_span_trim(line)};
    cg_span module, name, before, after;
    if (line.data[0] == '\t')
        cut_perf_frame(&function);
    /* Some versions of bcc print Python's form of a byte string. */
    if (cg_span_ends(function.name, "'") && cg_span_take(&function.name, "b'"))
        cg_span_take_suffix(&function.name, "'");
    if (cg_span_cut(function.name, "`", &module, &name) && module.length && name.length) {
        function.module = module;
        function.name = name;
    }
    uint32_t offset;
    if (!cg_frame_take_offset(&function.name))
        cg_frame_take_number(&function.name, "+", &offset);
    if (!reader->reading->options->raw_names) {
        if (cg_span_cut_last(function.name, " (.llvm.", &before, &after))
            function.name = before;
        if (is_address(function.name))
            function.name = cg_span_of(CG_UNKNOWN_SYMBOL);
    }
    return cg_frame_of_symbol(&reader->namer, function);
}

static bool add_frame(stacks_reader *reader, cg_span line)
{
    /* Earlier lines with another indentation were a key of the aggregation or the program's own
     * output, not frames. */
    if (reader->map == CG_NONE && indent_of(line) != reader->indent)
        reader->stack.count = 0;
    reader->indent = indent_of(line);
    cg_id id = cg_pool_add(&reader->spellings, line);
    if (id == reader->frames.count)
        CG_PUSH(reader->frames, parse_frame(reader, line));
    CG_PUSH(reader->stack, id);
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

static bool end_record(stacks_reader *reader, cg_span number)
{
    cg_id map = reader->map, metric;
    cg_decimal weight;
    cg_cost cost;
    reader->map = CG_NONE;
    if (!cg_decimal_parse(number, &weight)) { /* a histogram or statistics for each stack */
        reader->stack.count = 0;
        return true;
    }
    if (map != CG_NONE && !reader->stack.count)
        return cg_reading_add(reader->reading, &reader->stackless, map,
                              weight.negative ? 0 : weight.whole);
    cg_samples_start(&reader->samples, 0);
    while (reader->stack.count)
        cg_samples_enter(&reader->samples,
                         reader->frames.items[reader->stack.items[--reader->stack.count]]);
    bool ok = (metric = metric_of(reader, map)) != CG_NONE &&
              cg_reading_cost(reader->reading, metric, weight, &cost) &&
              cg_samples_charge(&reader->samples, metric, cost);
    cg_samples_clear_labels(&reader->samples);
    return ok;
}

/* Reads the start of a record, "@name[", or its end, "]: 12". Either line may also hold other keys
 * of the map. */
static bool read_map_line(stacks_reader *reader, cg_span line)
{
    cg_span name, keys, number;
    if (cg_span_take(&line, "@")) {
        reader->stack.count = 0;
        reader->map =
            cg_span_cut(line, "[", &name, &line) ? cg_pool_add(&reader->maps, name) : CG_NONE;
    }
    return reader->map == CG_NONE || !cg_span_cut_last(line, "]:", &keys, &number) ||
           end_record(reader, cg_span_trim(number));
}

/* bcc: "-   command (pid)". */
static void take_process(stacks_reader *reader, cg_span text)
{
    cg_span command, pid;
    if (cg_frame_cut_parentheses(text, &command, &pid))
        cg_samples_task(&reader->samples, (cg_task){.process = cg_span_trim(command)});
}

static bool is_count(cg_span text)
{
    return cg_span_take_digits(&text).length && !text.length;
}

static bool read_indented_line(stacks_reader *reader, cg_span line)
{
    cg_span text = cg_span_trim(line), key, number;
    if (reader->map != CG_NONE)
        return add_frame(reader, line);
    if (is_count(text))
        return end_record(reader, text);
    if (cg_span_is(text, "--")) /* between the kernel's frames and the user's */
        return true;
    if (cg_span_take(&text, "- ")) {
        take_process(reader, text);
        return true;
    }
    /* DTrace prints a key that follows the stack on the line of the count. */
    if (reader->stack.count && indent_of(line) < reader->indent &&
        cg_span_cut_last(text, "  ", &key, &number) && is_count(cg_span_trim(number)))
        return end_record(reader, cg_span_trim(number));
    return add_frame(reader, line);
}

static bool is_banner(cg_span line)
{
    static const char *const starts[] = {"Attaching ", "Attached ", "Sampling ", "Tracing ",
                                         "^C",         "dtrace: ",  "CPU "};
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
    reader->counts_microseconds |= cg_span_starts(line, "Tracing off-CPU time (us)");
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
    if (!cg_reading_report_strays(reading, reader->understood_lines, "an indented frame or count"))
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
    stacks_reader reader = {reading, .samples.reading = reading, .namer.reading = reading,
                            .map = CG_NONE};
    bool ok = read_records(&reader);
    cg_samples_free(&reader.samples);
    cg_frame_namer_free(&reader.namer);
    cg_pool_free(&reader.spellings);
    cg_pool_free(&reader.maps);
    cg_column_free(&reader.stackless);
    free(reader.frames.items);
    free(reader.stack.items);
    return ok;
}

/* Looks for a frame after the opening of a map, or a count after a frame. */
static bool sniff(cg_span head)
{
    for (cg_span before = {0}, line; head.length; before = line) {
        line = cg_span_take_line(&head);
        cg_span last = cg_span_trim(before);
        if (indent_of(line) < 2 && !cg_span_starts(line, "\t"))
            continue;
        bool opens_map =
            cg_span_starts(before, "@") && cg_span_has(before, '[') && !cg_span_find(before, "]:");
        bool is_frame = indent_of(before) >= 2 && last.length &&
                        (!cg_is_digit(last.data[0]) || is_address(last));
        if (opens_map || (is_frame && is_count(cg_span_trim(line))))
            return true;
    }
    return false;
}

const cg_format cg_stacks_format = {
    .name = "stacks",
    .description = "a frame on each line: bpftrace, DTrace, bcc",
    .family = CG_FAMILY_STACKS,
    .is_log = true,
    .sniff = sniff,
    .read = read_stacks,
};
