#include "cg/profile/units.h"

#include "cg/profile/sampling.h"

/* What the name says beyond the unit: "Time" of "Time_(10ns)", and nothing of "seconds". */
static cg_span subject_of(const cg_metric *metric)
{
    cg_span name = cg_span_of(metric->name), suffix;
    if (cg_unit_find(name))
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

static bool convert(cg_metric *metric, const cg_unit *from, const cg_unit *to)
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
    for (size_t i = 0; fits && i < metric->times.costs.count; i++)
        fits = scale(&metric->times.costs.items[i].cost, by);
    return fits;
}

static bool adopt_unit(cg_profile *profile, cg_id id, const cg_metric *model, cg_unit_choice choice)
{
    cg_metric *metric = &profile->metrics.items[id];
    const cg_unit *from = cg_unit_find(cg_span_of(metric->unit));
    const cg_unit *to = cg_unit_find(cg_span_of(model->unit));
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

void cg_profile_state_unit(cg_profile *profile, const cg_unit *unit)
{
    for (cg_id id = 0; profile->traits.has_bare_weights && id < profile->metrics.count; id++) {
        cg_metric *metric = &profile->metrics.items[id];
        if (!cg_unit_is_count(metric->unit) || metric->hidden ||
            (metric->samples != id && metric->samples != CG_NONE))
            continue;
        metric->unit = unit->name;
        bool is_samples = strcmp(metric->name, "samples") == 0;
        if ((is_samples || cg_unit_is_count(metric->name)) &&
            cg_profile_find_metric(profile, unit->name) == CG_NONE) {
            metric->name = unit->name;
            metric->alias = is_samples ? "samples" : metric->alias;
        }
        /* The weights no longer count samples, though they may show how large one was. */
        metric->samples = id;
        cg_profile_infer_sample_size(profile, id);
        metric->samples = CG_NONE;
        if (metric->noise == CG_NOISE_BY_UNIT)
            metric->noise = CG_NOISE_MEASURED;
    }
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
