#include "formats/jfr/weights.h"

static void forget_threads(cg_jfr_weights *weights)
{
    for (size_t i = 0; i < weights->threads.count; i++)
        free(weights->threads.items[i].traced_calls.items);
    weights->threads.count = 0;
    cg_numbering_free(&weights->thread_keys);
}

void cg_jfr_weights_free(cg_jfr_weights *weights)
{
    forget_threads(weights);
    free(weights->threads.items);
}

static cg_jfr_thread *thread_of(cg_jfr_weights *weights, const cg_jfr_record *event,
                                cg_jfr_role role)
{
    cg_id place = cg_numbering_add(&weights->thread_keys, cg_jfr_number(event, role));
    if (place == weights->threads.count)
        CG_PUSH(weights->threads, (cg_jfr_thread){0});
    return &weights->threads.items[place];
}

static bool setting_has(cg_jfr_chunk *chunk, const cg_jfr_record *event, cg_jfr_role role,
                        const char *text)
{
    return cg_span_is(cg_jfr_span_of(chunk, event, role), text);
}

static void note_setting(cg_jfr_weights *weights, cg_jfr_chunk *chunk, const cg_jfr_record *event)
{
    cg_jfr_settings *settings = &weights->settings;
    const struct {
        const char *name;
        uint64_t *value;
    } numbers[] = {{"wall", &settings->wall_interval_ns},
                   {"interval", &settings->event_interval_ns},
                   {"nativemem", &settings->malloc_interval_bytes},
                   {"jstackdepth", &settings->stack_depth}};
    for (size_t i = 0; i < CG_COUNT(numbers); i++) {
        if (setting_has(chunk, event, CG_JFR_NAME, numbers[i].name))
            cg_span_to_u64(cg_jfr_span_of(chunk, event, CG_JFR_VALUE), numbers[i].value);
    }
    settings->has_wall_clock |= setting_has(chunk, event, CG_JFR_NAME, "wall");
    if (setting_has(chunk, event, CG_JFR_NAME, "event"))
        settings->has_cpu_event = !setting_has(chunk, event, CG_JFR_VALUE, "") &&
                                  !setting_has(chunk, event, CG_JFR_VALUE, "wall");
}

static cg_cost stated_bytes(const cg_jfr_record *event)
{
    uint64_t bytes = cg_jfr_number(event, CG_JFR_WEIGHT);
    return bytes > INT64_MAX ? 0 : bytes;
}

/* The events of a chunk are not in order of time, so a thread's first may come after others. */
static void note_allocation(cg_jfr_weights *weights, const cg_jfr_record *event)
{
    cg_jfr_thread *thread = thread_of(weights, event, CG_JFR_THREAD);
    uint64_t ticks = cg_jfr_number(event, CG_JFR_START_TIME);
    cg_cost later_bytes = stated_bytes(event);
    weights->later_samples += thread->first_chunk != 0;
    if (!thread->first_chunk ||
        (thread->first_chunk == weights->chunks && ticks < thread->first_ticks)) {
        later_bytes = thread->first_bytes;
        thread->first_chunk = weights->chunks;
        thread->first_ticks = ticks;
        thread->first_bytes = stated_bytes(event);
    }
    weights->later_bytes = cg_cost_saturating_add(weights->later_bytes, later_bytes);
}

/* The main thread has this event too, although it started before the recording. It has no parent.
 */
static void note_thread_start(cg_jfr_weights *weights, const cg_jfr_record *event)
{
    if (cg_jfr_constant_of(event, CG_JFR_PARENT_THREAD))
        thread_of(weights, event, CG_JFR_STARTED_THREAD)->started_in_recording = true;
}

typedef enum { UNRELATED, SETTING, ALLOCATION, THREAD_START, LOST_SAMPLES } surveyed_kind;

static surveyed_kind kind_of(cg_span name)
{
    return cg_span_is(name, "jdk.ActiveSetting")            ? SETTING
           : cg_span_is(name, "jdk.ObjectAllocationSample") ? ALLOCATION
           : cg_span_is(name, "jdk.ThreadStart")            ? THREAD_START
           : cg_span_is(name, "jdk.CPUTimeSamplesLost")     ? LOST_SAMPLES
                                                            : UNRELATED;
}

static void note_event(cg_jfr_weights *weights, cg_jfr_chunk *chunk, surveyed_kind kind,
                       const cg_jfr_record *event)
{
    if (kind == SETTING)
        note_setting(weights, chunk, event);
    else if (kind == ALLOCATION)
        note_allocation(weights, event);
    else if (kind == THREAD_START)
        note_thread_start(weights, event);
    else
        weights->lost_cpu_time_samples = cg_cost_saturating_add(
            weights->lost_cpu_time_samples, cg_jfr_number(event, CG_JFR_WEIGHT));
}

/* A recording that begins with the JVM has only the JVM's own start-up in its first samples, which
 * is 16 to 20 MB in JDK 17 and 25. That is part of the run, and is sampled in the start-up code. */
static bool began_late(const cg_jfr_weights *weights)
{
    enum { MOST_START_UP_BYTES = 32000000 };
    cg_cost earlier = 0;
    for (size_t i = 0; i < weights->threads.count; i++) {
        if (!weights->threads.items[i].started_in_recording)
            earlier = cg_cost_saturating_add(earlier, weights->threads.items[i].first_bytes);
    }
    return earlier > MOST_START_UP_BYTES;
}

bool cg_jfr_weights_survey(cg_jfr_weights *weights, cg_jfr_chunk *chunk)
{
    /* A chunk that does not continue the last one is of another recording, joined on by `cat`. */
    if (CG_MAX(chunk->start_ns, weights->end_ns) - CG_MIN(chunk->start_ns, weights->end_ns) >
        CG_BILLION)
        forget_threads(weights);
    weights->end_ns = cg_cost_saturating_add(chunk->start_ns, chunk->duration_ns);
    weights->chunks++;
    for (cg_jfr_cursor rest = chunk->events; rest.at < rest.end;) {
        uint64_t type_id;
        cg_jfr_cursor payload = cg_jfr_take_event(&rest, &type_id);
        const cg_jfr_type *type = cg_jfr_type_of(&chunk->metadata, type_id);
        surveyed_kind kind = type ? kind_of(type->name) : UNRELATED;
        if (kind == UNRELATED)
            continue;
        cg_jfr_record event;
        cg_jfr_take_record(&payload, type, &event);
        if (!cg_jfr_chunk_check(chunk, &payload, "the fields of an event"))
            return false;
        note_event(weights, chunk, kind, &event);
    }
    weights->began_late = began_late(weights);
    return true;
}

/* A sample weighs what its thread allocated since the previous one, so the first includes all that
 * the thread allocated before the recording (JDK-8307488). It counts as at most an average one. */
cg_cost cg_jfr_allocation_bytes(cg_jfr_weights *weights, const cg_jfr_record *event)
{
    const cg_jfr_thread *thread = thread_of(weights, event, CG_JFR_THREAD);
    cg_cost bytes = stated_bytes(event);
    bool is_first = thread->first_chunk == weights->chunks && thread->first_bytes == bytes &&
                    thread->first_ticks == cg_jfr_number(event, CG_JFR_START_TIME);
    if (!is_first || thread->started_in_recording || !weights->began_late)
        return bytes;
    return CG_MIN(bytes, weights->later_bytes / CG_MAX(weights->later_samples, 1));
}

/* An event is written when its call returns, so it follows those of the calls inside it. */
uint64_t cg_jfr_traced_self_ticks(cg_jfr_weights *weights, const cg_jfr_record *event)
{
    cg_jfr_thread *thread = thread_of(weights, event, CG_JFR_THREAD);
    uint64_t start = cg_jfr_number(event, CG_JFR_START_TIME);
    uint64_t self = cg_jfr_number(event, CG_JFR_DURATION);
    cg_jfr_ticks call = {start, cg_cost_saturating_add(start, self)};
    for (; thread->traced_calls.count; thread->traced_calls.count--) {
        cg_jfr_ticks inner = thread->traced_calls.items[thread->traced_calls.count - 1];
        if (inner.start < call.start || inner.end > call.end)
            break;
        self -= CG_MIN(self, inner.end - inner.start);
    }
    CG_PUSH(thread->traced_calls, call);
    return self;
}
