/* The Pharo VM's log of JIT events, cogEvents.csv. */
#include <inttypes.h>

#include "formats/cog/cache.h"
#include "formats/cog/row.h"

enum { BATCH_LINES = 32 };

static const cg_summary_layout events = {
    .name = "events", .title = "Rows by event", .key = "event", .columns = {{.name = "rows"}}};

static const cg_summary_layout counters = {.name = "counters",
                                           .title = "The VM's own counters, at exit",
                                           .key = "counter",
                                           .order = CG_ROWS_AS_ADDED,
                                           .columns = {{.name = "value"}}};

/* Rows with the same fault, which get one warning between them. */
typedef struct {
    uint64_t count, first_line;
} faulty_rows;

typedef struct {
    cg_reading *reading;
    cg_cog_cache cache;
    cg_pool spellings;
    cg_id_list methods;               /* by spelling */
    uint64_t rows[COG_UNKNOWN_EVENT]; /* by event */
    bool has_rows;
    faulty_rows too_long, broken;
    bool in_selector; /* a line feed in a selector split the last row */
} reader;

typedef struct {
    cg_span text;
    cg_cog_row row;
    cg_id likely_spelling; /* one with the same hash, or CG_NONE */
    bool is_row;
} parsed_line;

static bool sniff(cg_span head)
{
    enum { LINES_TO_SNIFF = 4 }; /* messages may come first */
    for (int i = 0; i < LINES_TO_SNIFF; i++) {
        cg_cog_row row;
        if (cg_span_starts(head, "\""))
            return cg_cog_row_parse(cg_span_take_line(&head), &row) &&
                   row.event != COG_UNKNOWN_EVENT;
        cg_span_take_line(&head);
    }
    return false;
}

static void count_faulty_row(reader *log, faulty_rows *rows)
{
    if (!rows->count++)
        rows->first_line = log->reading->input->line;
}

/* A bad last row counts as truncation only if a valid row came before it. */
static bool malformed(reader *log, const char *expected, cg_span found)
{
    return log->has_rows ? cg_reading_bad_row(log->reading, expected, found)
                         : cg_reading_expected(log->reading, expected, found);
}

static inline void accept_row(reader *log, const cg_cog_row *row)
{
    if (!log->has_rows)
        log->cache.start_us = row->time_us;
    log->has_rows = true;
    cg_cog_cache_advance(&log->cache, row->time_us);
    if (row->event == COG_UNKNOWN_EVENT)
        cg_reading_add_row(log->reading, &events, row->event_name, &(cg_cost){1}, 1);
    else
        log->rows[row->event]++;
}

/* Counts the row and returns its method. If `spelling` is not a class and a selector, it does
 * nothing and returns CG_NONE. */
static cg_id accept_method(reader *log, const cg_cog_row *row, cg_span spelling, cg_id likely)
{
    bool is_likely =
        likely != CG_NONE && cg_span_equal(log->spellings.strings.items[likely], spelling);
    cg_id known = is_likely ? likely : cg_pool_find(&log->spellings, spelling);
    cg_span class_name = {0}, selector = {0};
    if (known == CG_NONE && !cg_cog_split_spelling(spelling, &class_name, &selector))
        return CG_NONE;
    accept_row(log, row);
    if (known == CG_NONE) {
        known = cg_pool_add(&log->spellings, spelling);
        CG_PUSH(log->methods, cg_cog_cache_method(&log->cache, class_name, selector));
    }
    return log->methods.items[known];
}

static bool take_count(reader *log, cg_span *fields, uint64_t *count)
{
    if (!cg_span_take(fields, ","))
        return false;
    bool negative = cg_span_take(fields, "-");
    if (!cg_span_take_u64(fields, count))
        return false;
    if (negative && *count) {
        cg_reading_warn_negative(log->reading);
        *count = 0;
    }
    return true;
}

/* Reads a row whose selector has no closing quote. Either the row reached the logger's limit, or
 * the selector contains a NUL or a line feed. */
static bool read_unclosed_row(reader *log, const cg_cog_row *row, cg_span line)
{
    cg_span spelling = row->rest;
    bool full = line.length >= COG_LONGEST_ROW_BYTES;
    cg_id method = CG_NONE;
    if ((full || !log->reading->input->unterminated) && cg_span_take(&spelling, ",\""))
        method = accept_method(log, row, spelling, CG_NONE);
    if (method == CG_NONE)
        return malformed(log, "a class and a selector in quotes after the time", row->rest);
    count_faulty_row(log, full ? &log->too_long : &log->broken);
    log->in_selector = !full;
    return cg_cog_cache_replay(&log->cache, row->event, method, (cg_figure){0});
}

static bool read_method_row(reader *log, const parsed_line *parsed)
{
    const cg_cog_row *row = &parsed->row;
    cg_span line = parsed->text, spelling, tail;
    if (!cg_cog_split_fields(row->rest, &spelling, &tail) || (tail.length && tail.data[0] != ','))
        return read_unclosed_row(log, row, line);
    bool suspect = line.length >= COG_SUSPECT_ROW_BYTES;
    cg_figure calls = {0};
    if (tail.length && !suspect) {
        cg_span fields = tail, class_name, selector;
        if (!take_count(log, &fields, &calls.value) || fields.length)
            return cg_cog_split_spelling(spelling, &class_name, &selector)
                       ? malformed(log, "a count after the selector", cg_span_from(tail, 1))
                       : read_unclosed_row(log, row, line);
        calls = cg_exact(calls.value);
    }
    cg_id method = accept_method(log, row, spelling, parsed->likely_spelling);
    if (method == CG_NONE)
        return read_unclosed_row(log, row, line);
    if (suspect)
        count_faulty_row(log, &log->too_long);
    return cg_cog_cache_replay(&log->cache, row->event, method, calls);
}

static bool read_counters(reader *log, const cg_cog_row *row)
{
    static const char *const names[] = {"compactions", "ms compacting", "ms compiling blocks",
                                        "ms compiling methods"};
    uint64_t values[CG_COUNT(names)];
    cg_span fields = row->rest;
    for (size_t i = 0; i < CG_COUNT(names); i++) {
        if (!take_count(log, &fields, &values[i]))
            return malformed(log, "four counters after the time", row->rest);
    }
    accept_row(log, row);
    for (size_t i = 0; i < CG_COUNT(names); i++) {
        if (!cg_reading_add_row(log->reading, &counters, cg_span_of(names[i]), &values[i], 1))
            return false;
    }
    return true;
}

static bool read_line(reader *log, const parsed_line *parsed)
{
    static const char expected[] = "a row such as \"methodJitted\",TIME,\"class\",\"selector\"";
    cg_span line = parsed->text;
    const cg_cog_row *row = &parsed->row;
    if (!parsed->is_row) {
        bool ignored = log->in_selector || !cg_span_trim(line).length;
        log->in_selector = log->in_selector && !cg_span_find(line, "\"");
        if (!ignored && line.data[0] == '"')
            return malformed(log, expected, line);
        if (!ignored)
            cg_reading_skip_stray(log->reading, line);
        return true;
    }
    log->in_selector = false;
    if (row->event == COG_JITTED || row->event == COG_COLLECTED || row->event == COG_DEMANDED)
        return read_method_row(log, parsed);
    if (row->event == COG_COUNTERS)
        return read_counters(log, row);
    if (log->reading->input->unterminated && row->time_us < log->cache.now_us / 2)
        return malformed(log, expected, line); /* the time has lost digits */
    accept_row(log, row);
    if (row->event == COG_COMPACTED)
        cg_cog_cache_compact(&log->cache);
    return true;
}

static void warn_of(reader *log, faulty_rows rows, const char *fault)
{
    if (rows.count)
        cg_reading_warn(log->reading, rows.first_line, "%s (%" PRIu64 " such %s)", fault,
                        rows.count, rows.count == 1 ? "row" : "rows");
}

/* In the log of a thrashing cache, each row names a different method, and looking one up takes a
 * chain of memory cache misses. Doing each step for a whole batch of rows lets those misses
 * overlap. */
static void guess_spellings(reader *log, parsed_line *lines, size_t count)
{
    cg_probe probes[BATCH_LINES] = {0};
    for (size_t i = 0; i < count; i++) {
        cg_span spelling, tail;
        if (!lines[i].is_row || !cg_cog_split_fields(lines[i].row.rest, &spelling, &tail))
            continue;
        probes[i] = cg_index_probe(&log->spellings.index, cg_hash_bytes(spelling));
        __builtin_prefetch(&log->spellings.index.slots[probes[i].at]);
    }
    for (size_t i = 0; i < count; i++) {
        cg_id id = lines[i].likely_spelling = probes[i].index ? cg_probe_next(&probes[i]) : CG_NONE;
        if (id == CG_NONE)
            continue;
        __builtin_prefetch(&log->spellings.strings.items[id]);
        __builtin_prefetch(&log->methods.items[id]);
    }
    for (size_t i = 0; i < count; i++) {
        cg_id id = lines[i].likely_spelling;
        if (id == CG_NONE)
            continue;
        __builtin_prefetch(log->spellings.strings.items[id].data);
        __builtin_prefetch(cg_span_end(log->spellings.strings.items[id]));
        __builtin_prefetch(&log->cache.methods.items[log->methods.items[id]]);
    }
}

static bool read_batch(reader *log, cg_span *rest)
{
    parsed_line lines[BATCH_LINES];
    size_t count = 0;
    for (; count < BATCH_LINES && rest->length; count++) {
        parsed_line *line = &lines[count];
        line->text = cg_span_between(rest->data, memchr(rest->data, '\n', rest->length));
        *rest = cg_span_from(*rest, line->text.length + 1);
        cg_span_take_suffix(&line->text, "\r");
        line->is_row = cg_cog_row_parse(line->text, &line->row);
    }
    guess_spellings(log, lines, count);
    for (size_t i = 0; i < count; i++) {
        log->reading->input->line++;
        if (!read_line(log, &lines[i]))
            return false;
    }
    return true;
}

static bool read_rows(reader *log)
{
    for (cg_span rest = {0}; rest.length || cg_input_lines(log->reading->input, &rest);) {
        if (!read_batch(log, &rest))
            return false;
    }
    if (!cg_reading_report_strays(log->reading,
                                  log->reading->input->line - log->reading->strays.count,
                                  "rows of JIT events"))
        return false;
    if (!log->has_rows)
        return cg_reading_fail(log->reading, "expected rows of JIT events, found none");
    for (cg_cog_event event = 0; event < COG_UNKNOWN_EVENT; event++) {
        if (log->rows[event])
            cg_reading_add_row(log->reading, &events, cg_span_of(cg_cog_event_names[event]),
                               &log->rows[event], 1);
    }
    warn_of(log, log->too_long,
            "the row is at the logger's limit of 254 bytes: its count is unknown, and its "
            "selector may be cut");
    warn_of(log, log->broken, "the selector has no closing quote, and is read to the line's end");
    return cg_cog_cache_finish(&log->cache);
}

static bool read_cog(cg_reading *reading)
{
    reader log = {.reading = reading};
    cg_cog_cache_start(&log.cache, reading);
    bool ok = read_rows(&log);
    cg_cog_cache_free(&log.cache);
    cg_pool_free(&log.spellings);
    free(log.methods.items);
    return ok;
}

const cg_format cg_cog_format = {.name = "cog",
                                 .description = "the Pharo VM's JIT events: cogEvents.csv",
                                 .family = CG_FAMILY_CONTAINMENT,
                                 .traits = {.counts_events = true,
                                            .usual_title = "Pharo's code cache",
                                            .pooled_prefix = "(nil)",
                                            .add_verdict = cg_cog_add_verdict},
                                 .is_log = true,
                                 .sniff = sniff,
                                 .read = read_cog};
