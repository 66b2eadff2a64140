/* The report of macOS's `sample`: a tree of inclusive counts for each thread. */
#include "formats/names/frame.h"

enum { MARGIN = 4, COLUMNS_PER_LEVEL = 2 };

typedef struct {
    cg_reading *reading;
    cg_samples samples;
    cg_frame_namer namer;
    cg_pool spellings;
    CG_ARRAY(cg_frame) frames; /* by spelling: a name and its module */
    CG_ARRAY(uint64_t)
    self_counts; /* by open level: its count minus those of its children so far */
    cg_buffer process;
    uint64_t understood_lines, interval_ms;
} sample_reader;

typedef struct {
    size_t level;
    uint64_t count;
    cg_span text;
} tree_line;

static bool parse_tree_line(cg_span line, tree_line *parsed)
{
    size_t at = 0;
    while (at < line.length && cg_is_one_of(line.data[at], " +!:|"))
        at++;
    cg_span rest = cg_span_from(line, at);
    if (at < MARGIN || (at - MARGIN) % COLUMNS_PER_LEVEL ||
        !cg_span_take_u64(&rest, &parsed->count) || !cg_span_take(&rest, " "))
        return false;
    parsed->level = (at - MARGIN) / COLUMNS_PER_LEVEL;
    parsed->text = cg_span_trim(rest);
    return true;
}

/* "NAME  (in MODULE) + OFFSET  [ADDRESS]  FILE:LINE". Both name and module may hold anything. */
static cg_frame parse_frame(sample_reader *reader, cg_span text)
{
    cg_span identity = text, position = {0}, rest;
    if (cg_span_cut_last(text, "  [0x", &identity, &rest))
        cg_span_cut(rest, "]  ", &rest, &position);
    if (cg_span_cut_last(identity, ")  load address ", &identity, &rest) ||
        cg_span_cut_last(identity, ") + ", &identity, &rest))
        identity.length++;
    cg_id id = cg_pool_add(&reader->spellings, identity);
    if (id == reader->frames.count) {
        cg_function function = {.name = identity};
        if (cg_span_cut(identity, "  (in ", &function.name, &function.module))
            cg_span_take_suffix(&function.module, ")");
        if (cg_span_is(function.module, "<unknown binary>"))
            function.module.length = 0;
        if (cg_span_is(function.name, "???") && !reader->reading->options->raw_names)
            function.name = cg_span_of(CG_UNKNOWN_SYMBOL);
        function.library = cg_span_starts(function.module, "libsystem_") ||
                           cg_span_is(function.module, "dyld") ||
                           cg_span_is(function.module, "libdispatch.dylib") ||
                           cg_span_starts(function.module, "libobjc.") ||
                           cg_span_starts(function.module, "libswift");
        CG_PUSH(reader->frames, cg_frame_of_symbol(&reader->namer, function));
    }
    cg_frame frame = reader->frames.items[id];
    uint32_t line;
    if (cg_frame_take_number(&position, ":", &line) && line)
        frame.line = cg_reading_line(reader->reading, position, line);
    return frame;
}

/* "Thread_12: name", "Thread_12   DispatchQueue_1: name  (serial)", or the number alone. */
static void start_thread(sample_reader *reader, cg_span text)
{
    cg_span number, kind;
    if (cg_span_cut(text, ": ", &number, &text))
        cg_span_cut_last(text, "  (", &text, &kind);
    cg_samples_task(&reader->samples, (cg_task){text, cg_buffer_span(&reader->process)});
}

static bool close_levels(sample_reader *reader, size_t level)
{
    while (reader->self_counts.count > level) {
        uint64_t self = reader->self_counts.items[--reader->self_counts.count];
        cg_samples_start(&reader->samples, reader->self_counts.count);
        if (self && !cg_samples_charge(&reader->samples, 0, self))
            return false;
    }
    return true;
}

static bool add_tree_line(sample_reader *reader, tree_line line)
{
    if (line.level > reader->self_counts.count)
        return cg_reading_expected(reader->reading, "a frame at most one level below the last",
                                   line.text);
    if (!close_levels(reader, line.level))
        return false;
    CG_PUSH(reader->self_counts, line.count);
    if (!line.level) {
        start_thread(reader, line.text);
        return true;
    }
    uint64_t *of_caller = &reader->self_counts.items[line.level - 1];
    if (line.count > *of_caller)
        return cg_reading_expected(reader->reading, "no more samples than the caller has",
                                   line.text);
    *of_caller -= line.count;
    cg_samples_start(&reader->samples, line.level - 1);
    return cg_samples_enter(&reader->samples, parse_frame(reader, line.text));
}

/* "Analysis of sampling app (pid 7) every 1 millisecond" */
static void check_interval(sample_reader *reader, cg_span line)
{
    cg_span before, after;
    uint64_t interval_ms;
    if (!cg_span_cut_last(line, " every ", &before, &after) ||
        !cg_span_take_u64(&after, &interval_ms))
        return;
    if (reader->interval_ms && interval_ms != reader->interval_ms)
        cg_reading_warn(reader->reading, reader->reading->input->line,
                        "this report has another interval than the one before, but their samples "
                        "are added as equals");
    reader->interval_ms = interval_ms;
}

/* Returns false if the input ends before another tree. */
static bool read_header(sample_reader *reader)
{
    cg_profile *profile = reader->reading->profile;
    cg_buffer_truncate(&reader->process, 0);
    for (cg_span line, pid; cg_input_line(reader->reading->input, &line);) {
        if (cg_span_is(cg_span_trim(line), "Call graph:"))
            return true;
        if (cg_span_starts(line, "Analysis of sampling "))
            check_interval(reader, line);
        if (cg_span_take(&line, "Process:") && !reader->process.length) {
            cg_span_cut_last(line, " [", &line, &pid);
            cg_buffer_add(&reader->process, cg_span_trim(line));
            if (!reader->understood_lines)
                profile->title = cg_profile_text(profile, cg_span_trim(line));
        }
    }
    return false;
}

/* The tables after the tree only repeat it. */
static bool read_tree(sample_reader *reader)
{
    cg_reading *reading = reader->reading;
    bool is_closed = false;
    for (cg_span line; cg_input_line(reading->input, &line);) {
        tree_line parsed;
        bool ends_tree = cg_span_starts(line, "Total number in stack") ||
                         cg_span_starts(line, "Sort by top of stack") ||
                         cg_span_starts(line, "Binary Images:");
        is_closed = ends_tree || !cg_span_trim(line).length;
        if (ends_tree || (reading->input->unterminated && !cg_span_find(line, "]")))
            break;
        if (parse_tree_line(line, &parsed)) {
            reader->understood_lines++;
            if (!add_tree_line(reader, parsed))
                return false;
        } else if (!is_closed) {
            cg_reading_skip_stray(reading, line);
        }
    }
    if (!is_closed)
        cg_reading_warn_cut(reading, reading->input->line,
                            "the report ends within its call graph; what is missing may count as "
                            "its callers' own cost");
    return close_levels(reader, 0);
}

/* A file may hold several reports, as `sample ... >> file` leaves them. They are added up. */
static bool read_reports(sample_reader *reader)
{
    cg_reading *reading = reader->reading;
    if (!read_header(reader))
        return cg_reading_fail(reading, "expected 'Call graph:', found the end of the input");
    do {
        if (!read_tree(reader))
            return false;
    } while (read_header(reader));
    return cg_reading_report_strays(reading, reader->understood_lines, "a count and a frame");
}

#define WAITING                                                                                    \
    "__psynch_|__ulock_wait|__semwait|__select|__workq_kernreturn|kevent|mach_msg|semaphore_|"     \
    "poll$"

static bool is_waiting(const char *name)
{
    cg_span rest = cg_span_of(WAITING "|");
    for (cg_span start; cg_span_cut(rest, "|", &start, &rest);) {
        bool is_whole = cg_span_take_suffix(&start, "$");
        if (strncmp(name, start.data, start.length) == 0 && !(is_whole && name[start.length]))
            return true;
    }
    return false;
}

static void note_waiting(const cg_reading *reading)
{
    const cg_profile *profile = reading->profile;
    const cg_metric *samples = &profile->metrics.items[0];
    cg_cost waiting = 0;
    for (cg_id id = 0; id < profile->copies.count; id++) {
        cg_cost self = cg_column_value(&samples->self, id);
        if (self && is_waiting(profile->masters.items[profile->copies.items[id].master].name))
            waiting += self;
    }
    if (waiting > samples->total / 2)
        cg_note(reading->notes,
                "most samples are of threads that were waiting; to see the work, add -relative "
                "-ignore '\"" WAITING "\"'");
}

static bool read_sample(cg_reading *reading)
{
    sample_reader reader = {reading, .samples.reading = reading, .namer.reading = reading};
    cg_id metric = cg_profile_metric(reading->profile, cg_span_of("samples"), cg_span_of("count"));
    reading->profile->metrics.items[metric].samples = metric;
    bool ok = read_reports(&reader);
    if (ok)
        note_waiting(reading);
    cg_samples_free(&reader.samples);
    cg_frame_namer_free(&reader.namer);
    cg_pool_free(&reader.spellings);
    cg_buffer_free(&reader.process);
    free(reader.frames.items);
    free(reader.self_counts.items);
    return ok;
}

static bool sniff(cg_span head)
{
    tree_line first;
    cg_span before;
    return cg_span_cut(head, "Call graph:", &before, &head) &&
           !cg_span_trim(cg_span_take_line(&head)).length &&
           parse_tree_line(cg_span_take_line(&head), &first) &&
           cg_span_starts(first.text, "Thread_");
}

const cg_format cg_sample_format = {
    .name = "sample",
    .description = "macOS: sample, Activity Monitor",
    .family = CG_FAMILY_STACKS,
    .is_log = true,
    .sniff = sniff,
    .read = read_sample,
};
