/* formats/jfr/read.c: the events of a Java Flight Recorder file, as samples.
 *
 * Only the events listed here and in weights.c are decoded, so the environment and command line
 * that a recording holds are never seen. */
#include "formats/jfr/stacks.h"
#include "formats/jfr/weights.h"

/* In order of preference for the default metric. Two that share a name measure the same thing, so
 * the later is used only if the earlier has no events. */
typedef enum {
    SAMPLES,
    DATADOG_SAMPLES,
    CPU_TIME,
    WALL_SAMPLES,
    SAMPLED_ALLOC,
    TLAB_ALLOC,
    LIVE,
    MALLOC,
    LOCK,
    PARK,
    NATIVE_LOCK,
    TRACED,
    NATIVE_SAMPLES,
    MEASURES
} measure;

static const struct {
    const char *name, *unit;
} measures[MEASURES] = {
    [SAMPLES] = {"samples", "count"},
    [DATADOG_SAMPLES] = {"samples", "count"},
    [CPU_TIME] = {"cpu_time", "ns"},
    [WALL_SAMPLES] = {"wall_samples", "count"},
    [SAMPLED_ALLOC] = {"alloc", "bytes"},
    [TLAB_ALLOC] = {"alloc", "bytes"},
    [LIVE] = {"live", "bytes"},
    [MALLOC] = {"malloc", "bytes"},
    [LOCK] = {"lock", "ns"},
    [PARK] = {"park", "ns"},
    [NATIVE_LOCK] = {"native_lock", "ns"},
    [TRACED] = {"duration", "ns"},
    [NATIVE_SAMPLES] = {"native_samples", "count"},
};

typedef struct {
    const char *name;
    measure measure;
    cg_jfr_role weight; /* if there is no such field, an event weighs 1 */
} event_kind;

static const event_kind event_kinds[] = {
    {"jdk.ExecutionSample", SAMPLES, CG_JFR_WEIGHT},
    {"datadog.ExecutionSample", DATADOG_SAMPLES, CG_JFR_WEIGHT},
    {"jdk.CPUTimeSample", CPU_TIME, CG_JFR_WEIGHT},
    {"profiler.WallClockSample", WALL_SAMPLES, CG_JFR_WEIGHT},
    {"datadog.MethodSample", WALL_SAMPLES, CG_JFR_WEIGHT},
    {"jdk.ObjectAllocationSample", SAMPLED_ALLOC, CG_JFR_WEIGHT},
    {"jdk.ObjectAllocationInNewTLAB", TLAB_ALLOC, CG_JFR_TLAB_SIZE},
    {"jdk.ObjectAllocationOutsideTLAB", TLAB_ALLOC, CG_JFR_SIZE},
    {"profiler.LiveObject", LIVE, CG_JFR_SIZE},
    {"profiler.Malloc", MALLOC, CG_JFR_SIZE},
    {"jdk.JavaMonitorEnter", LOCK, CG_JFR_DURATION},
    {"jdk.ThreadPark", PARK, CG_JFR_DURATION},
    {"profiler.NativeLock", NATIVE_LOCK, CG_JFR_DURATION},
    {"jdk.MethodTrace", TRACED, CG_JFR_DURATION},
    {"jdk.NativeMethodSample", NATIVE_SAMPLES, CG_JFR_WEIGHT},
};

typedef struct {
    uint64_t events, stacks, truncated;
    cg_cost total;
    double squares; /* of the weights */
    cg_column self;
    cg_times times;
} tally;

typedef struct {
    cg_reading *reading;
    cg_samples samples;
    tally tallies[MEASURES];
    cg_jfr_weights weights;
    uint64_t start_ns; /* of the first chunk */
    cg_buffer class;
} recording;

typedef struct {
    cg_id copy; /* or CG_NONE */
    bool is_truncated;
} leaf;

/* A stack is entered once for each set of labels; further events find its leaf here. */
typedef struct {
    recording *recording;
    cg_jfr_chunk chunk;
    cg_jfr_stacks stacks;
    cg_numbering label_sets, variants, contexts;
    CG_ARRAY(leaf) leaves; /* by context */
} chunk_reader;

static uint64_t nanoseconds(const cg_jfr_chunk *chunk, uint64_t ticks)
{
    uint64_t rate = chunk->ticks_per_second, whole;
    if (__builtin_mul_overflow(ticks / rate, CG_BILLION, &whole))
        return UINT64_MAX;
    return cg_cost_saturating_add(whole, cg_cost_share(CG_BILLION, ticks % rate, rate));
}

/* A wait may have begun before its chunk did, or even before the recording. */
static uint64_t time_of(const chunk_reader *reader, const cg_jfr_record *event)
{
    const cg_jfr_chunk *chunk = &reader->chunk;
    uint64_t ticks = cg_jfr_number(event, CG_JFR_START_TIME), start = reader->recording->start_ns;
    uint64_t time = chunk->start_ns;
    if (ticks >= chunk->start_ticks)
        time = cg_cost_saturating_add(time, nanoseconds(chunk, ticks - chunk->start_ticks));
    else
        time -= CG_MIN(time, nanoseconds(chunk, chunk->start_ticks - ticks));
    return time - CG_MIN(time, start);
}

static cg_cost weight_of(const chunk_reader *reader, const event_kind *kind,
                         const cg_jfr_record *event)
{
    uint64_t weight = event->type->by_role[kind->weight] ? event->number[kind->weight] : 1;
    if (kind->weight == CG_JFR_TLAB_SIZE && !weight)
        weight = cg_jfr_number(event, CG_JFR_SIZE);
    if (weight > INT64_MAX) {
        cg_reading_warn_negative(reader->chunk.reading);
        return 0;
    }
    cg_jfr_weights *weights = &reader->recording->weights;
    if (kind->measure == SAMPLED_ALLOC)
        return cg_jfr_allocation_bytes(weights, event);
    /* An allocation smaller than the interval is recorded with the probability size / interval. */
    if (kind->measure == MALLOC)
        return CG_MAX(weight, weights->settings.malloc_interval_bytes);
    if (kind->measure == TRACED)
        weight = cg_jfr_traced_self_ticks(weights, event);
    bool is_in_ticks = kind->measure == CPU_TIME || kind->weight == CG_JFR_DURATION;
    return is_in_ticks ? nanoseconds(&reader->chunk, weight) : weight;
}

/* async-profiler can write the samples of both its clocks as ExecutionSample. It then gives a
 * thread's state only to those of the wall clock. */
static measure measure_of(chunk_reader *reader, const event_kind *kind, const cg_jfr_record *event)
{
    const cg_jfr_settings *settings = &reader->recording->weights.settings;
    if (kind->measure != SAMPLES || !settings->has_cpu_event || !settings->has_wall_clock)
        return kind->measure;
    cg_span state = cg_jfr_span_of(&reader->chunk, event, CG_JFR_STATE);
    return cg_span_is(state, "STATE_DEFAULT") ? SAMPLES : WALL_SAMPLES;
}

/* How long an event's cost took to accrue. async-profiler writes a run of idle samples as one
 * event, and from version 4.3 gives the time from the first of them to the last. */
static uint64_t length_ns(const chunk_reader *reader, const event_kind *kind,
                          const cg_jfr_record *event, cg_cost weight)
{
    const uint64_t default_interval_ns = 50000000;
    if (kind->weight == CG_JFR_DURATION)
        return nanoseconds(&reader->chunk, cg_jfr_number(event, CG_JFR_DURATION));
    const cg_jfr_settings *settings = &reader->recording->weights.settings;
    if (kind->measure != WALL_SAMPLES || weight < 2)
        return 0;
    uint64_t span = nanoseconds(&reader->chunk, cg_jfr_number(event, CG_JFR_TIME_SPAN)), length;
    uint64_t interval = span                          ? span / (weight - 1)
                        : settings->wall_interval_ns  ? settings->wall_interval_ns
                        : settings->event_interval_ns ? settings->event_interval_ns
                                                      : default_interval_ns;
    return __builtin_mul_overflow(interval, weight, &length) ? UINT64_MAX : length;
}

static bool enter_stack(chunk_reader *reader, const cg_jfr_record *event, cg_id thread, cg_id class)
{
    recording *jfr = reader->recording;
    cg_span thread_name = cg_pool_span(&reader->chunk.texts, thread);
    cg_span class_name = cg_pool_span(&reader->chunk.texts, class);
    if (!cg_reading_count_text_use(jfr->reading, thread_name.length + class_name.length))
        return false;
    cg_buffer_truncate(&jfr->class, 0);
    cg_jfr_add_class(&jfr->class, class_name, jfr->reading->options->raw_names);
    cg_samples_clear_labels(&jfr->samples);
    cg_samples_task(&jfr->samples, (cg_task){.thread = thread_name});
    cg_samples_label(&jfr->samples, cg_span_of("class"), cg_buffer_span(&jfr->class));
    cg_samples_start(&jfr->samples, 0);
    cg_jfr_decode_stack(&reader->stacks, event);
    for (size_t i = reader->stacks.frames.count; i--;) {
        if (!cg_samples_enter(&jfr->samples, reader->stacks.frames.items[i]))
            return false;
    }
    return true;
}

/* Only virtual threads go without a name. */
static cg_id thread_of(cg_jfr_chunk *chunk, const cg_jfr_record *event)
{
    cg_id name = cg_jfr_text_of(chunk, event, CG_JFR_THREAD);
    if (name == CG_NONE && cg_jfr_constant_of(event, CG_JFR_THREAD))
        return cg_pool_add(&chunk->texts, cg_span_of("(virtual)"));
    return name;
}

static bool find_leaf(chunk_reader *reader, const cg_jfr_record *event, cg_id stack, leaf *found)
{
    cg_jfr_chunk *chunk = &reader->chunk;
    const cg_read_options *options = chunk->reading->options;
    cg_id thread = options->want_threads ? thread_of(chunk, event) : CG_NONE;
    cg_id class =
        options->want_labels ? cg_jfr_text_of(chunk, event, CG_JFR_OBJECT_CLASS) : CG_NONE;
    cg_id labels = cg_numbering_add(&reader->label_sets, cg_pair(thread, class));
    /* Calls of different traced methods can share the stack of their caller. */
    const cg_jfr_constant *method = cg_jfr_constant_of(event, CG_JFR_METHOD);
    cg_id method_offset = method ? (cg_id)(method->at - chunk->events.at) : 0;
    cg_id variant = cg_numbering_add(&reader->variants, cg_pair(method_offset, labels));
    cg_id context = cg_numbering_add(&reader->contexts, cg_pair(stack, variant));
    if (context == reader->leaves.count) {
        if (!enter_stack(reader, event, thread, class))
            return false;
        CG_PUSH(reader->leaves,
                (leaf){cg_samples_leaf(&reader->recording->samples), reader->stacks.is_truncated});
    }
    *found = reader->leaves.items[context];
    return true;
}

static bool add_event(chunk_reader *reader, const event_kind *kind, const cg_jfr_record *event)
{
    recording *jfr = reader->recording;
    tally *sum = &jfr->tallies[measure_of(reader, kind, event)];
    cg_cost weight = weight_of(reader, kind, event);
    if (__builtin_add_overflow(sum->total, weight, &sum->total))
        return cg_reading_fail_at_byte(jfr->reading, jfr->samples.byte, CG_COST_OVERFLOW);
    sum->events++;
    sum->squares += (double)weight * (double)weight;
    uint64_t start_ns = time_of(reader, event);
    uint64_t end_ns = cg_cost_saturating_add(start_ns, length_ns(reader, kind, event, weight));
    cg_samples_period(&jfr->samples, start_ns, end_ns);
    if (jfr->samples.is_out_of_time)
        return true;
    const cg_jfr_constant *stack = cg_jfr_constant_of(event, CG_JFR_STACK_TRACE);
    if (!stack)
        return true;
    leaf found;
    if (!find_leaf(reader, event, (cg_id)(stack->at - reader->chunk.events.at), &found))
        return false;
    sum->stacks++;
    sum->truncated += found.is_truncated;
    weight = cg_samples_select(&jfr->samples, &sum->times, found.copy, weight);
    return found.copy == CG_NONE || cg_column_add(&sum->self, found.copy, weight);
}

/* By the place of each type, the kind of event that it is; or NULL. The caller frees the array. */
static const event_kind **find_kinds(const cg_jfr_metadata *metadata)
{
    const event_kind **kinds = CG_NEW(const event_kind *, metadata->types.count);
    for (size_t type = 0; type < metadata->types.count; type++) {
        cg_span name = metadata->types.items[type].name;
        cg_span_take(&name, "com.oracle."); /* as JDK 9 and 10 name their events */
        for (size_t i = 0; i < CG_COUNT(event_kinds); i++) {
            if (cg_span_is(name, event_kinds[i].name))
                kinds[type] = &event_kinds[i];
        }
    }
    return kinds;
}

static bool add_events(chunk_reader *reader)
{
    cg_jfr_chunk *chunk = &reader->chunk;
    const event_kind **kinds = find_kinds(&chunk->metadata);
    bool ok = true;
    for (cg_jfr_cursor rest = chunk->events; ok && rest.at < rest.end;) {
        reader->recording->samples.byte = cg_jfr_chunk_place(chunk, rest.at);
        uint64_t type_id;
        cg_jfr_cursor payload = cg_jfr_take_event(&rest, &type_id);
        const cg_jfr_type *type = cg_jfr_type_of(&chunk->metadata, type_id);
        const event_kind *kind = type ? kinds[type - chunk->metadata.types.items] : NULL;
        if (!kind)
            continue;
        cg_jfr_record event;
        cg_jfr_take_record(&payload, type, &event);
        ok = cg_jfr_chunk_check(chunk, &payload, kind->name) && add_event(reader, kind, &event);
    }
    free(kinds);
    return ok;
}

static bool add_chunk(recording *jfr, bool *is_last)
{
    cg_reading *reading = jfr->reading;
    chunk_reader reader = {jfr, .chunk.reading = reading, .stacks.namer.reading = reading};
    reader.stacks.chunk = &reader.chunk;
    bool ok = cg_jfr_chunk_read(&reader.chunk);
    if (!jfr->start_ns)
        jfr->start_ns = reader.chunk.start_ns;
    ok = ok && cg_jfr_weights_survey(&jfr->weights, &reader.chunk);
    reader.stacks.depth_limit = jfr->weights.settings.stack_depth;
    ok = ok && add_events(&reader);
    cg_span next = cg_input_head(reading->input);
    *is_last = !next.length || (reader.chunk.is_last && !cg_jfr_sniff(next));
    cg_jfr_chunk_free(&reader.chunk);
    cg_jfr_stacks_free(&reader.stacks);
    cg_numbering_free(&reader.label_sets);
    cg_numbering_free(&reader.variants);
    cg_numbering_free(&reader.contexts);
    free(reader.leaves.items);
    return ok;
}

static cg_health health_of(const recording *jfr, measure measured)
{
    static const cg_remedies of_jdk = {.lost = "give jdk.CPUTimeSample a longer throttle period",
                                       .too_deep =
                                           "record with -XX:FlightRecorderOptions=stackdepth=2048"};
    static const cg_remedies of_async_profiler = {.too_deep = "record with a higher -j"};
    const tally *sum = &jfr->tallies[measured];
    return (cg_health){
        .samples = sum->events,
        .lost_samples = measured == CPU_TIME ? jfr->weights.lost_cpu_time_samples : 0,
        .stacks = sum->stacks,
        .too_deep = sum->truncated,
        .remedies = jfr->weights.settings.stack_depth ? &of_async_profiler : &of_jdk};
}

static bool add_metrics(recording *jfr)
{
    cg_profile *profile = jfr->reading->profile;
    for (measure i = 0; i < MEASURES; i++) {
        tally *sum = &jfr->tallies[i];
        if (!sum->events || cg_profile_find_metric(profile, measures[i].name) != CG_NONE)
            continue;
        cg_id id =
            cg_profile_metric(profile, cg_span_of(measures[i].name), cg_span_of(measures[i].unit));
        cg_metric *metric = &profile->metrics.items[id];
        metric->total = sum->total;
        metric->self = sum->self;
        metric->times = sum->times;
        sum->self = (cg_column){0};
        sum->times = (cg_times){0};
        if (strcmp(metric->unit, "count") == 0)
            metric->samples = id;
        else if (sum->total) /* equal samples of this size would have the same variance */
            metric->sample_size = sum->squares / (double)sum->total;
        if (id == 0)
            profile->health = health_of(jfr, i);
    }
    if (jfr->tallies[MALLOC].events && jfr->weights.settings.malloc_interval_bytes > 1)
        cg_profile_caveat(profile, "Native allocations were sampled at an interval, so the bytes "
                                   "of malloc are estimates.");
    if (profile->metrics.count)
        return true;
    return cg_reading_fail(jfr->reading, "%s",
                           profile->is_cut
                               ? "the recording is cut off before any of its samples is whole"
                               : "the recording has no samples; record with "
                                 "-XX:StartFlightRecording=settings=profile, or for longer");
}

static bool read_jfr(cg_reading *reading)
{
    recording jfr = {reading, .samples.reading = reading};
    bool ok = true;
    for (bool is_last = false; ok && !is_last;)
        ok = add_chunk(&jfr, &is_last);
    ok = ok && add_metrics(&jfr);
    for (measure i = 0; i < MEASURES; i++) {
        cg_column_free(&jfr.tallies[i].self);
        cg_times_free(&jfr.tallies[i].times);
    }
    cg_jfr_weights_free(&jfr.weights);
    cg_samples_free(&jfr.samples);
    cg_buffer_free(&jfr.class);
    return ok;
}

const cg_format cg_jfr_format = {.name = "jfr",
                                 .description = "Java Flight Recorder, async-profiler",
                                 .family = CG_FAMILY_STACKS,
                                 .is_log = true,
                                 .sniff = cg_jfr_sniff,
                                 .read = read_jfr};
