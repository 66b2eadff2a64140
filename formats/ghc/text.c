/* The report of +RTS -p and -P: a header, a flat table that is skipped, and the tree. */
#include "formats/ghc/ghc.h"

/* The numeric columns at the end of a row. The last two are written only with -P. */
enum { NUMBER, ENTRIES, TIME_SHARE, ALLOC_SHARE, ALL_TIME, ALL_ALLOC, TICKS, BYTES, COLUMNS };

typedef struct {
    cg_reading *reading;
    cg_samples samples;
    cg_cost totals[2]; /* by metric, as the header says */
    size_t margin;     /* the indentation of the tree's heading */
    bool is_exact;     /* it has the last two columns */
    cg_id_list path;   /* the copies from the root to the last row */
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

/* Numbers are taken from the right, since the source may hold spaces, or be missing. */
static bool parse_row(report *reader, cg_span rest, cg_ghc_node *node)
{
    cg_span cells[COLUMNS];
    for (size_t column = reader->is_exact ? COLUMNS : TICKS; column--;)
        cells[column] = take_last_word(&rest);
    cg_span label = cg_span_take_word(&rest), module = cg_span_take_word(&rest);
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

static bool add_row(report *reader, cg_span line, const cg_ghc_node *node)
{
    size_t indent = indent_of(line), level = indent - CG_MIN(indent, reader->margin);
    if (level > reader->path.count)
        return cg_reading_expected(reader->reading, "a row at most one level below the last",
                                   cg_span_trim(line));
    reader->path.count = level;
    cg_id caller = level ? reader->path.items[level - 1] : CG_NONE;
    CG_PUSH(reader->path, cg_ghc_add_node(&reader->samples, caller, node));
    return reader->path.items[level] != CG_NONE;
}

static bool read_tree(report *reader)
{
    static const char expected[] = "a row of the tree of cost centres";
    cg_reading *reading = reader->reading;
    uint64_t rows = 0;
    for (cg_span line; cg_input_line(reading->input, &line);) {
        cg_ghc_node node;
        if (!cg_span_trim(line).length)
            continue;
        if (parse_row(reader, cg_span_trim(line), &node)) {
            rows++;
            if (!add_row(reader, line, &node))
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
    cg_samples_free(&reader.samples);
    free(reader.path.items);
    return ok;
}
