/* formats/speedscope/read.c: reads speedscope files. Profiles that measure the same thing are added
 * into one metric. */
#include <math.h>

#include "cg/base/unit.h"
#include "formats/input/json.h"
#include "formats/speedscope/frames.h"

/* The units of time come first, each a thousandth of the next. */
typedef enum { NANOSECONDS, MICROSECONDS, MILLISECONDS, SECONDS, BYTES, NONE, OTHER } unit;

/* The names that speedscope's schema allows. */
static const char *const unit_names[OTHER] = {"nanoseconds", "microseconds", "milliseconds",
                                              "seconds",     "bytes",        "none"};

/* Austin writes a profile of each kind for each thread. The first kind present is the default. */
static const struct {
    const char *prefix, *metric;
} austin_kinds[] = {{"Wall time profile for ", "wall"},
                    {"CPU time profile for ", "cpu"},
                    {"Memory allocation profile for ", "allocated"},
                    {"Memory deallocation profile for ", "freed"}};

enum { NO_KIND = CG_COUNT(austin_kinds) };

/* One metric, and what the profiles that are added into it have in common. */
typedef struct {
    size_t kind;     /* in `austin_kinds`, or NO_KIND */
    unit finest;     /* the smallest of their units */
    cg_id unit_name; /* in the file's texts, for OTHER */
    bool has_events;
    cg_id metric, samples; /* `samples` is the metric that counts samples, or CG_NONE */
} measure;

typedef struct {
    cg_reading *reading;
    cg_speedscope_file file;
    cg_samples samples;
    cg_speedscope_frames *frames;
    cg_numbering measure_keys;
    CG_ARRAY(measure) measures;
    long double origin_ns; /* the start of the earliest profile */
} speedscope;

/* ---- Metrics */

static unit unit_of(const cg_speedscope_file *file, const cg_speedscope_profile *profile)
{
    cg_span name = cg_pool_span(&file->texts, profile->unit);
    unit found = name.length ? NANOSECONDS : NONE;
    while (name.length && found < OTHER && !cg_span_is(name, unit_names[found]))
        found++;
    return found;
}

/* Removes Austin's prefix from a profile's name, and returns its index or NO_KIND. */
static size_t take_kind(cg_span *name)
{
    size_t kind = 0;
    while (kind < NO_KIND && !cg_span_take(name, austin_kinds[kind].prefix))
        kind++;
    return kind;
}

static measure *measure_of(speedscope *reader, const cg_speedscope_profile *profile)
{
    cg_span name = cg_pool_span(&reader->file.texts, profile->name);
    measure own = {take_kind(&name), unit_of(&reader->file, profile), profile->unit, false, 0, 0};
    cg_id dimension = (cg_id)(own.kind * (OTHER + 1) + CG_MAX(own.finest, SECONDS));
    cg_id id = cg_numbering_add(&reader->measure_keys,
                                cg_pair(dimension, own.finest == OTHER ? profile->unit : 0));
    if (id == reader->measures.count)
        CG_PUSH(reader->measures, own);
    measure *shared = &reader->measures.items[id];
    shared->finest = CG_MIN(shared->finest, own.finest);
    shared->has_events |= profile->is_evented;
    return shared;
}

static bool add_sample_counts(speedscope *reader, measure *measured)
{
    cg_profile *profile = reader->reading->profile;
    cg_buffer name = {0};
    if (measured->kind != NO_KIND || measured->finest > SECONDS)
        cg_buffer_format(&name, "%s_", profile->metrics.items[measured->metric].name);
    cg_buffer_add_text(&name, "samples");
    size_t known = profile->metrics.count;
    cg_id id = cg_reading_metric(reader->reading, cg_buffer_span(&name), cg_span_of("count"));
    cg_buffer_free(&name);
    if (id == known) {
        measured->samples = id;
        profile->metrics.items[measured->metric].samples = profile->metrics.items[id].samples = id;
        profile->metrics.items[id].hidden = true;
    }
    return id != CG_NONE;
}

/* A metric is named after the finest unit of its profiles, unless Austin names it. */
static bool add_metric(speedscope *reader, measure *measured)
{
    cg_profile *profile = reader->reading->profile;
    cg_span name = cg_pool_span(&reader->file.texts, measured->unit_name), symbol = name;
    const char *unit_name = measured->finest == OTHER ? NULL : unit_names[measured->finest];
    if (unit_name) {
        name =
            cg_span_of(measured->kind == NO_KIND ? unit_name : austin_kinds[measured->kind].metric);
        const cg_unit *known_unit = cg_unit_find(cg_span_of(unit_name));
        symbol = cg_span_of(known_unit ? known_unit->name : "count");
    }
    size_t known = profile->metrics.count;
    measured->samples = CG_NONE;
    if ((measured->metric = cg_reading_metric(reader->reading, name, symbol)) == CG_NONE)
        return false;
    profile->metrics.items[measured->metric].alias = unit_name;
    return measured->metric == known ||
           cg_reading_fail(reader->reading, "expected one unit for the metric '%.*s', found two",
                           CG_SHOW(name));
}

static int by_kind(const void *context, cg_id a, cg_id b)
{
    const measure *measures = context;
    return CG_COMPARE(measures[a].kind, measures[b].kind);
}

static bool add_metrics(speedscope *reader)
{
    for (size_t i = 0; i < reader->file.profiles.count; i++)
        measure_of(reader, &reader->file.profiles.items[i]);
    size_t count = reader->measures.count;
    cg_id *order = cg_ids_in_order(count, by_kind, reader->measures.items);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_metric(reader, &reader->measures.items[order[i]]);
    for (size_t i = 0; ok && i < count; i++) {
        measure *measured = &reader->measures.items[order[i]];
        ok = measured->has_events || add_sample_counts(reader, measured);
    }
    free(order);
    return ok;
}

/* Whole weights without a unit are counts of samples, as in folded stacks. */
static void mark_sample_counts(speedscope *reader)
{
    for (size_t i = 0; i < reader->measures.count; i++) {
        const measure *measured = &reader->measures.items[i];
        cg_metric *metric = &reader->reading->profile->metrics.items[measured->metric];
        if (measured->finest >= NONE && !measured->has_events && !metric->fractional)
            metric->samples = measured->metric;
    }
}

/* ---- Profiles */

static cg_task task_of(const cg_speedscope_file *file, const cg_speedscope_profile *profile)
{
    cg_span name = cg_pool_span(&file->texts, profile->name), id, quoted;
    cg_task task = {0};
    if (take_kind(&name) != NO_KIND && cg_span_cut(name, ":", &task.process, &task.thread))
        return task;
    if (cg_span_starts(name, "CPU profile for ")) /* pyinstrument's title */
        return task;
    if (cg_span_take(&name, "rbspy profile"))
        return (cg_task){.process = cg_span_take(&name, " - pid ") ? name : (cg_span){0}};
    /* py-spy: `Process 7 Thread 8 "worker"`, with the first two words only for subprocesses. */
    if (cg_span_starts(name, "Process ") && cg_span_cut(name, " Thread ", &id, &quoted)) {
        task.process = cg_span_from(id, CG_MIN(id.length, strlen("Process ")));
        name = cg_span_from(name, id.length + 1);
    }
    task.thread = name;
    if (cg_span_take(&name, "Thread ") && cg_span_take_suffix(&name, "\"") &&
        cg_span_cut(name, " \"", &id, &quoted))
        task.thread = quoted.length ? quoted : id;
    return task;
}

/* Converts an amount to a unit that is no larger. Returns false on overflow. */
static bool convert(cg_decimal *amount, unit from, unit to)
{
    for (; from > to; from--) {
        uint64_t billionths = amount->billionths * UINT64_C(1000);
        amount->billionths = (uint32_t)(billionths % CG_BILLION);
        if (__builtin_mul_overflow(amount->whole, 1000, &amount->whole) ||
            __builtin_add_overflow(amount->whole, billionths / CG_BILLION, &amount->whole))
            return false;
    }
    if (to != NANOSECONDS && to != BYTES)
        return true;
    /* Round to a whole number: a fractional metric would overflow at 18 seconds or 18 GB. */
    uint64_t rounding = amount->billionths >= CG_BILLION / 2;
    amount->billionths = 0;
    return !__builtin_add_overflow(amount->whole, rounding, &amount->whole);
}

static long double nanoseconds_in(unit of_time)
{
    return (long double)cg_unit_nanoseconds(unit_names[of_time]);
}

static long double value_of(cg_decimal number)
{
    long double magnitude = (long double)number.whole + (long double)number.billionths / CG_BILLION;
    return number.negative ? -magnitude : magnitude;
}

static uint64_t whole_ns(long double ns)
{
    return (uint64_t)CG_MIN(CG_MAX(roundl(ns), 0), 0x1p63L);
}

/* The state while one profile is added to its metric. */
typedef struct {
    const cg_speedscope_profile *profile;
    const measure *measured;
    unit unit;
    cg_task task;
    long double finest_ns; /* the length of the metric's unit; only for times */
    long double now_ns;    /* since the origin; only for times */
} profile_reader;

/* Makes the period that a weight lasts the current one. */
static void advance_time(speedscope *reader, profile_reader *current, cg_decimal weight)
{
    uint64_t start = whole_ns(current->now_ns);
    current->now_ns += value_of(weight) * current->finest_ns;
    cg_samples_period(&reader->samples, start, whole_ns(current->now_ns));
}

/* The part of the current period's weight that -time selects. */
static cg_decimal selected_part(speedscope *reader, const profile_reader *current,
                                cg_decimal weight)
{
    cg_period period = reader->samples.period;
    uint64_t length = period.until_ns - period.from_ns;
    uint64_t inside =
        cg_period_share(period, length, cg_read_options_period(reader->reading->options));
    if (reader->samples.is_out_of_time)
        return (cg_decimal){0};
    if (inside == length)
        return weight;
    reader->reading->profile->filtered = true;
    uint64_t whole_size = (uint64_t)current->finest_ns;
    return (cg_decimal){.whole = inside / whole_size,
                        .billionths = (uint32_t)(inside % whole_size * (CG_BILLION / whole_size))};
}

static bool add_tally(speedscope *reader, profile_reader *current, const cg_speedscope_tally *tally)
{
    cg_reading *reading = reader->reading;
    const measure *measured = current->measured;
    cg_decimal weight = tally->weight;
    if (!convert(&weight, current->unit, measured->finest))
        return cg_reading_fail(reading, CG_COST_OVERFLOW);
    cg_decimal inside = weight;
    if (reader->file.keeps_order && current->unit <= SECONDS) {
        advance_time(reader, current, weight);
        inside = selected_part(reader, current, weight);
    }
    if (current->profile->is_evented && tally->stack == CG_SPEEDSCOPE_EMPTY_STACK)
        return true;
    cg_id copy = CG_NONE;
    if (!reader->samples.is_out_of_time &&
        !cg_speedscope_find_stack(reader->frames, tally->stack, current->task, &copy))
        return false;
    cg_cost cost, kept;
    if (!cg_reading_cost(reading, measured->metric, inside, &kept))
        return false;
    cost = kept;
    /* Either number may make the metric fractional, which changes the scale of the other cost. So
     * the first is converted again after the second. */
    if (reader->file.keeps_order && (!cg_reading_cost(reading, measured->metric, weight, &cost) ||
                                     !cg_reading_cost(reading, measured->metric, inside, &kept)))
        return false;
    kept = CG_MIN(kept, cost);
    return cg_reading_charge(reading, measured->metric, copy, kept) &&
           cg_reading_charge(reading, measured->metric, CG_NONE, cost - kept) &&
           (measured->samples == CG_NONE ||
            cg_reading_charge(reading, measured->samples, copy, tally->samples));
}

/* Tallies are in the order of the file, and costs in that of the tree, so each is a cache miss. */
CG_PREFETCHER void prefetch_costs(const speedscope *reader, const measure *measured, cg_id stack)
{
    const cg_metric *metrics = reader->reading->profile->metrics.items;
    cg_id copy = cg_speedscope_known_copy(reader->frames, stack);
    cg_column_prefetch(&metrics[measured->metric].self, copy);
    if (measured->samples != CG_NONE)
        cg_column_prefetch(&metrics[measured->samples].self, copy);
}

static profile_reader start_profile(speedscope *reader, const cg_speedscope_profile *profile)
{
    const cg_speedscope_file *file = &reader->file;
    profile_reader current = {
        profile, measure_of(reader, profile), unit_of(file, profile), task_of(file, profile), 0, 0};
    if (current.measured->finest <= SECONDS)
        current.finest_ns = nanoseconds_in(current.measured->finest);
    if (current.unit <= SECONDS)
        current.now_ns = value_of(profile->is_evented ? profile->first_event : profile->start) *
                             nanoseconds_in(current.unit) -
                         reader->origin_ns;
    return current;
}

static bool add_profile(speedscope *reader, const cg_speedscope_profile *profile)
{
    const cg_speedscope_file *file = &reader->file;
    profile_reader current = start_profile(reader, profile);
    /* Weights that are not times have no position in time, so -time excludes them. */
    reader->samples.is_out_of_time = file->keeps_order && current.unit > SECONDS;
    for (size_t i = profile->first_tally; i < profile->end_tally; i++) {
        enum { LOOK_AHEAD = 16 };
        if (i + LOOK_AHEAD < profile->end_tally)
            prefetch_costs(reader, current.measured, file->tallies.items[i + LOOK_AHEAD].stack);
        if (!add_tally(reader, &current, &file->tallies.items[i]))
            return false;
    }
    return true;
}

/* This comes after all the tallies, which settle whether the metric is fractional and have been
 * checked for overflow. */
static bool record_times(speedscope *reader, const cg_speedscope_profile *profile)
{
    profile_reader current = start_profile(reader, profile);
    if (current.unit > SECONDS)
        return true;
    cg_metric *metric = &reader->reading->profile->metrics.items[current.measured->metric];
    if (!metric->fractional)
        metric->times.resolution_ns = (uint64_t)current.finest_ns;
    for (size_t i = profile->first_in_order; i < profile->end_in_order; i++) {
        cg_speedscope_tally sample = reader->file.in_order.items[i];
        convert(&sample.weight, current.unit, current.measured->finest);
        advance_time(reader, &current, sample.weight);
        if (reader->samples.is_out_of_time || sample.stack == CG_SPEEDSCOPE_EMPTY_STACK)
            continue;
        cg_id copy;
        if (!cg_speedscope_find_stack(reader->frames, sample.stack, current.task, &copy))
            return false;
        cg_cost cost = sample.weight.whole;
        if (metric->fractional)
            cg_decimal_to_billionths(sample.weight, &cost);
        cg_samples_record_time(&reader->samples, &metric->times, copy, cost);
    }
    return true;
}

static long double earliest_start_ns(const cg_speedscope_file *file)
{
    long double earliest = INFINITY;
    for (size_t i = 0; i < file->profiles.count; i++) {
        const cg_speedscope_profile *profile = &file->profiles.items[i];
        unit own = unit_of(file, profile);
        long double start = value_of(profile->start);
        if (profile->is_evented)
            start = CG_MIN(start, value_of(profile->first_event));
        if (own <= SECONDS)
            earliest = CG_MIN(earliest, start * nanoseconds_in(own));
    }
    return earliest;
}

static bool add_profiles(speedscope *reader)
{
    cg_speedscope_stacks_finish(&reader->file.stacks);
    reader->origin_ns = earliest_start_ns(&reader->file);
    reader->frames = cg_speedscope_frames_new(&reader->file, &reader->samples);
    bool ok = true;
    for (size_t i = 0; ok && i < reader->file.profiles.count; i++)
        ok = add_profile(reader, &reader->file.profiles.items[i]);
    for (size_t i = 0; ok && reader->file.in_order.count && i < reader->file.profiles.count; i++)
        ok = record_times(reader, &reader->file.profiles.items[i]);
    cg_speedscope_frames_free(reader->frames);
    mark_sample_counts(reader);
    return ok;
}

static bool read_speedscope(cg_reading *reading)
{
    speedscope reader = {.reading = reading, .samples.reading = reading};
    bool ok = cg_speedscope_file_read(&reader.file, reading) && add_metrics(&reader) &&
              add_profiles(&reader);
    cg_speedscope_file_free(&reader.file);
    cg_samples_free(&reader.samples);
    cg_numbering_free(&reader.measure_keys);
    free(reader.measures.items);
    return ok;
}

/* Either `profiles` or `shared` can fill the first bytes, so each must be recognized alone. */
static bool sniff_speedscope(cg_span head)
{
    static const char *const signs[] = {"\"sampled\"",  "\"evented\"", "\"startValue\"",
                                        "\"endValue\"", "\"events\"",  "\"samples\"",
                                        "\"weights\""};
    if (cg_json_has_member(head, "shared") && cg_span_find(head, "\"frames\""))
        return !cg_json_has_member(head, "meta"); /* as in Firefox's profiles */
    if (!cg_json_has_member(head, "profiles"))
        return false;
    for (size_t i = 0; i < CG_COUNT(signs); i++) {
        if (cg_span_find(head, signs[i]))
            return true;
    }
    return false;
}

const cg_format cg_speedscope_format = {.name = "speedscope",
                                        .description = "py-spy, pyinstrument, rbspy, dotnet-trace",
                                        .family = CG_FAMILY_STACKS,
                                        .traits = {.has_bare_weights = true},
                                        .sniff = sniff_speedscope,
                                        .read = read_speedscope};
