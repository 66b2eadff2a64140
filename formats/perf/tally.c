#include "formats/perf/tally.h"

void cg_perf_tally_free(cg_perf_tally *tally)
{
    cg_pool_free(&tally->event_names);
    cg_pool_free(&tally->commands);
    free(tally->events.items);
    cg_column_free(&tally->command_samples);
}

static bool is_clock(cg_span event)
{
    return cg_span_starts(event, "cpu-clock") || cg_span_starts(event, "task-clock");
}

static bool add_event_metrics(cg_perf_tally *tally, cg_span name, bool has_period)
{
    cg_reading *reading = tally->reading;
    cg_span count = cg_span_of("count");
    cg_perf_event event = {CG_NONE, CG_NONE};
    if (name.length && !cg_span_is(name, "samples")) {
        event.cost = cg_reading_metric(reading, name,
                                       has_period && is_clock(name) ? cg_span_of("ns") : count);
        cg_buffer samples = {0};
        cg_buffer_add(&samples, name);
        cg_buffer_add_text(&samples, " samples");
        event.samples = cg_reading_metric(reading, cg_buffer_span(&samples), count);
        cg_buffer_free(&samples);
        if (event.cost == CG_NONE || event.samples == CG_NONE)
            return false;
        cg_metric *metrics = reading->profile->metrics.items;
        metrics[event.cost].samples = metrics[event.samples].samples = event.samples;
        metrics[event.samples].hidden = true;
    }
    CG_PUSH(tally->events, event);
    tally->all_samples = cg_reading_metric(reading, cg_span_of("samples"), count);
    if (tally->all_samples == CG_NONE)
        return false;
    reading->profile->metrics.items[tally->all_samples].samples = tally->all_samples;
    return true;
}

cg_id cg_perf_tally_header(cg_perf_tally *tally, const cg_perf_header *header)
{
    cg_span name =
        !header->event.length && header->period.length ? cg_span_of("period") : header->event;
    cg_id event = cg_pool_add(&tally->event_names, name);
    if (event == tally->events.count && !add_event_metrics(tally, name, header->period.length))
        return CG_NONE;
    cg_column_add(&tally->command_samples, cg_pool_add(&tally->commands, header->command), 1);
    return event;
}

bool cg_perf_tally_charge(cg_perf_tally *tally, cg_id event, cg_id leaf, cg_cost period)
{
    cg_reading *reading = tally->reading;
    cg_perf_event metrics = tally->events.items[event];
    return cg_reading_charge(reading, tally->all_samples, leaf, 1) &&
           (metrics.cost == CG_NONE || (cg_reading_charge(reading, metrics.cost, leaf, period) &&
                                        cg_reading_charge(reading, metrics.samples, leaf, 1)));
}

static bool has_event_of(const cg_perf_tally *tally, const char *unit)
{
    for (size_t i = 0; i < tally->event_names.strings.count; i++) {
        if (cg_span_starts(tally->event_names.strings.items[i], unit))
            return true;
    }
    return false;
}

/* Threads rename themselves, so a command counts only if an object has its name, or it is alone. */
static void choose_title(cg_perf_tally *tally)
{
    enum { LONGEST_COMMAND = 15 };
    cg_profile *profile = tally->reading->profile;
    const cg_span *commands = tally->commands.strings.items;
    cg_id best = tally->commands.strings.count == 1 ? 0 : CG_NONE;
    for (size_t i = 0; i < profile->masters.count; i++) {
        cg_span object = cg_span_base_name(cg_span_of(profile->masters.items[i].module));
        object.length = CG_MIN(object.length, LONGEST_COMMAND);
        cg_id id = object.length ? cg_pool_find(&tally->commands, object) : CG_NONE;
        if (id == CG_NONE)
            continue;
        int order = CG_COMPARE(cg_column_value(&tally->command_samples, id),
                               cg_column_value(&tally->command_samples, best));
        if (best == CG_NONE || order > 0 ||
            (!order && strcmp(commands[id].data, commands[best].data) < 0))
            best = id;
    }
    if (best != CG_NONE)
        profile->title = cg_profile_text(profile, commands[best]);
}

void cg_perf_tally_finish(cg_perf_tally *tally)
{
    choose_title(tally);
    /* On Intel's hybrid processors a plain `perf record` gives two events. */
    if (has_event_of(tally, "cpu_core/") && has_event_of(tally, "cpu_atom/"))
        cg_profile_caveat(
            tally->reading->profile,
            "A cpu_core or cpu_atom event covers one kind of core; -metric samples covers both.");
}
