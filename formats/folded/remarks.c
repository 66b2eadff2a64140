#include "formats/folded/remarks.h"

#include "cg/base/amount.h"
#include "formats/input/hex.h"

void cg_folded_remarks_free(cg_folded_remarks *remarks)
{
    cg_pool_free(&remarks->texts);
}

/* Files that were joined with cat repeat their remarks, which must then agree. */
static bool name_metric(cg_folded_remarks *remarks, cg_span name, cg_span unit)
{
    cg_profile *profile = remarks->reading->profile;
    cg_metric *metric = &profile->metrics.items[0];
    if (remarks->is_described)
        return (cg_span_is(name, metric->name) && cg_span_is(unit, metric->unit)) ||
               cg_reading_fail(remarks->reading,
                               "expected the metric %.80s (%.40s) to go on, found %.*s (%.*s)",
                               metric->name, metric->unit, CG_SHOW(name), CG_SHOW(unit));
    remarks->is_described = true;
    metric->name = cg_profile_text(profile, name);
    metric->unit = cg_profile_text(profile, unit);
    metric->alias = "samples";
    metric->samples = CG_NONE;
    return true;
}

/* ---- Austin */

static bool read_mode(cg_folded_remarks *remarks, cg_span mode)
{
    cg_profile *profile = remarks->reading->profile;
    cg_span us = cg_span_of("us"), bytes = cg_span_of("bytes");
    if (cg_span_is(mode, "wall") || cg_span_is(mode, "cpu"))
        return name_metric(remarks, mode, us);
    if (cg_span_is(mode, "memory")) {
        remarks->weight = CG_WEIGHT_MEMORY;
        if (!name_metric(remarks, cg_span_of("allocated"), bytes))
            return false;
    } else if (cg_span_is(mode, "full")) {
        remarks->weight = CG_WEIGHT_FULL;
        if (!name_metric(remarks, cg_span_of("wall"), us))
            return false;
        cg_profile_metric(profile, cg_span_of("cpu"), us);
        cg_profile_metric(profile, cg_span_of("allocated"), bytes);
    } else {
        return true;
    }
    cg_profile_metric(profile, cg_span_of("freed"), bytes);
    return true;
}

static bool read_austin(cg_folded_remarks *remarks, cg_span comment)
{
    if (cg_span_take(&comment, "# mode: "))
        return read_mode(remarks, comment);
    if (cg_span_take(&comment, "# interval: "))
        cg_span_to_u64(comment, &remarks->interval_us);
    else if (cg_span_starts(comment, "# duration: "))
        remarks->has_duration = true;
    return true;
}

static void finish_austin(cg_folded_remarks *remarks)
{
    cg_reading *reading = remarks->reading;
    for (size_t i = 0; i < reading->profile->metrics.count; i++) {
        cg_metric *metric = &reading->profile->metrics.items[i];
        metric->noise = CG_NOISE_MEASURED;
        if (strcmp(metric->unit, "us") == 0)
            metric->sample_size = (double)remarks->interval_us;
    }
    if (remarks->has_duration)
        return;
    /* Filters such as grep drop the comment too, but leave whole lines. */
    if (reading->input->unterminated)
        cg_reading_warn_cut(reading, reading->input->line, "Austin's output is cut short here");
    else
        cg_reading_warn(reading, 0,
                        "Austin's last line, '# duration:', is missing; the file may "
                        "be cut short");
}

/* ---- Our export */

/* The value of a key in "# key=value;key=value", decoded; empty if there is none. */
static cg_span field(cg_folded_remarks *remarks, cg_span fields, const char *key)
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
    cg_id id = cg_pool_add(&remarks->texts, cg_buffer_span(&decoded));
    cg_buffer_free(&decoded);
    return cg_pool_span(&remarks->texts, id);
}

/* 0 if it is not there. */
static uint64_t whole_field(cg_folded_remarks *remarks, cg_span fields, const char *key)
{
    uint64_t number;
    return cg_span_to_u64(field(remarks, fields, key), &number) ? number : 0;
}

static long double decimal_field(cg_folded_remarks *remarks, cg_span fields, const char *key)
{
    cg_decimal number;
    if (!cg_decimal_parse(field(remarks, fields, key), &number))
        return 0;
    return (long double)number.whole + (long double)number.billionths / CG_BILLION;
}

static bool read_description(cg_folded_remarks *remarks, cg_span fields)
{
    cg_profile *profile = remarks->reading->profile;
    cg_span name = field(remarks, fields, "metric"), unit = field(remarks, fields, "unit");
    cg_span noise = field(remarks, fields, "noise"), title = field(remarks, fields, "program");
    if (!name.length || !unit.length)
        return cg_reading_expected(remarks->reading, "a metric and its unit", fields);
    bool is_first = !remarks->is_described;
    if (!name_metric(remarks, name, unit))
        return false;
    cg_metric *metric = &profile->metrics.items[0];
    double sample_size = (double)decimal_field(remarks, fields, "sample");
    metric->sample_size = CG_MAX(metric->sample_size, sample_size);
    if (cg_span_is(noise, "samples"))
        metric->samples = 0;
    else if (noise.length)
        metric->noise = cg_span_is(noise, "exact") ? CG_NOISE_EXACT : CG_NOISE_MEASURED;
    if (is_first || !cg_span_equal(title, cg_span_of(profile->title)))
        profile->title = is_first ? cg_profile_text(profile, title) : NULL;
    if (whole_field(remarks, fields, "cut"))
        cg_reading_warn_cut(remarks->reading, 0, "this was made from a profile that was cut short");
    remarks->runs = cg_cost_saturating_add(remarks->runs, whole_field(remarks, fields, "runs"));
    remarks->stated_total += decimal_field(remarks, fields, "total");
    return true;
}

static cg_id read_function(cg_folded_remarks *remarks, cg_span fields, cg_span frame)
{
    uint64_t line = whole_field(remarks, fields, "line");
    cg_function function = {.name = field(remarks, fields, "name"),
                            .file = field(remarks, fields, "file"),
                            .module = field(remarks, fields, "module"),
                            .stem = field(remarks, fields, "stem"),
                            .found_file = field(remarks, fields, "found"),
                            .variant = whole_field(remarks, fields, "variant"),
                            .line = line <= UINT32_MAX ? (uint32_t)line : 0,
                            .library = whole_field(remarks, fields, "library")};
    if (!function.name.length)
        function.name = frame;
    return cg_profile_master(remarks->reading->profile, &function);
}

static void finish_export(cg_folded_remarks *remarks)
{
    cg_profile *profile = remarks->reading->profile;
    const cg_metric *metric = &profile->metrics.items[0];
    cg_scale scale = cg_metric_scale(metric);
    profile->runs = (size_t)CG_MIN(CG_MAX(remarks->runs, 1), UINT32_MAX);
    if (cg_amount_value(metric->total, scale) < remarks->stated_total * (1 - 1e-12L))
        cg_reading_warn_cut(remarks->reading, 0,
                            "the weights add up to %s, less than the total in the first line: the "
                            "file was cut short, or lines were removed",
                            cg_amount_exact(metric->total, scale).text);
}

bool cg_folded_remark(cg_folded_remarks *remarks, cg_span comment, cg_span *frame, cg_id *master)
{
    *master = CG_NONE;
    if (cg_span_starts(comment, "# austin: ")) {
        remarks->is_austin = true;
        remarks->has_duration = false;
    }
    if (remarks->is_austin)
        return read_austin(remarks, comment);
    if (!cg_span_take_suffix(&comment, " 0"))
        return true;
    if (cg_span_take(&comment, CG_FOLDED_EXPORT_SIGN))
        return read_description(remarks, comment);
    if (cg_span_take(&comment, "# ") && cg_span_starts(comment, "frame=")) {
        *frame = field(remarks, comment, "frame");
        *master = read_function(remarks, comment, *frame);
    }
    return true;
}

void cg_folded_remarks_finish(cg_folded_remarks *remarks)
{
    if (remarks->is_austin)
        finish_austin(remarks);
    else if (remarks->is_described)
        finish_export(remarks);
}
