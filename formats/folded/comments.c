#include "formats/folded/comments.h"

#include "cg/base/amount.h"
#include "formats/input/hex.h"

void cg_folded_comments_free(cg_folded_comments *comments)
{
    cg_pool_free(&comments->texts);
}

/* Files that were joined with cat repeat their comments, which must then name the same metric. */
static bool name_metric(cg_folded_comments *comments, cg_span name, cg_span unit)
{
    cg_profile *profile = comments->reading->profile;
    cg_metric *metric = &profile->metrics.items[0];
    if (comments->is_described)
        return (cg_span_is(name, metric->name) && cg_span_is(unit, metric->unit)) ||
               cg_reading_fail(comments->reading,
                               "expected the metric %.80s (%.40s) as before, found %.*s (%.*s)",
                               metric->name, metric->unit, CG_SHOW(name), CG_SHOW(unit));
    comments->is_described = true;
    metric->name = cg_profile_text(profile, name);
    metric->unit = cg_profile_text(profile, unit);
    metric->alias = "samples";
    metric->samples = CG_NONE;
    return true;
}

/* ---- Austin */

static bool read_mode(cg_folded_comments *comments, cg_span mode)
{
    cg_profile *profile = comments->reading->profile;
    cg_span us = cg_span_of("us"), bytes = cg_span_of("bytes");
    if (cg_span_is(mode, "wall") || cg_span_is(mode, "cpu"))
        return name_metric(comments, mode, us);
    if (cg_span_is(mode, "memory")) {
        comments->weight = CG_WEIGHT_MEMORY;
        if (!name_metric(comments, cg_span_of("allocated"), bytes))
            return false;
    } else if (cg_span_is(mode, "full")) {
        comments->weight = CG_WEIGHT_FULL;
        if (!name_metric(comments, cg_span_of("wall"), us))
            return false;
        cg_profile_metric(profile, cg_span_of("cpu"), us);
        cg_profile_metric(profile, cg_span_of("allocated"), bytes);
    } else {
        return true;
    }
    cg_profile_metric(profile, cg_span_of("freed"), bytes);
    return true;
}

static bool read_austin(cg_folded_comments *comments, cg_span comment)
{
    if (cg_span_take(&comment, "# mode: "))
        return read_mode(comments, comment);
    if (cg_span_take(&comment, "# interval: "))
        cg_span_to_u64(comment, &comments->interval_us);
    else if (cg_span_starts(comment, "# duration: "))
        comments->has_duration = true;
    return true;
}

static void finish_austin(cg_folded_comments *comments)
{
    cg_reading *reading = comments->reading;
    for (size_t i = 0; i < reading->profile->metrics.count; i++) {
        cg_metric *metric = &reading->profile->metrics.items[i];
        metric->noise = CG_NOISE_MEASURED;
        if (strcmp(metric->unit, "us") == 0)
            metric->sample_size = (double)comments->interval_us;
    }
    if (comments->has_duration)
        return;
    /* A filter such as grep also drops that comment, so only an unfinished last line proves that
     * the file was cut. */
    if (reading->input->unterminated)
        cg_reading_warn_cut(reading, reading->input->line, "Austin's output is cut short here");
    else
        cg_reading_warn(reading, 0,
                        "Austin's last line, '# duration:', is missing; the file may "
                        "be cut short");
}

/* ---- Our export */

/* The value of a key in "# key=value;key=value", decoded; empty if there is none. */
static cg_span field(cg_folded_comments *comments, cg_span fields, const char *key)
{
    cg_span pair, value = {0};
    for (bool has_more = true; has_more && !value.length;) {
        pair = fields;
        has_more = cg_span_cut(fields, ";", &pair, &fields);
        if (cg_span_take(&pair, key) && cg_span_take(&pair, "="))
            value = pair;
    }
    if (!cg_span_has(value, '%'))
        return value;
    cg_buffer decoded = {0};
    cg_percent_decode(&decoded, value);
    cg_id id = cg_pool_add(&comments->texts, cg_buffer_span(&decoded));
    cg_buffer_free(&decoded);
    return cg_pool_span(&comments->texts, id);
}

/* Returns 0 if the key is missing. */
static uint64_t whole_field(cg_folded_comments *comments, cg_span fields, const char *key)
{
    uint64_t number;
    return cg_span_to_u64(field(comments, fields, key), &number) ? number : 0;
}

static long double decimal_field(cg_folded_comments *comments, cg_span fields, const char *key)
{
    cg_decimal number;
    if (!cg_decimal_parse(field(comments, fields, key), &number))
        return 0;
    return (long double)number.whole + (long double)number.billionths / CG_BILLION;
}

static bool read_description(cg_folded_comments *comments, cg_span fields)
{
    cg_profile *profile = comments->reading->profile;
    cg_span name = field(comments, fields, "metric"), unit = field(comments, fields, "unit");
    cg_span noise = field(comments, fields, "noise"), title = field(comments, fields, "program");
    if (!name.length || !unit.length)
        return cg_reading_expected(comments->reading, "a metric and its unit", fields);
    bool is_first = !comments->is_described;
    if (!name_metric(comments, name, unit))
        return false;
    cg_metric *metric = &profile->metrics.items[0];
    double sample_size = (double)decimal_field(comments, fields, "sample");
    metric->sample_size = CG_MAX(metric->sample_size, sample_size);
    if (cg_span_is(noise, "samples"))
        metric->samples = 0;
    else if (noise.length)
        metric->noise = cg_span_is(noise, "exact") ? CG_NOISE_EXACT : CG_NOISE_MEASURED;
    if (is_first || !cg_span_equal(title, cg_span_of(profile->title)))
        profile->title = is_first ? cg_profile_text(profile, title) : NULL;
    if (whole_field(comments, fields, "cut"))
        cg_reading_warn_cut(comments->reading, 0,
                            "this was made from a profile that was cut short");
    comments->runs = cg_cost_saturating_add(comments->runs, whole_field(comments, fields, "runs"));
    comments->stated_total += decimal_field(comments, fields, "total");
    return true;
}

static cg_id read_function(cg_folded_comments *comments, cg_span fields, cg_span frame)
{
    uint64_t line = whole_field(comments, fields, "line");
    cg_function function = {.name = field(comments, fields, "name"),
                            .file = field(comments, fields, "file"),
                            .module = field(comments, fields, "module"),
                            .stem = field(comments, fields, "stem"),
                            .found_file = field(comments, fields, "found"),
                            .variant = whole_field(comments, fields, "variant"),
                            .line = line <= UINT32_MAX ? (uint32_t)line : 0,
                            .library = whole_field(comments, fields, "library")};
    if (!function.name.length)
        function.name = frame;
    return cg_profile_master(comments->reading->profile, &function);
}

static void finish_export(cg_folded_comments *comments)
{
    cg_profile *profile = comments->reading->profile;
    const cg_metric *metric = &profile->metrics.items[0];
    cg_scale scale = cg_metric_scale(metric);
    profile->runs = (size_t)CG_MIN(CG_MAX(comments->runs, 1), UINT32_MAX);
    if (cg_amount_value(metric->total, scale) < comments->stated_total * (1 - 1e-12L))
        cg_reading_warn_cut(comments->reading, 0,
                            "the weights add up to %s, less than the total in the first line: the "
                            "file was cut short, or lines were removed",
                            cg_amount_exact(metric->total, scale).text);
}

bool cg_folded_read_comment(cg_folded_comments *comments, cg_span comment, cg_span *frame,
                            cg_id *master)
{
    *master = CG_NONE;
    if (cg_span_starts(comment, "# austin: ")) {
        comments->is_austin = true;
        comments->has_duration = false;
    }
    if (comments->is_austin)
        return read_austin(comments, comment);
    if (!cg_span_take_suffix(&comment, " 0"))
        return true;
    if (cg_span_take(&comment, CG_FOLDED_EXPORT_SIGN))
        return read_description(comments, comment);
    if (cg_span_take(&comment, "# ") && cg_span_starts(comment, "frame=")) {
        *frame = field(comments, comment, "frame");
        *master = read_function(comments, comment, *frame);
    }
    return true;
}

void cg_folded_comments_finish(cg_folded_comments *comments)
{
    if (comments->is_austin)
        finish_austin(comments);
    else if (comments->is_described)
        finish_export(comments);
}
