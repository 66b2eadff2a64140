#include "cg/profile/units.h"

#include <strings.h>

typedef enum { TIME, MEMORY, CYCLES } dimension;

typedef struct {
    const char *name, *spellings[3];
    dimension dimension;
    uint64_t size; /* in the finest unit of the dimension */
} unit;

static const unit units[] = {
    {"ns", {"nanoseconds", "nanosecond"}, TIME, 1},
    {"10ns", {0}, TIME, 10},
    {"us", {"microseconds", "microsecond", "\xc2\xb5s"}, TIME, 1000},
    {"ms", {"milliseconds", "millisecond"}, TIME, 1000000},
    {"seconds", {"second", "sec"}, TIME, CG_BILLION},
    {"bytes", {"byte"}, MEMORY, 1},
    {"kilobytes", {"kilobyte", "kb"}, MEMORY, UINT64_C(1) << 10},
    {"megabytes", {"megabyte", "mb"}, MEMORY, UINT64_C(1) << 20},
    {"cycles", {0}, CYCLES, 1},
    {"kcycles", {0}, CYCLES, 1000},
    {"mcycles", {0}, CYCLES, 1000000},
    {"gcycles", {0}, CYCLES, CG_BILLION},
};

static bool is_spelt(cg_span text, const char *spelling)
{
    return spelling && strlen(spelling) == text.length &&
           strncasecmp(spelling, text.data, text.length) == 0;
}

static const unit *unit_spelt(cg_span text)
{
    for (const unit *each = units; each < units + CG_COUNT(units); each++) {
        bool matches = is_spelt(text, each->name);
        for (size_t i = 0; i < CG_COUNT(each->spellings); i++)
            matches = matches || is_spelt(text, each->spellings[i]);
        if (matches)
            return each;
    }
    return NULL;
}

const char *cg_unit_named(cg_span spelling)
{
    const unit *found = unit_spelt(spelling);
    return found ? found->name : NULL;
}

/* What the name says beyond the unit: "Time" of "Time_(10ns)", and nothing of "seconds". */
static cg_span subject_of(const cg_metric *metric)
{
    cg_span name = cg_span_of(metric->name), suffix;
    if (unit_spelt(name))
        return (cg_span){0};
    cg_span_cut(name, "_(", &name, &suffix);
    return name;
}

typedef struct {
    uint64_t times, over;
} ratio;

static bool scale(cg_cost *cost, ratio by)
{
    cg_cost rest = cg_cost_share(*cost, by.times % by.over, by.over);
    return !__builtin_mul_overflow(*cost, by.times / by.over, cost) &&
           !__builtin_add_overflow(*cost, rest, cost);
}

static bool convert(cg_metric *metric, const unit *from, const unit *to)
{
    /* In billionths of the finest units, a total could not pass 18 seconds or 18 GB. */
    bool fractional = to->size > from->size || (metric->fractional && to->size >= 1000);
    ratio by = {from->size * (fractional ? CG_BILLION : 1),
                to->size * (metric->fractional ? CG_BILLION : 1)};
    metric->fractional = fractional;
    metric->unit = to->name;
    metric->sample_size = metric->sample_size * (double)from->size / (double)to->size;
    bool fits = scale(&metric->total, by) && scale(&metric->gc_total, by);
    for (size_t which = 0; which < CG_METRIC_COLUMNS; which++) {
        cg_column *column = cg_metric_column(metric, which);
        for (size_t at = 0; fits && at < column->value_count; at++)
            fits = scale(&column->values[at], by);
    }
    return fits;
}

static bool adopt_unit(cg_profile *profile, cg_id id, const cg_metric *model, cg_unit_choice choice)
{
    cg_metric *metric = &profile->metrics.items[id];
    const unit *from = unit_spelt(cg_span_of(metric->unit));
    const unit *to = unit_spelt(cg_span_of(model->unit));
    if (!from || !to || from == to || from->dimension != to->dimension ||
        (choice == CG_FINER_UNIT && to->size > from->size) ||
        !cg_span_equal(subject_of(metric), subject_of(model)))
        return true;
    cg_id namesake = cg_profile_find_metric(profile, model->name);
    if (namesake != CG_NONE && namesake != id)
        return true;
    metric->name = cg_profile_text(profile, cg_span_of(model->name));
    return convert(metric, from, to);
}

bool cg_profile_adopt_units(cg_profile *profile, const cg_profile *model, cg_unit_choice choice)
{
    for (cg_id id = 0; id < profile->metrics.count; id++) {
        const cg_metric *metric = &profile->metrics.items[id];
        cg_id same = cg_profile_find_metric(model, metric->name);
        if (same != CG_NONE && strcmp(model->metrics.items[same].unit, metric->unit) == 0)
            continue;
        for (size_t i = 0; i < model->metrics.count; i++) {
            if (!adopt_unit(profile, id, &model->metrics.items[i], choice))
                return false;
        }
    }
    return true;
}
