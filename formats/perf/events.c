#include "formats/perf/events.h"

#define ALL_SAMPLES "samples"

void cg_perf_events_free(cg_perf_events *events)
{
    for (size_t i = 0; i < events->events.count; i++) {
        cg_column_free(&events->events.items[i].cost);
        cg_column_free(&events->events.items[i].samples);
        cg_column_free(&events->events.items[i].program_cost);
        cg_times_free(&events->events.items[i].cost_times);
        cg_times_free(&events->events.items[i].sample_times);
    }
    cg_pool_free(&events->names);
    free(events->events.items);
}

bool cg_perf_events_charge(cg_perf_events *events, cg_perf_charge charge, const cg_samples *samples,
                           cg_id leaf)
{
    cg_perf_event *event = &events->events.items[charge.event];
    if (!event->sample_count++ && ++events->used_events > CG_MAX_METRICS)
        return cg_reading_fail(events->reading, "more than the limit of %d metrics",
                               CG_MAX_METRICS);
    if (__builtin_add_overflow(event->total, charge.period, &event->total))
        return cg_reading_fail(events->reading, CG_COST_OVERFLOW);
    events->sample_count++;
    event->has_period |= charge.has_period;
    cg_column_add(&event->program_cost, charge.program, charge.period);
    if (leaf != CG_NONE) {
        cg_column_add(&event->cost, leaf, charge.period);
        cg_column_add(&event->samples, leaf, 1);
        cg_samples_record_time(samples, &event->cost_times, leaf, charge.period);
        cg_samples_record_time(samples, &event->sample_times, leaf, 1);
    }
    return true;
}

/* ---- The plain name of an event */

/* The letters of perf-list(1). Only p may repeat. */
static bool are_modifiers(cg_span text)
{
    for (size_t i = 0; i < text.length; i++) {
        char letter = text.data[i];
        if (!cg_is_one_of(letter, "ukhIGHpPSDWebR") ||
            (letter != 'p' && cg_span_has((cg_span){text.data, i}, letter)))
            return false;
    }
    return true;
}

/* The user names a probe, so in probe_app:peek the last part is a name, though its letters are all
 * modifiers. */
static cg_span without_modifiers(cg_span name)
{
    cg_span before, after;
    if (!cg_span_cut_last(name, ":", &before, &after) || !before.length || !are_modifiers(after))
        return name;
    bool is_probe = cg_span_starts(name, "probe") || cg_span_starts(name, "sdt_");
    return is_probe && !cg_span_has(before, ':') ? name : before;
}

static bool is_clock(cg_span name)
{
    return cg_span_is(name, "cpu-clock") || cg_span_is(name, "task-clock");
}

static bool is_kind_of_core(cg_span unit)
{
    return cg_span_is(unit, "cpu") || cg_span_starts(unit, "cpu_") ||
           cg_span_starts(unit, "armv") || cg_span_starts(unit, "apple_");
}

/* Whether all the terms only say how to sample, and do not change what is counted. */
static bool are_sampling_terms(cg_span terms)
{
    while (terms.length) {
        cg_span term = terms, rest = {0}, value;
        cg_span_cut(terms, ",", &term, &rest);
        cg_span_cut(term, "=", &term, &value);
        if (!cg_span_is(term, "period") && !cg_span_is(term, "freq") &&
            !cg_span_is(term, "call-graph") && !cg_span_is(term, "stack-size") &&
            !cg_span_is(term, "max-stack"))
            return false;
        terms = rest;
    }
    return true;
}

/* CORE/EVENT,TERMS/MODIFIERS or EVENT/TERMS/MODIFIERS. */
static cg_span without_terms(cg_span name)
{
    cg_span first, terms, modifiers;
    if (!cg_span_cut(name, "/", &first, &terms) ||
        !cg_span_cut_last(terms, "/", &terms, &modifiers) || !are_modifiers(modifiers))
        return name;
    cg_span event = first;
    if (is_kind_of_core(first) && !cg_span_cut(terms, ",", &event, &terms)) {
        event = terms;
        terms.length = 0;
    }
    if (event.length && !cg_span_has(event, '=') && are_sampling_terms(terms))
        return without_modifiers(event);
    return (cg_span){name.data, name.length - modifiers.length};
}

static cg_span plain_name(cg_span name)
{
    name = without_terms(without_modifiers(name));
    return cg_span_is(name, "cpu-cycles") ? cg_span_of("cycles") : name;
}

static bool is_switch(cg_span name)
{
    return cg_span_is(name, "context-switches") || cg_span_is(name, "cs") ||
           cg_span_is(name, "sched:sched_switch");
}

cg_id cg_perf_event_named(cg_perf_events *events, cg_span name)
{
    cg_id id = cg_pool_add(&events->names, name);
    if (id == events->events.count)
        CG_PUSH(events->events, (cg_perf_event){.is_switch = is_switch(plain_name(name))});
    return id;
}

/* ---- Metrics */

/* The totals were checked for overflow, so the cells need no check. */
static void add_column(cg_column *sum, const cg_column *column)
{
    if (column->value_count > sum->value_count)
        cg_column_extend(sum, (cg_id)column->value_count - 1);
    for (size_t i = 0; i < column->value_count; i++)
        sum->values[i] += column->values[i];
}

static bool add_to_metric(cg_reading *reading, cg_id metric, const cg_column *self, cg_cost total)
{
    if (!cg_profile_charge(reading->profile, metric, CG_NONE, total))
        return cg_fail(reading->err, reading->input->name, 0, CG_COST_OVERFLOW);
    add_column(&reading->profile->metrics.items[metric].self, self);
    return true;
}

/* Adds the event to the metric of this name, and to the hidden one that counts its samples. */
static bool add_under_name(cg_reading *reading, const cg_perf_event *event, cg_span name)
{
    bool is_time = event->has_period && is_clock(plain_name(name));
    cg_id cost = cg_reading_metric(reading, name, cg_span_of(is_time ? "ns" : "count"));
    cg_buffer counter = {0};
    cg_buffer_add(&counter, name);
    cg_buffer_add_text(&counter, " " ALL_SAMPLES);
    cg_id samples = cg_reading_metric(reading, cg_buffer_span(&counter), cg_span_of("count"));
    cg_buffer_free(&counter);
    if (cost == CG_NONE || samples == CG_NONE)
        return false;
    cg_metric *metrics = reading->profile->metrics.items;
    metrics[cost].samples = metrics[samples].samples = samples;
    metrics[samples].hidden = true;
    cg_times_add_all(&metrics[cost].times, &event->cost_times);
    return add_to_metric(reading, cost, &event->cost, event->total) &&
           add_to_metric(reading, samples, &event->samples, event->sample_count);
}

/* The name of the metric that sums all spellings of the event. Empty if it has no metric. */
static cg_span sum_name(const cg_perf_events *events, cg_id event)
{
    cg_span name = plain_name(cg_pool_span(&events->names, event));
    bool has_metric = events->events.items[event].sample_count && !cg_span_is(name, ALL_SAMPLES);
    return has_metric ? name : (cg_span){0};
}

static bool add_metrics(cg_perf_events *events)
{
    cg_reading *reading = events->reading;
    cg_id all = cg_reading_metric(reading, cg_span_of(ALL_SAMPLES), cg_span_of("count"));
    reading->profile->metrics.items[all].samples = reading->profile->default_metric = all;
    for (cg_id id = 0; id < events->events.count; id++) {
        const cg_perf_event *event = &events->events.items[id];
        cg_span name = cg_pool_span(&events->names, id), plain = sum_name(events, id);
        cg_times_add_all(&reading->profile->metrics.items[all].times, &event->sample_times);
        if (!add_to_metric(reading, all, &event->samples, event->sample_count) ||
            (plain.length && !add_under_name(reading, event, plain)) ||
            (plain.length && !cg_span_equal(name, plain) && !add_under_name(reading, event, name)))
            return false;
    }
    return true;
}

static int time_rank(const char *name)
{
    static const char *const worst_first[] = {"cycles", "task-clock", "cpu-clock"};
    for (size_t i = 0; i < CG_COUNT(worst_first); i++) {
        if (strcmp(name, worst_first[i]) == 0)
            return (int)i + 1;
    }
    return 0;
}

/* The better default comes first. */
static int compare_sums(const void *context, cg_id first, cg_id second)
{
    const cg_metric *metrics = context, *a = &metrics[first], *b = &metrics[second];
    int order = CG_COMPARE(time_rank(b->name), time_rank(a->name));
    if (!order)
        order = CG_COMPARE(metrics[b->samples].total, metrics[a->samples].total);
    return order ? order : strcmp(a->name, b->name);
}

/* The metrics that have plain names, in order of preference. */
static cg_id_list list_sums(const cg_perf_events *events)
{
    cg_profile *profile = events->reading->profile;
    cg_id_list sums = {0};
    for (cg_id id = 0; id < profile->metrics.count; id++) {
        const cg_metric *metric = &profile->metrics.items[id];
        cg_span name = cg_span_of(metric->name);
        if (metric->samples != id && cg_span_equal(name, plain_name(name)))
            CG_PUSH(sums, id);
    }
    cg_ids_sort(sums.items, sums.count, compare_sums, profile->metrics.items);
    return sums;
}

static void note_other_events(cg_reading *reading, const cg_id_list *sums)
{
    enum { MOST_NAMED = 4 };
    const cg_metric *metrics = reading->profile->metrics.items;
    cg_buffer others = {0};
    for (size_t i = 1; i < CG_MIN(sums->count, MOST_NAMED + 1); i++)
        cg_buffer_format(&others, "%s%.80s", i > 1 ? ", " : "", metrics[sums->items[i]].name);
    if (others.length && !reading->has_chosen_metric)
        cg_note(reading->notes, "showing %.80s; -metric chooses another event: %s%s",
                metrics[sums->items[0]].name, others.data,
                sums->count > MOST_NAMED + 1 ? ", and more that -info lists" : "");
    cg_buffer_free(&others);
}

bool cg_perf_events_finish(cg_perf_events *events, cg_column *program_cost)
{
    if (!add_metrics(events))
        return false;
    cg_profile *profile = events->reading->profile;
    cg_id_list sums = list_sums(events);
    if (sums.count)
        profile->default_metric = sums.items[0];
    note_other_events(events->reading, &sums);
    const char *chosen = profile->metrics.items[profile->default_metric].name;
    for (cg_id id = 0; id < events->events.count; id++) {
        if (!sums.count || cg_span_is(sum_name(events, id), chosen))
            add_column(program_cost, &events->events.items[id].program_cost);
    }
    free(sums.items);
    return true;
}
