#include "formats/pprof/metrics.h"

#include "cg/base/unit.h"

static cg_span unit_for(cg_span spelling)
{
    const cg_unit *known = cg_unit_find(spelling);
    if (known)
        return cg_span_of(known->name);
    return spelling.length ? spelling : cg_span_of("count");
}

static bool is_time(const cg_metric *metric)
{
    return cg_unit_nanoseconds(metric->unit) != 0;
}

static bool decode_type(cg_pprof_file *file, cg_span message, cg_span *name, cg_span *unit)
{
    cg_pprof_record record;
    if (!cg_pprof_decode(file, message, &record) ||
        !cg_pprof_string(file, &record, CG_PPROF_TYPE_NAME, name) ||
        !cg_pprof_string(file, &record, CG_PPROF_TYPE_UNIT, unit))
        return false;
    *unit = unit_for(*unit);
    return true;
}

/* A name that is taken gets a number: cpu, cpu-2. */
static bool add_metric(cg_reading *reading, cg_span name, cg_span unit)
{
    cg_id wanted = (cg_id)reading->profile->metrics.count;
    cg_id metric = cg_reading_metric(reading, name, unit);
    cg_buffer numbered = {0};
    for (unsigned number = 2; metric < wanted; number++) {
        cg_buffer_truncate(&numbered, 0);
        cg_buffer_format(&numbered, "%.*s-%u", CG_SHOW(name), number);
        metric = cg_reading_metric(reading, cg_buffer_span(&numbered), unit);
    }
    cg_buffer_free(&numbered);
    return metric == wanted;
}

bool cg_pprof_add_metrics(cg_pprof_file *file)
{
    cg_span preferred, name, unit;
    if (!cg_pprof_string(file, &file->header, CG_PPROF_DEFAULT_TYPE, &preferred))
        return false;
    cg_id chosen = CG_NONE;
    for (cg_id type = 0; type < file->sample_types.count; type++) {
        if (!decode_type(file, file->sample_types.items[type], &name, &unit) ||
            !add_metric(file->reading, name.length ? name : unit, unit))
            return false;
        if (chosen == CG_NONE && preferred.length && cg_span_equal(name, preferred))
            chosen = type;
    }
    file->reading->profile->default_metric = CG_MIN(chosen, (cg_id)file->sample_types.count - 1);
    return true;
}

static bool is_multiple(const cg_metric *metric, uint64_t period)
{
    for (size_t copy = 0; copy < metric->self.value_count; copy++) {
        if (metric->self.values[copy] % period)
            return false;
    }
    return metric->total % period == 0;
}

/* A timer's profile without a count of samples still implies one, since every sample weighs one
 * period. */
static bool derive_samples(cg_pprof_file *file)
{
    cg_profile *profile = file->reading->profile;
    uint64_t period = file->header.field[CG_PPROF_PERIOD];
    cg_span name, unit;
    if (!decode_type(file, file->period_type, &name, &unit))
        return false;
    if (period <= 1 || !name.length)
        return true;
    cg_id timed = cg_profile_find_metric(profile, cg_profile_text(profile, name));
    if (timed == CG_NONE || !is_time(&profile->metrics.items[timed]) ||
        !cg_span_is(unit, profile->metrics.items[timed].unit) ||
        !is_multiple(&profile->metrics.items[timed], period))
        return true;
    cg_id samples = cg_reading_metric(file->reading, cg_span_of("samples"), cg_span_of("count"));
    if (samples == CG_NONE)
        return false;
    cg_metric *time = &profile->metrics.items[timed], *count = &profile->metrics.items[samples];
    time->samples = count->samples = samples;
    count->hidden = true;
    count->total = time->total / period;
    for (cg_id copy = 0; copy < time->self.value_count; copy++)
        cg_column_add(&count->self, copy, time->self.values[copy] / period);
    return true;
}

/* Profiles converted from perf have the types EVENT_sample and EVENT_event, in that order. */
static void link_perf_events(cg_profile *profile)
{
    for (cg_id id = 1; id < profile->metrics.count; id++) {
        cg_metric *count = &profile->metrics.items[id - 1], *event = &profile->metrics.items[id];
        cg_span counted = cg_span_of(count->name), weighed = cg_span_of(event->name);
        if (cg_span_take_suffix(&counted, "_sample") && cg_span_take_suffix(&weighed, "_event") &&
            cg_span_equal(counted, weighed))
            count->samples = event->samples = id - 1;
    }
}

/* A heap is sampled once every `period` bytes, and its figures are scaled up. The type that counts
 * objects comes just before that of their bytes, and one sample stands for as many average objects
 * as fit in the period. */
static bool size_heap_samples(cg_pprof_file *file)
{
    cg_profile *profile = file->reading->profile;
    double period = (double)file->header.field[CG_PPROF_PERIOD];
    cg_span name, unit;
    if (!decode_type(file, file->period_type, &name, &unit))
        return false;
    for (cg_id id = 0; period > 1 && cg_span_is(unit, "bytes") && id < profile->metrics.count;
         id++) {
        cg_metric *bytes = &profile->metrics.items[id];
        if (strcmp(bytes->unit, "bytes") != 0)
            continue;
        bytes->sample_size = period;
        if (id && bytes->total && strcmp(bytes[-1].unit, "count") == 0)
            bytes[-1].sample_size =
                CG_MAX(period * (double)bytes[-1].total / (double)bytes->total, 1);
    }
    return true;
}

bool cg_pprof_link_samples(cg_pprof_file *file)
{
    cg_profile *profile = file->reading->profile;
    if (!size_heap_samples(file))
        return false;
    cg_id contentions = cg_profile_find_metric(profile, "contentions");
    if (contentions != CG_NONE)
        profile->metrics.items[contentions].noise = CG_NOISE_MEASURED;
    link_perf_events(profile);
    cg_id samples = cg_profile_find_metric(profile, "samples");
    if (samples == CG_NONE)
        return derive_samples(file);
    if (strcmp(profile->metrics.items[samples].unit, "count") != 0)
        return true;
    for (cg_id id = 0; id < profile->metrics.count; id++) {
        if (id == samples || is_time(&profile->metrics.items[id]))
            profile->metrics.items[id].samples = samples;
    }
    return true;
}

bool cg_pprof_is_heap(const cg_profile *profile)
{
    for (size_t i = 0; i < profile->metrics.count; i++) {
        cg_span name = cg_span_of(profile->metrics.items[i].name);
        if (!cg_span_take(&name, "inuse_"))
            cg_span_take(&name, "alloc_");
        if (!cg_span_is(name, "space") && !cg_span_is(name, "objects"))
            return false;
    }
    return true;
}
