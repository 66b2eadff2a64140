/* What `sjsonnet --profile FILE` writes: the costliest expressions, and two aggregates. */
#include "formats/sjsonnet/sjsonnet.h"

#define FIRST_WORDS "Total evaluation time: "

enum { TIME, EVALUATIONS, SHARE, METRICS };
enum { WHOLE_SHARE = 1000 };

static const cg_summary_layout coverage = {
    .name = "coverage",
    .title = "What the report lists",
    .key = "part",
    .order = CG_ROWS_AS_ADDED,
    .columns = {{.name = "time", .unit = "ms"}, {.name = "evaluations"}, {.name = "expressions"}}};
static const cg_summary_layout files = {
    .name = "files",
    .title = "The costliest files",
    .key = "file",
    .columns = {{.name = "time", .unit = "ms"}, {.name = "evaluations"}}};
static const cg_summary_layout kinds = {
    .name = "kinds",
    .title = "The costliest kinds of expression",
    .key = "kind",
    .columns = {{.name = "time", .unit = "ms"}, {.name = "evaluations"}}};

typedef struct {
    cg_reading *reading;
    enum { HEADER, EXPRESSIONS, FILES, KINDS } section;
    cg_cost totals[METRICS], expressions, listed;
    bool has_counts;
} report;

bool cg_sjsonnet_is_text(cg_span head)
{
    return cg_span_starts(head, FIRST_WORDS);
}

/* Reads a number with a decimal point or comma, and multiplies it by `per_whole`. */
static bool parse_decimal(cg_reading *reading, cg_span text, uint32_t per_whole, cg_cost *parts)
{
    char spelling[32];
    cg_decimal number;
    if (text.length > sizeof spelling)
        return false;
    for (size_t i = 0; i < text.length; i++)
        spelling[i] = (char)(text.data[i] == ',' ? '.' : text.data[i]);
    if (!cg_decimal_parse((cg_span){spelling, text.length}, &number) ||
        number.whole >= UINT64_MAX / per_whole)
        return false;
    *parts = number.whole * per_whole + number.billionths / (CG_BILLION / per_whole);
    if (number.negative) {
        cg_reading_warn_negative(reading);
        *parts = 0;
    }
    return true;
}

static bool parse_seconds(cg_reading *reading, cg_span text, cg_cost *ms)
{
    return cg_span_take_suffix(&text, "s") && parse_decimal(reading, text, 1000, ms);
}

/* "count self % cumul %  label". The fourth and fifth are only running sums. */
static bool parse_row(cg_reading *reading, cg_span row, cg_cost costs[METRICS], cg_span *label)
{
    cg_cost running;
    bool ok = cg_span_to_u64(cg_span_take_word(&row), &costs[EVALUATIONS]) &&
              parse_seconds(reading, cg_span_take_word(&row), &costs[TIME]);
    cg_span percent = cg_span_take_word(&row);
    costs[SHARE] = 0; /* it is NaN in a run too short to measure */
    ok = ok && (cg_span_is(percent, "NaN") || parse_decimal(reading, percent, 10, &costs[SHARE])) &&
         parse_seconds(reading, cg_span_take_word(&row), &running);
    cg_span_take_word(&row);
    *label = cg_span_trim(row);
    return ok && label->length;
}

/* "file:line:column Kind (detail)", where the file and the detail may both hold spaces. */
static bool parse_location(cg_span label, cg_sjsonnet_expression *expression)
{
    for (size_t space = label.length; space-- > 0;) {
        if (label.data[space] != ' ')
            continue;
        size_t word = space;
        while (word && label.data[word - 1] != ' ')
            word--;
        if (cg_sjsonnet_parse_position((cg_span){label.data + word, space - word}, expression)) {
            expression->what = cg_span_from(label, space + 1);
            return cg_sjsonnet_parse_position((cg_span){label.data, space}, expression);
        }
    }
    return false;
}

static bool add_expression(report *text, cg_span label, const cg_cost costs[METRICS])
{
    cg_reading *reading = text->reading;
    cg_sjsonnet_expression expression;
    if (!parse_location(label, &expression))
        return cg_reading_expected(reading, "file:line:column and a kind", label);
    cg_id master = cg_sjsonnet_master(reading, &expression);
    cg_id copy = cg_profile_copy(reading->profile, CG_NONE, master, (cg_span){0});
    text->listed++;
    for (cg_id metric = 0; metric < METRICS; metric++) {
        if (!cg_reading_charge(reading, metric, copy, costs[metric]))
            return false;
    }
    return true;
}

static bool read_header(report *text, cg_span line)
{
    cg_span rest = line;
    if (cg_span_take(&rest, FIRST_WORDS))
        return parse_seconds(text->reading, rest, &text->totals[TIME]) ||
               cg_reading_expected(text->reading, "a time in seconds", rest);
    if (!cg_span_take(&rest, "Unique expressions: "))
        return true;
    text->has_counts = cg_span_take_u64(&rest, &text->expressions) &&
                       cg_span_take(&rest, ", expression evaluations: ") &&
                       cg_span_to_u64(rest, &text->totals[EVALUATIONS]);
    return text->has_counts ||
           cg_reading_expected(text->reading, "the numbers of expressions and evaluations", line);
}

static bool enter_section(report *text, cg_span line)
{
    if (cg_span_ends(line, " by self time:"))
        text->section = EXPRESSIONS;
    else if (cg_span_ends(line, " aggregated by file name:"))
        text->section = FILES;
    else if (cg_span_ends(line, " aggregated by expression:"))
        text->section = KINDS;
    else
        return false;
    return true;
}

static bool read_line(report *text, cg_span line)
{
    cg_reading *reading = text->reading;
    cg_cost costs[METRICS];
    cg_span label;
    if (!line.length || cg_span_starts(line, "count ") ||
        (cg_span_starts(line, "Top ") && enter_section(text, line)))
        return true;
    if (text->section == HEADER)
        return read_header(text, line);
    if (reading->input->unterminated && text->section != KINDS)
        return true; /* cut off, which is reported at the end */
    if (!cg_is_digit(line.data[0])) {
        cg_reading_skip_stray(reading, line);
        return true;
    }
    if (!parse_row(reading, line, costs, &label))
        return cg_reading_bad_row(reading, "a count, two times with their percentages and a name",
                                  line);
    if (text->section == EXPRESSIONS)
        return add_expression(text, label, costs);
    return cg_reading_add_row(reading, text->section == FILES ? &files : &kinds, label, costs,
                              EVALUATIONS + 1);
}

static cg_cost excess(cg_cost whole, cg_cost part)
{
    return whole > part ? whole - part : 0;
}

/* The totals are the header's, though rounding can make the rows add up to a little more. */
static bool account_for_the_rest(report *text)
{
    cg_metric *metrics = text->reading->profile->metrics.items;
    cg_cost listed[] = {metrics[TIME].total, metrics[EVALUATIONS].total, text->listed};
    cg_cost unlisted[] = {excess(text->totals[TIME], listed[TIME]),
                          excess(text->totals[EVALUATIONS], listed[EVALUATIONS]),
                          excess(text->expressions, text->listed)};
    for (cg_id metric = 0; metric < METRICS; metric++) {
        metrics[metric].total = text->totals[metric];
        for (cg_id copy = 0; copy < text->reading->profile->copies.count; copy++)
            metrics[metric].total =
                CG_MAX(metrics[metric].total, cg_column_value(&metrics[metric].self, copy));
    }
    return cg_reading_add_row(text->reading, &coverage, cg_span_of("listed"), listed,
                              CG_COUNT(listed)) &&
           cg_reading_add_row(text->reading, &coverage, cg_span_of("unlisted"), unlisted,
                              CG_COUNT(unlisted));
}

bool cg_sjsonnet_read_text(cg_reading *reading)
{
    report text = {.reading = reading, .totals[SHARE] = WHOLE_SHARE};
    cg_profile *profile = reading->profile;
    cg_profile_metric(profile, cg_span_of("time"), cg_span_of("ms"));
    cg_profile_metric(profile, cg_span_of("evaluations"), cg_span_of("count"));
    cg_profile_metric(profile, cg_span_of("share"), cg_span_of("permille"));
    cg_profile_caveat(profile, "Only the costliest expressions are listed; the total covers all.");
    cg_profile_caveat(profile, "Lines are as printed; sjsonnet 0.7.4 prints them one too high.");
    for (cg_span line; cg_input_line(reading->input, &line);) {
        if (!read_line(&text, cg_span_trim(line)))
            return false;
    }
    if (!text.has_counts || text.section == HEADER)
        return cg_reading_fail(reading, "expected '%s', found the end of the file",
                               text.has_counts ? "Top 50 by self time:" : "Unique expressions:");
    if (text.section != KINDS)
        cg_reading_warn_cut(reading, reading->input->line,
                            "the report is cut off before its last table");
    return cg_reading_report_strays(reading, reading->input->line - reading->strays.count,
                                    "a row of the report") &&
           account_for_the_rest(&text);
}
