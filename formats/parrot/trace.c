/* The trace of Parrot's profiling runcore: a line for each op, and one for each switch of context.
 */
#include <inttypes.h>

#include "cg/base/amount.h"
#include "formats/parrot/tally.h"

enum { LINES_TO_SNIFF = 16, DIGITS_THAT_FIT = 19, SHORT_NAME = 16, RECENT_OPS = 512 };

#define SUSPECT_NANOSECONDS UINT64_C(100000000)

typedef struct {
    cg_span name;
    int32_t line; /* 0 or -1 if unknown */
    cg_cost time;
} op_record;

typedef struct {
    cg_parrot_op_kind kind;
    cg_parrot_costs costs;
} op_total;

typedef struct {
    uint64_t first, second; /* the name, padded with zeros */
    uint32_t length;
    cg_id id;
} recent_op;

typedef struct {
    cg_reading *reading;
    cg_parrot_stack stack;
    bool switched;       /* the next op is the first in its context */
    bool in_placeholder; /* the next op, if it is a noop, is the profiler's own */

    cg_pool op_names;
    CG_ARRAY(op_total) ops; /* by name */
    recent_op recent_ops[RECENT_OPS];
    cg_parrot_tally lines, hll_lines, hll_uses;
    cg_pool hll_files;
    cg_id hll_file; /* the annotations of the next op; CG_NONE and 0 if it has none */
    int32_t hll_line;
} trace;

static bool sniff(cg_span head)
{
    for (int i = 0; i < LINES_TO_SNIFF; i++) {
        if (cg_span_starts(cg_span_take_line(&head), "CS:{x{ns:"))
            return true;
    }
    return false;
}

/* The value of "{x{key:value}x}". Nothing in it is escaped. */
static bool take_field(cg_span *fields, cg_span *key, cg_span *value)
{
    if (!cg_span_take(fields, "{x{"))
        return false;
    const char *end = cg_span_end(*fields), *colon = fields->data;
    while (colon < end && *colon != ':')
        colon++;
    for (const char *at = colon; (at = memchr(at, '}', (size_t)(end - at))); at++) {
        if (cg_span_starts(cg_span_between(at, end), "}x}")) {
            *key = cg_span_between(fields->data, colon);
            *value = cg_span_between(colon + 1, at);
            *fields = cg_span_between(at + 3, end);
            return true;
        }
    }
    return false;
}

/* Fills `values` for these keys, which may come in any order and among others. */
static bool read_fields(trace *reader, cg_span fields, const char *const *keys, cg_span *values)
{
    size_t count = 0;
    for (; keys[count]; count++)
        values[count] = (cg_span){0};
    for (size_t usual = 0; fields.length && !cg_is_space(fields.data[0]); usual++) {
        cg_span rest = fields, key, value;
        if (!take_field(&fields, &key, &value))
            return cg_reading_expected(reader->reading, "{x{key:value}x}", rest);
        for (size_t tried = 0, at = usual; tried < count; tried++, at++) {
            at = at < count ? at : 0;
            if (cg_span_is(key, keys[at])) {
                values[at] = value;
                break;
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (!values[i].data)
            return cg_reading_fail(reader->reading,
                                   "expected the field '%s', found the end of the line", keys[i]);
    }
    return true;
}

static bool parse_line_number(cg_span text, int32_t *line)
{
    bool negative = cg_span_take(&text, "-");
    uint64_t number;
    if (!cg_span_to_u64(text, &number))
        return false;
    *line = negative || number > INT32_MAX ? -1 : (int32_t)number;
    return true;
}

static inline bool take_digits(cg_span *text, uint64_t *value)
{
    size_t length = 0;
    for (*value = 0; cg_is_digit(text->data[length]); length++) /* the line end stops it */
        *value = *value * 10 + (uint64_t)(text->data[length] - '0');
    *text = cg_span_from(*text, length);
    return length && length <= DIGITS_THAT_FIT;
}

/* Nearly every line of a trace has just this form. */
static inline bool parse_usual_op(cg_span text, op_record *op)
{
    uint64_t line;
    if (!cg_span_take(&text, "OP:{x{line:") || !take_digits(&text, &line) || line > INT32_MAX ||
        !cg_span_take(&text, "}x}{x{time:") || !take_digits(&text, &op->time) ||
        !cg_span_take(&text, "}x}{x{op:") || !cg_span_take_suffix(&text, "}x}"))
        return false;
    op->line = (int32_t)line;
    op->name = text;
    return true;
}

static bool parse_op(trace *reader, cg_span fields, op_record *op)
{
    static const char *const keys[] = {"line", "time", "op", NULL};
    cg_span values[3];
    if (!read_fields(reader, fields, keys, values))
        return false;
    if (!parse_line_number(values[0], &op->line))
        return cg_reading_expected(reader->reading, "a line number", values[0]);
    cg_span digits = values[1];
    bool negative = cg_span_take(&digits, "-");
    if (!cg_span_to_u64(digits, &op->time))
        return cg_reading_expected(reader->reading, "a time", values[1]);
    if (negative) {
        cg_reading_warn_negative(reader->reading);
        op->time = 0;
    }
    op->name = values[2];
    return true;
}

static cg_id op_id(trace *reader, cg_span name)
{
    cg_id id = cg_pool_add(&reader->op_names, name);
    if (id == reader->ops.count)
        CG_PUSH(reader->ops, (op_total){.kind = cg_parrot_op_kind_of(name)});
    return id;
}

/* Op names are short and few, so a small cache, keyed by a name's bytes as two words, saves about a
 * tenth of the reading time. The name lies in the input's buffer, whose padding makes it safe to
 * load 16 bytes. */
static op_total *total_of(trace *reader, cg_span name)
{
    static const unsigned char ones_then_zeros[2 * SHORT_NAME] = {
        255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};
    cg_id id;
    if (name.length && name.length <= SHORT_NAME) {
        uint64_t words[2], mask[2];
        memcpy(words, name.data, SHORT_NAME);
        memcpy(mask, ones_then_zeros + SHORT_NAME - name.length, SHORT_NAME);
        uint64_t first = words[0] & mask[0], second = words[1] & mask[1];
        recent_op *recent = &reader->recent_ops[cg_hash_mix(first, second) % RECENT_OPS];
        if (recent->first != first || recent->second != second || recent->length != name.length)
            *recent = (recent_op){first, second, (uint32_t)name.length, op_id(reader, name)};
        id = recent->id;
    } else {
        id = op_id(reader, name);
    }
    return &reader->ops.items[id];
}

/* Parrot's profiler has a bug: the first op that runs a nested runloop is timed from a start that
 * was never set, and so gets a huge time. */
static bool is_suspect(trace *reader, const op_record *op, cg_parrot_op_kind kind, cg_id master)
{
    if (op->time < SUSPECT_NANOSECONDS || !reader->switched ||
        reader->stack.last != CG_PARROT_RETURN || kind == CG_PARROT_RESULTS)
        return false;
    cg_reading_warn(reader->reading, reader->reading->input->line,
                    "the %s of '%.*s' at line %" PRId32 " in '%s' is most likely a fault of "
                    "Parrot's profiler; time_clean leaves it out, -metric time keeps it",
                    cg_amount_readable(op->time, CG_SCALE_WHOLE, "ns").text, CG_SHOW(op->name),
                    op->line, reader->reading->profile->masters.items[master].name);
    return true;
}

static bool charge(trace *reader, const cg_parrot_frame *frame, cg_parrot_costs costs)
{
    cg_profile *profile = reader->reading->profile;
    cg_master *master = &profile->masters.items[frame->master];
    if (frame->line && (!master->line || frame->line < master->line))
        master->line = frame->line;
    for (cg_id metric = 0; metric < CG_COUNT(costs.of); metric++) {
        if (!cg_reading_charge(reader->reading, metric, frame->copy, costs.of[metric]))
            return false;
    }
    return true;
}

static void use_annotations(trace *reader, cg_id master, cg_parrot_costs costs)
{
    if (reader->hll_file != CG_NONE)
        cg_parrot_tally_add(&reader->hll_uses, cg_pair(master, reader->hll_file), costs);
    else
        reader->hll_file = cg_pool_add(&reader->hll_files, cg_span_of("(file unknown)"));
    cg_parrot_tally_add(&reader->hll_lines, cg_pair(reader->hll_file, (cg_id)reader->hll_line),
                        costs);
    reader->hll_file = CG_NONE;
    reader->hll_line = 0;
}

static bool enter_unknown(trace *reader)
{
    cg_parrot_context unknown = {.ns = cg_span_of("<unknown>"),
                                 .file = cg_span_of("(file unknown)")};
    cg_reading_warn(reader->reading, reader->reading->input->line,
                    "an op comes before any context; it is charged to <unknown>");
    return cg_parrot_stack_switch(&reader->stack, &unknown);
}

static bool run_op(trace *reader, const op_record *op)
{
    cg_parrot_stack *stack = &reader->stack;
    if (reader->in_placeholder) {
        reader->in_placeholder = false;
        if (cg_span_is(op->name, "noop"))
            return true;
    }
    if (!stack->frames.count && !enter_unknown(reader))
        return false;
    cg_parrot_frame *frame = &stack->frames.items[stack->frames.count - 1];
    op_total *total = total_of(reader, op->name);
    cg_parrot_costs costs = {{
        [CG_PARROT_TIME_CLEAN] = is_suspect(reader, op, total->kind, frame->master) ? 0 : op->time,
        [CG_PARROT_OPS] = 1,
        [CG_PARROT_TIME] = op->time,
    }};
    cg_parrot_stack_run_line(stack, op->line > 0 ? (uint32_t)op->line : 0);
    stack->last = total->kind;
    stack->runloop_ended = reader->switched = false;
    cg_parrot_costs_add(&total->costs, costs);
    cg_parrot_tally_add(&reader->lines, cg_pair(frame->file, (cg_id)op->line), costs);
    if (reader->hll_file != CG_NONE || reader->hll_line)
        use_annotations(reader, frame->master, costs);
    return charge(reader, frame, costs);
}

static bool read_switch(trace *reader, cg_span fields)
{
    static const char *const keys[] = {"ns", "file", "sub", "ctx", NULL};
    cg_span values[4];
    if (!read_fields(reader, fields, keys, values))
        return false;
    cg_parrot_context context = {values[0], values[1], values[2], values[3]};
    reader->in_placeholder = cg_span_is(context.file, "no_file") && cg_span_is(context.ctx, "0x1");
    if (reader->in_placeholder)
        return true;
    reader->switched = true;
    return cg_parrot_stack_switch(&reader->stack, &context);
}

static bool read_annotation(trace *reader, cg_span fields)
{
    static const char *const keys[] = {"name", "value", NULL};
    cg_span values[2];
    if (!read_fields(reader, fields, keys, values))
        return false;
    if (cg_span_is(values[0], "file"))
        reader->hll_file = cg_pool_add(&reader->hll_files, values[1]);
    else if (cg_span_is(values[0], "line"))
        parse_line_number(values[1], &reader->hll_line); /* programs may annotate any text */
    return true;
}

static void read_version(trace *reader, cg_span text)
{
    uint64_t *version = &reader->stack.version;
    if (!cg_span_to_u64(text, version) || (*version != 1 && *version != 2))
        cg_reading_warn(reader->reading, reader->reading->input->line,
                        "version '%.*s' is unknown; reading it as version 2", CG_SHOW(text));
    else if (*version == 1)
        cg_profile_caveat(reader->reading->profile,
                          "In a version 1 trace, lines are often unknown or off by one.");
}

static bool read_line(trace *reader, cg_span line)
{
    op_record op;
    if (cg_span_take(&line, "CS:"))
        return read_switch(reader, line);
    if (cg_span_take(&line, "AN:"))
        return read_annotation(reader, line);
    if (cg_span_take(&line, "OP:"))
        return parse_op(reader, line, &op) && run_op(reader, &op);
    /* A runloop can end in the middle of a sub, which then continues, so no frame is popped yet. */
    if (cg_span_starts(line, "END_OF_RUNLOOP"))
        reader->stack.runloop_ended = true;
    else if (cg_span_take(&line, "CLI:"))
        cg_parrot_report_command(reader->reading, cg_span_trim(line));
    else if (cg_span_take(&line, "VERSION:"))
        read_version(reader, cg_span_trim(line));
    else if (cg_span_trim(line).length && line.data[0] != '#' &&
             !reader->reading->input->unterminated)
        cg_reading_skip_stray(reader->reading, line);
    return true;
}

static bool is_unfinished(const trace *reader, cg_span line)
{
    if (!reader->reading->input->unterminated)
        return false;
    if (cg_span_starts(line, "CS:"))
        return !cg_span_find(line, "{x{ctx:") || !cg_span_ends(line, "}x}");
    return cg_span_starts(line, "AN:") ||
           (cg_span_starts(line, "OP:") &&
            (!cg_span_find(line, "{x{op:") || !cg_span_ends(line, "}x}")));
}

static bool read_lines(trace *reader)
{
    bool is_cut = false;
    for (cg_span line; cg_input_line(reader->reading->input, &line);) {
        op_record op;
        bool is_usual = parse_usual_op(line, &op);
        is_cut = !is_usual && is_unfinished(reader, line);
        if (!is_cut && !(is_usual ? run_op(reader, &op) : read_line(reader, line)))
            return false;
    }
    if (!reader->stack.frames.count && !reader->stack.runloop_ended)
        return cg_reading_fail(reader->reading,
                               "expected a sub's CS: line, found the end of the trace");
    if (is_cut || !reader->stack.runloop_ended)
        cg_reading_warn_cut(reader->reading, reader->reading->input->line,
                            "the trace is cut short; the figures cover the ops up to here");
    return cg_reading_report_strays(reader->reading,
                                    reader->reading->input->line - reader->reading->strays.count,
                                    "a line that starts with OP: or CS:");
}

static void report(trace *reader)
{
    cg_reading *reading = reader->reading;
    for (size_t i = 0; i < reader->ops.count; i++)
        cg_reading_add_row(reading, &cg_parrot_by_op, reader->op_names.strings.items[i],
                           reader->ops.items[i].costs.of, CG_PARROT_CALLS);
    cg_parrot_report_lines(reading, &cg_parrot_by_line, &reader->lines, &reader->stack.files);
    cg_parrot_report_lines(reading, &cg_parrot_by_hll_line, &reader->hll_lines, &reader->hll_files);
    cg_parrot_report_hll_files(reading, &reader->hll_uses, &reader->hll_files);
}

static bool read_parrot(cg_reading *reading)
{
    cg_profile_metric(reading->profile, cg_span_of("time_clean"), cg_span_of("ns"));
    cg_profile_metric(reading->profile, cg_span_of("ops"), cg_span_of("count"));
    cg_profile_metric(reading->profile, cg_span_of("time"), cg_span_of("ns"));
    cg_profile_metric(reading->profile, cg_span_of("calls"), cg_span_of("count"));
    reading->profile->default_metric = CG_PARROT_TIME_CLEAN;

    trace reader = {
        .reading = reading, .stack = {reading, .samples.reading = reading}, .hll_file = CG_NONE};
    bool ok = read_lines(&reader);
    if (ok)
        report(&reader);
    cg_parrot_stack_free(&reader.stack);
    cg_parrot_tally_free(&reader.lines);
    cg_parrot_tally_free(&reader.hll_lines);
    cg_parrot_tally_free(&reader.hll_uses);
    cg_pool_free(&reader.op_names);
    cg_pool_free(&reader.hll_files);
    free(reader.ops.items);
    return ok;
}

const cg_format cg_parrot_format = {
    .name = "parrot",
    .description = "parrot -Rprofiling",
    .family = CG_FAMILY_STACKS,
    .is_log = true,
    .sniff = sniff,
    .read = read_parrot,
};
