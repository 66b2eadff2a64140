/* The console output of sjsonnet's RunProfiler: the costliest expressions, the syntax trees with
 * their time, and four tables. */
#include "formats/sjsonnet/sjsonnet.h"

enum { TIME, TREE_TIME };

/* The count comes first, because column 0 weights the means when reports are merged. */
#define TABLE(table_name, table_title, table_key)                                                  \
    {                                                                                              \
        .name = (table_name), .title = (table_title), .key = (table_key), .sort_column = 1,        \
        .columns = {                                                                               \
            {.name = "evaluations"},                                                               \
            {.name = "time", .unit = "ms"},                                                        \
            {.name = "mean", .unit = "ns", .rule = CG_CELL_MEAN}                                   \
        }                                                                                          \
    }

typedef enum { PREAMBLE, TOP, TREES, BINARY, UNARY, BUILTINS, KINDS, EPILOGUE } section;

static const cg_summary_layout tables[] = {
    TABLE("binary-operators", "Binary operators", "operator"),
    TABLE("unary-operators", "Unary operators", "operator"),
    TABLE("builtins", "Built-in functions", "builtin"),
    TABLE("kinds", "Kinds of expression", "kind")};

static const cg_summary_layout coverage = {.name = "coverage",
                                           .title = "What the report lists",
                                           .key = "part",
                                           .order = CG_ROWS_AS_ADDED,
                                           .columns = {{.name = "time", .unit = "ms"}}};

typedef struct {
    cg_id copy;
    cg_cost ms; /* minus the time of the children read so far */
} branch;

typedef struct {
    cg_reading *reading;
    section section;
    bool started;     /* the driver said that it was profiling */
    cg_numbering top; /* the masters of the first list */
    cg_column top_ms;
    CG_ARRAY(branch) path;
    cg_cost total_ms;
    cg_buffer plain;
    size_t kind_rows;
} report;

/* The line without colour codes and sbt's prefix. */
static cg_span plain_line(cg_span line, cg_buffer *plain)
{
    cg_span before;
    cg_buffer_truncate(plain, 0);
    while (cg_span_cut(line, "\033[", &before, &line)) {
        size_t length = 0;
        while (length < line.length && line.data[length++] < '@')
            continue;
        cg_buffer_add(plain, before);
        line = cg_span_from(line, length);
    }
    cg_buffer_add(plain, line);
    line = cg_buffer_span(plain);
    while (line.length && cg_is_space(line.data[line.length - 1]))
        line.length--;
    if (cg_span_take(&line, "[info]"))
        cg_span_take(&line, " ");
    return line;
}

static section section_begun_by(cg_span line)
{
    static const char *const headings[] = {
        [TOP] = "Top 20 by time:",          [TREES] = "Trees with >= 0.02 time:",
        [BINARY] = "Binary operators:",     [UNARY] = "Unary operators:",
        [BUILTINS] = "Built-in functions:", [KINDS] = "Expr types:"};
    for (section begun = TOP; begun <= KINDS; begun++) {
        if (cg_span_is(line, headings[begun]))
            return begun;
    }
    return PREAMBLE;
}

bool cg_sjsonnet_is_driver_report(cg_span head)
{
    if (!cg_span_find(head, "Top 20 by time:") && !cg_span_find(head, "Warming up..."))
        return false;
    cg_buffer plain = {0};
    bool warmed_up = false, found = false;
    while (head.length && !found) {
        cg_span line = plain_line(cg_span_take_line(&head), &plain);
        found = section_begun_by(line) == TOP || (warmed_up && cg_span_is(line, "Profiling..."));
        warmed_up = warmed_up || cg_span_is(line, "Warming up...");
    }
    cg_buffer_free(&plain);
    return found;
}

/* "12ms Kind (detail) file:line:column" */
static bool parse_timed(report *driver, cg_span text, cg_cost *ms, cg_id *master)
{
    cg_sjsonnet_expression expression;
    cg_span skipped, position;
    if (!cg_span_take_u64(&text, ms) || !cg_span_take(&text, "ms ") ||
        !cg_span_cut(text, " ", &skipped, &position))
        return false;
    if (cg_span_starts(position, "("))
        cg_span_cut(position, ") ", &skipped, &position);
    expression.what = cg_span_between(text.data, position.data - 1);
    if (!cg_sjsonnet_parse_position(position, &expression))
        return false;
    *master = cg_sjsonnet_master(driver->reading, &expression);
    return true;
}

static bool read_top_row(report *driver, cg_span line)
{
    cg_cost ms;
    cg_id master;
    if (!parse_timed(driver, cg_span_from(line, strlen("- ")), &ms, &master))
        return cg_reading_expected(driver->reading, "a row such as '- 12ms Kind file:1:2'", line);
    return cg_reading_add(driver->reading, &driver->top_ms, cg_numbering_add(&driver->top, master),
                          ms);
}

static bool leave_branches(report *driver, size_t depth)
{
    while (driver->path.count > depth) {
        branch left = driver->path.items[--driver->path.count];
        if (!cg_reading_charge(driver->reading, TREE_TIME, left.copy, left.ms))
            return false;
    }
    return true;
}

static bool read_tree_row(report *driver, cg_span line)
{
    cg_span text = line;
    size_t depth = 0;
    while (cg_span_take(&text, "  "))
        depth++;
    branch node;
    cg_id master, parent = CG_NONE;
    if (!parse_timed(driver, text, &node.ms, &master))
        return cg_reading_expected(driver->reading, "a row such as '12ms Kind file:1:2'",
                                   cg_span_trim(line));
    if (depth > driver->path.count)
        return cg_reading_expected(driver->reading,
                                   "a row at most one level deeper than the one before", text);
    if (depth >= CG_MAX_STACK_DEPTH)
        return cg_reading_fail(driver->reading, "a tree is deeper than the limit of 100,000");
    if (!leave_branches(driver, depth))
        return false;
    if (depth) {
        branch *holder = &driver->path.items[depth - 1];
        if (node.ms > holder->ms)
            cg_reading_warn(driver->reading, driver->reading->input->line,
                            "expressions take more time than the one that contains them");
        holder->ms -= CG_MIN(node.ms, holder->ms);
        parent = holder->copy;
    }
    node.copy = cg_profile_copy(driver->reading->profile, parent, master, (cg_span){0});
    CG_PUSH(driver->path, node);
    return true;
}

static bool take_figure(cg_span *row, const char *unit, cg_cost *value)
{
    cg_span word = cg_span_take_word(row);
    return cg_span_take_suffix(&word, unit) && cg_span_to_u64(word, value);
}

static bool read_table_row(report *driver, cg_span line)
{
    cg_reading *reading = driver->reading;
    cg_span row = cg_span_from(line, strlen("- "));
    cg_cost ms, count, mean_ns;
    if (!take_figure(&row, "ms", &ms) || !take_figure(&row, "", &count) ||
        !take_figure(&row, "ns", &mean_ns) || !row.length)
        return cg_reading_bad_row(reading, "a time, a count, a mean and a name", line);
    if (driver->section == KINDS && __builtin_add_overflow(driver->total_ms, ms, &driver->total_ms))
        return cg_reading_fail(reading, CG_COST_OVERFLOW);
    driver->kind_rows += driver->section == KINDS;
    cg_cost values[] = {count, ms, mean_ns};
    return cg_reading_add_row(reading, &tables[driver->section - BINARY], cg_span_trim(row), values,
                              CG_COUNT(values));
}

static bool read_line(report *driver, cg_span line)
{
    cg_reading *reading = driver->reading;
    section begun = section_begun_by(line);
    if (begun == TOP || (begun != PREAMBLE && driver->section != PREAMBLE)) {
        if (begun <= driver->section)
            return cg_reading_expected(driver->reading, "one report in the file", line);
        driver->section = begun;
        return true;
    }
    driver->started = driver->started || cg_span_is(line, "Profiling...");
    if (!line.length || driver->section == PREAMBLE || driver->section == EPILOGUE ||
        (reading->input->unterminated && driver->section != KINDS)) /* cut off: reported later */
        return true;
    if (driver->section == TREES && (line.data[0] == ' ' || cg_is_digit(line.data[0])))
        return read_tree_row(driver, line);
    if (driver->section != TREES && cg_span_starts(line, "- "))
        return driver->section == TOP ? read_top_row(driver, line) : read_table_row(driver, line);
    if (driver->section == KINDS)
        driver->section = EPILOGUE;
    else
        cg_reading_skip_stray(reading, line);
    return true;
}

/* Self times appear only in the first list, and inclusive times only in the trees. */
static bool charge_top(report *driver)
{
    cg_profile *profile = driver->reading->profile;
    cg_id *copy_of = cg_ids_new(driver->top.keys.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_id rank = cg_numbering_find(&driver->top, profile->copies.items[copy].master);
        if (rank == CG_NONE)
            cg_column_mark(&profile->metrics.items[TIME].self, copy, CG_MARK_UNKNOWN);
        else if (copy_of[rank] == CG_NONE)
            copy_of[rank] = copy;
    }
    bool ok = true;
    for (cg_id rank = 0; ok && rank < driver->top.keys.count; rank++) {
        cg_id copy = copy_of[rank], master = (cg_id)driver->top.keys.items[rank];
        if (copy == CG_NONE) {
            copy = cg_profile_copy(profile, CG_NONE, master, (cg_span){0});
            cg_column_mark(&profile->metrics.items[TREE_TIME].self, copy, CG_MARK_UNKNOWN);
        }
        ok = cg_reading_charge(driver->reading, TIME, copy, cg_column_value(&driver->top_ms, rank));
    }
    free(copy_of);
    return ok;
}

/* The last table has no end marker, so it counts as truncated if it adds up to less than the trees,
 * allowing for each row being rounded down. */
static bool kinds_are_missing(const report *driver)
{
    cg_cost in_trees = driver->reading->profile->metrics.items[TREE_TIME].total;
    return cg_cost_saturating_add(driver->total_ms, driver->kind_rows) < in_trees;
}

static bool finish(report *driver)
{
    cg_reading *reading = driver->reading;
    if (driver->section == PREAMBLE)
        return cg_reading_fail(reading, "expected 'Top 20 by time:', found the end of the file%s",
                               driver->started ? "; RunProfiler never prints its figures from "
                                                 "sjsonnet 0.5.1 on: use sjsonnet --profile FILE"
                                               : "");
    if (!leave_branches(driver, 0) || !charge_top(driver))
        return false;
    cg_cost listed = reading->profile->metrics.items[TIME].total;
    cg_cost unlisted = driver->total_ms - CG_MIN(listed, driver->total_ms);
    if (driver->section < KINDS)
        cg_reading_warn_cut(reading, reading->input->line,
                            "the report is cut off before 'Expr types:', so the total time is only "
                            "that of the listed expressions");
    else if (kinds_are_missing(driver))
        cg_reading_warn_cut(
            reading, reading->input->line,
            "'Expr types:' adds up to less than the trees, so the report is probably "
            "cut off, and the total time too low");
    return cg_reading_charge(reading, TIME, CG_NONE, unlisted) &&
           cg_reading_add_row(reading, &coverage, cg_span_of("listed"), &listed, 1) &&
           cg_reading_add_row(reading, &coverage, cg_span_of("unlisted"), &unlisted,
                              driver->section >= KINDS);
}

bool cg_sjsonnet_read_driver_report(cg_reading *reading)
{
    report driver = {.reading = reading};
    cg_profile *profile = reading->profile;
    cg_profile_metric(profile, cg_span_of("time"), cg_span_of("ms"));
    cg_profile_metric(profile, cg_span_of("tree_time"), cg_span_of("ms"));
    cg_profile_caveat(profile, "Edges are the syntax tree's: an expression contains another, and "
                               "does not call it.");
    cg_profile_caveat(profile,
                      "Figures add up five runs. With the metric time, self and stack cost "
                      "cover only the 20 costliest expressions.");
    for (size_t i = 0; i < CG_COUNT(tables); i++)
        cg_profile_summary(profile, &tables[i]);
    bool ok = true;
    for (cg_span line; ok && cg_input_line(reading->input, &line);)
        ok = read_line(&driver, plain_line(line, &driver.plain));
    ok = ok &&
         cg_reading_report_strays(reading, reading->input->line - reading->strays.count,
                                  "a row of the report") &&
         finish(&driver);
    cg_numbering_free(&driver.top);
    cg_column_free(&driver.top_ms);
    free(driver.path.items);
    cg_buffer_free(&driver.plain);
    return ok;
}
