/* The report of +RTS -p and -P: a header, a flat table that is skipped, and the tree. */
#include "formats/ghc/ghc.h"

/* The numeric columns at the end of a row. The last two are written only with -P. */
enum { NUMBER, ENTRIES, TIME_SHARE, ALLOC_SHARE, ALL_TIME, ALL_ALLOC, TICKS, BYTES, COLUMNS };

/* A row that may have more children. Shares are percentages, by metric. */
typedef struct {
    cg_id copy;
    double
        unlisted[2]; /* the inherited share that neither it nor its children so far account for */
    uint64_t children;
} open_row;

typedef struct {
    cg_ghc_node node;
    bool has_name;
    double own[2], inherited[2];
} row;

typedef struct {
    cg_reading *reading;
    cg_samples samples;
    cg_cost totals[2]; /* by metric, as the header says */
    size_t margin;     /* the indentation of the tree's heading */
    bool is_exact;     /* it has the last two columns */
    size_t module_column;
    CG_ARRAY(open_row) path; /* from the root to the last row */
} report;

static size_t indent_of(cg_span line)
{
    return (size_t)(cg_span_trim(line).data - line.data);
}

static cg_cost number_with_commas(cg_span text)
{
    cg_cost value = 0, group;
    while (cg_span_take_u64(&text, &group)) {
        value = value * 1000 + group;
        cg_span_take(&text, ",");
    }
    return value;
}

/* Reads the end of "(1275 ticks @ 1000 us, 1 processor)"; older reports say "@ 20 ms". Returns 0 if
 * the line gives no length. */
static uint64_t tick_length_ns(cg_span line)
{
    cg_span before, length;
    uint64_t count;
    if (!cg_span_cut(line, "@ ", &before, &length) || !cg_span_take_u64(&length, &count) ||
        count > UINT32_MAX)
        return 0;
    if (cg_span_starts(length, " us"))
        return count * cg_unit_nanoseconds("us");
    return cg_span_starts(length, " ms") ? count * cg_unit_nanoseconds("ms") : 0;
}

static bool read_header(report *reader)
{
    cg_profile *profile = reader->reading->profile;
    for (cg_span line, before, after; cg_input_line(reader->reading->input, &line);) {
        cg_span text = cg_span_trim(line);
        if (cg_span_starts(text, "total time") && cg_span_cut(text, "(", &before, &after)) {
            reader->totals[CG_GHC_TICKS] = number_with_commas(after);
            profile->metrics.items[CG_GHC_TICKS].tick_ns = tick_length_ns(after);
        } else if (cg_span_starts(text, "total alloc") && cg_span_cut(text, "=", &before, &after)) {
            reader->totals[CG_GHC_ALLOC] = number_with_commas(cg_span_trim(after));
        } else if (cg_span_find(text, " +RTS")) {
            profile->title = cg_profile_text(profile, cg_span_take_word(&text));
        } else if (cg_span_starts(text, "COST CENTRE") && cg_span_find(text, " entries ")) {
            reader->margin = indent_of(line);
            reader->module_column =
                cg_span_cut(line, "MODULE", &before, &after) ? before.length : SIZE_MAX;
            reader->is_exact = cg_span_find(text, " ticks ");
            return true;
        }
    }
    return cg_reading_fail(reader->reading,
                           "expected the tree of cost centres, found the end of the file");
}

static cg_span take_last_word(cg_span *text)
{
    cg_span word = {0};
    if (cg_span_cut_last(*text, " ", text, &word))
        *text = cg_span_trim(*text);
    return word;
}

static bool take_share(const report *reader, cg_id metric, cg_span text, cg_cost *cost)
{
    cg_decimal percent;
    cg_cost billionths, whole = reader->totals[metric];
    if (!cg_decimal_parse(text, &percent) || !cg_decimal_to_billionths(percent, &billionths) ||
        billionths > 100 * CG_BILLION)
        return false;
    if (reader->reading->profile->metrics.items[metric].fractional)
        whole *= CG_BILLION;
    *cost = cg_cost_share(whole, billionths, 100 * CG_BILLION);
    return true;
}

static double percent_of(cg_span text)
{
    cg_decimal percent;
    cg_cost billionths;
    if (!cg_decimal_parse(text, &percent) || !cg_decimal_to_billionths(percent, &billionths))
        return 0;
    return (double)billionths / CG_BILLION;
}

/* Numbers are taken from the right, since the source may hold spaces, or be missing. */
static bool parse_row(report *reader, cg_span line, row *parsed)
{
    cg_ghc_node *node = &parsed->node;
    cg_span cells[COLUMNS], rest = cg_span_trim(line);
    for (size_t column = reader->is_exact ? COLUMNS : TICKS; column--;)
        cells[column] = take_last_word(&rest);
    for (size_t metric = 0; metric < CG_COUNT(parsed->own); metric++) {
        parsed->own[metric] = percent_of(cells[TIME_SHARE + metric]);
        parsed->inherited[metric] = percent_of(cells[ALL_TIME + metric]);
    }
    parsed->has_name = indent_of(line) != reader->module_column;
    cg_span label = parsed->has_name ? cg_span_take_word(&rest) : (cg_span){0};
    cg_span module = cg_span_take_word(&rest);
    uint64_t number;
    if (!cg_span_to_u64(cells[NUMBER], &number) || !cg_span_to_u64(cells[ENTRIES], &node->entries))
        return false;
    if (reader->is_exact ? !cg_span_to_u64(cells[TICKS], &node->ticks) ||
                               !cg_span_to_u64(cells[BYTES], &node->alloc)
                         : !take_share(reader, CG_GHC_TICKS, cells[TIME_SHARE], &node->ticks) ||
                               !take_share(reader, CG_GHC_ALLOC, cells[ALLOC_SHARE], &node->alloc))
        return false;
    node->master = cg_ghc_master(reader->reading, label, module, cg_span_trim(rest));
    return true;
}

/* A row without a name shows no indentation. Its parent is the innermost open row that still has
 * room for its share. Half of that is enough, because the shares are rounded. */
static size_t level_of_unnamed(const report *reader, const row *unnamed)
{
    double share = unnamed->inherited[CG_GHC_TICKS] + unnamed->inherited[CG_GHC_ALLOC];
    for (size_t level = reader->path.count; level && share > 0; level--) {
        const double *unlisted = reader->path.items[level - 1].unlisted;
        if (unlisted[CG_GHC_TICKS] + unlisted[CG_GHC_ALLOC] >= share / 2)
            return level;
    }
    return reader->path.count;
}

static bool add_row(report *reader, cg_span line, const row *parsed)
{
    size_t indent = indent_of(line);
    size_t level = parsed->has_name ? indent - CG_MIN(indent, reader->margin)
                                    : level_of_unnamed(reader, parsed);
    if (level > reader->path.count)
        return cg_reading_expected(reader->reading, "a row at most one level below the last",
                                   cg_span_trim(line));
    reader->path.count = level;
    open_row no_parent = {.copy = CG_NONE};
    open_row *parent = level ? &reader->path.items[level - 1] : &no_parent;
    open_row added = {.copy = cg_ghc_add_node(&reader->samples, parent->copy, &parsed->node)};
    parent->children++;
    for (size_t metric = 0; metric < CG_COUNT(added.unlisted); metric++) {
        parent->unlisted[metric] -= parsed->inherited[metric];
        added.unlisted[metric] = parsed->inherited[metric] - parsed->own[metric];
    }
    CG_PUSH(reader->path, added);
    return added.copy != CG_NONE;
}

static bool read_tree(report *reader)
{
    static const char expected[] = "a row of the tree of cost centres";
    cg_reading *reading = reader->reading;
    uint64_t rows = 0;
    for (cg_span line; cg_input_line(reading->input, &line);) {
        row parsed;
        if (!cg_span_trim(line).length)
            continue;
        if (parse_row(reader, line, &parsed)) {
            rows++;
            if (!add_row(reader, line, &parsed))
                return false;
        } else if (reading->input->unterminated) {
            cg_reading_bad_row(reading, expected, line);
        } else {
            cg_reading_skip_stray(reading, line);
        }
    }
    return cg_reading_report_strays(reading, rows, expected) &&
           (rows || cg_reading_fail(reading, "expected %s, found the end of the file", expected));
}

/* Costs that are computed from percentages are not whole numbers. The metric keeps their fractions
 * if its total is small enough that adding up runs will not overflow. */
static void prepare_for_shares(report *reader)
{
    cg_profile *profile = reader->reading->profile;
    for (cg_id metric = 0; metric < CG_COUNT(reader->totals); metric++)
        profile->metrics.items[metric].fractional = reader->totals[metric] < CG_BILLION / 100;
    cg_profile_caveat(profile, "Costs come from percentages with one decimal, so the smallest are "
                               "lost; +RTS -P records them exactly.");
}

/* The shares of many small rows round to nothing, so their sum cannot be checked against the total.
 * But each row must add up with its children, to within the rounding of those figures. */
static void check_shares(report *reader)
{
    for (size_t level = 0; level < reader->path.count; level++) {
        const open_row *open = &reader->path.items[level];
        double rounding = 0.05 * (double)(open->children + 3);
        if (open->unlisted[CG_GHC_TICKS] > rounding || open->unlisted[CG_GHC_ALLOC] > rounding) {
            cg_reading_warn_cut(
                reader->reading, 0,
                "the rows hold less than their callers inherit; is the file cut off?");
            return;
        }
    }
}

static void check_total(report *reader)
{
    cg_cost stated = reader->totals[CG_GHC_ALLOC];
    cg_cost listed = reader->reading->profile->metrics.items[CG_GHC_ALLOC].total;
    if (listed < stated - stated / 100)
        cg_reading_warn_cut(
            reader->reading, 0,
            "the rows hold less than the total in the header; is the file cut off?");
}

bool cg_ghc_read_text(cg_reading *reading)
{
    report reader = {reading, .samples.reading = reading};
    bool ok = read_header(&reader);
    if (ok && !reader.is_exact)
        prepare_for_shares(&reader);
    ok = ok && read_tree(&reader);
    if (ok && reader.is_exact)
        check_total(&reader);
    if (ok && !reading->profile->is_cut)
        check_shares(&reader);
    cg_samples_free(&reader.samples);
    free(reader.path.items);
    return ok;
}
