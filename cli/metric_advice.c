#include "cli/metric_advice.h"

#include "cg/base/unit.h"

/* Of the metrics with a cost, the first in the unit of the empty one, or else the first of all. */
static cg_id find_substitute(const cg_profile *profile, const cg_metric *empty)
{
    cg_id found = CG_NONE;
    for (cg_id id = 0; id < profile->metrics.count; id++) {
        const cg_metric *metric = &profile->metrics.items[id];
        if (!metric->total || metric->hidden)
            continue;
        if (strcmp(metric->unit, empty->unit) == 0)
            return id;
        found = CG_MIN(found, id);
    }
    return found;
}

void cg_avoid_empty_metric(cg_profile *profile, bool may_switch, cg_notes *notes)
{
    const cg_metric *metrics = profile->metrics.items, *chosen = &metrics[profile->default_metric];
    if (chosen->total || !profile->runs || profile->traits.has_no_costs)
        return;
    cg_id other = find_substitute(profile, chosen);
    if (other == CG_NONE) {
        cg_note(notes, "the total of %.80s is 0", chosen->name);
    } else if (may_switch) {
        cg_note(notes, "the total of %.80s is 0, so this shows -metric %.80s", chosen->name,
                metrics[other].name);
        profile->default_metric = other;
    } else {
        cg_note(notes, "the total of %.80s is 0; try -metric %.80s", chosen->name,
                metrics[other].name);
    }
}

/* 0 if the metric is not a time. */
static double total_ns(const cg_metric *metric)
{
    return (double)metric->total * (double)cg_unit_nanoseconds(metric->unit) /
           (metric->fractional ? (double)CG_BILLION : 1);
}

/* Time spent parked is not listed, since every idle thread of a pool adds to it. */
static const struct {
    const char *metric, *activity;
} waits[] = {
    {"lock", "waiting for locks"},
    {"delay", "waiting"},
    {"off_cpu", "off the CPU"},
};

void cg_point_out_waiting(const cg_profile *profile, cg_notes *notes)
{
    /* A count of samples does not say how long each lasted, so assume the longest interval that is
     * usual: 20 ms, the default of Java Flight Recorder. */
    const double longest_sample_ns = 20e6;
    const cg_metric *shown = &profile->metrics.items[profile->default_metric];
    bool counts_samples = shown->samples == profile->default_metric;
    double running_ns = counts_samples ? (double)shown->total * longest_sample_ns : total_ns(shown);
    for (size_t i = 0; running_ns > 0 && i < CG_COUNT(waits); i++) {
        cg_id id = cg_profile_find_metric(profile, waits[i].metric);
        if (id == CG_NONE || total_ns(&profile->metrics.items[id]) <= running_ns)
            continue;
        const cg_metric *wait = &profile->metrics.items[id];
        cg_note(notes, "threads spent %s %s, which these %s do not show; try -metric %s",
                cg_amount_readable(wait->total, cg_metric_scale(wait), wait->unit).text,
                waits[i].activity, counts_samples ? "samples" : "figures", wait->name);
        return;
    }
}
