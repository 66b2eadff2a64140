#include "formats/trace/file.h"

#include "formats/trace/event.h"

typedef struct {
    cg_v8_parsing v8; /* first, because V8's shapes expect it at the start of the context */
    cg_trace_file *file;
    cg_reading *reading;
    cg_id last_thread;
    cg_numbering categories, tracks; /* a category within a process, and an id within that */

    /* The event that is being parsed. */
    uint64_t offset;
    cg_buffer fields[CG_TRACE_FIELDS];
    cg_trace_extent first;
    bool is_first_delta; /* of a list of timeDeltas */
} parsing;

/* The fast path for the usual spelling of a time: microseconds, with at most three decimals. */
static bool to_plain_nanoseconds(cg_span text, int64_t *ns)
{
    uint64_t whole;
    if (!cg_json_take_count(&text, &whole) || whole >= UINT64_C(4000000000000000))
        return false;
    *ns = (int64_t)whole * 1000;
    if (!text.length)
        return true;
    if (text.length > 4 || !cg_span_take(&text, "."))
        return false;
    for (int64_t place = 100; text.length && cg_is_digit(text.data[0]); place /= 10) {
        *ns += (text.data[0] - '0') * place;
        text = cg_span_from(text, 1);
    }
    return !text.length;
}

static bool to_nanoseconds(cg_span text, int64_t *ns)
{
    cg_decimal number;
    if (to_plain_nanoseconds(text, ns))
        return true;
    if (!cg_decimal_parse(text, &number))
        return false;
    /* Writers that add in floating point print 0.3 as 0.29999999999. */
    number.billionths += CG_BILLION / 2000;
    return cg_v8_nanoseconds(number, 1000, ns) && *ns < INT64_MAX / 2 && *ns > INT64_MIN / 2;
}

static bool take_time(parsing *state, cg_span text, const char *key, int64_t *ns)
{
    return to_nanoseconds(text, ns) ||
           cg_reading_fail_at_byte(state->reading, state->offset,
                                   "expected microseconds for %s, found %s%.*s", key,
                                   text.length ? "" : "none", CG_SHOW(text));
}

static cg_id text_id(cg_trace_file *file, cg_span text)
{
    return text.length ? cg_pool_add(&file->texts, text) : CG_NONE;
}

static cg_id thread_of(parsing *state, const cg_trace_event *event)
{
    cg_trace_file *file = state->file;
    cg_span pid = event->fields[CG_TRACE_PID], tid = event->fields[CG_TRACE_TID];
    tid = tid.length ? tid : pid; /* uftrace leaves it out on the main thread */
    if (state->last_thread < file->threads.count) {
        const cg_trace_thread *last = &file->threads.items[state->last_thread];
        if (cg_span_equal(tid, cg_pool_span(&file->texts, last->tid)) &&
            cg_span_equal(pid, cg_pool_span(&file->texts, last->pid)))
            return state->last_thread;
    }
    cg_trace_thread thread = {text_id(file, pid), text_id(file, tid), .name = CG_NONE};
    state->last_thread = cg_numbering_add(&file->thread_ids, cg_pair(thread.pid, thread.tid));
    if (state->last_thread == file->threads.count)
        CG_PUSH(file->threads, thread);
    return state->last_thread;
}

/* clang adds a "Total ..." span for each phase, and PyTorch a process "Spans" with one for the
 * whole recording. Neither is work of its own. */
static bool is_summary(const cg_span *fields)
{
    return (fields[CG_TRACE_AVERAGE].length && cg_span_starts(fields[CG_TRACE_NAME], "Total ")) ||
           cg_span_is(fields[CG_TRACE_PID], "Spans");
}

static bool add_duration(parsing *state, const cg_trace_event *event, char phase)
{
    const cg_span *fields = event->fields;
    if (is_summary(fields))
        return true;
    cg_trace_file *file = state->file;
    int64_t time, length = 0;
    if (!take_time(state, fields[CG_TRACE_TIME], "ts", &time))
        return false;
    bool has_length = phase == 'X' && fields[CG_TRACE_DURATION].length;
    if (has_length && !take_time(state, fields[CG_TRACE_DURATION], "dur", &length))
        return false;
    cg_id name = text_id(file, fields[CG_TRACE_NAME]), thread_id = thread_of(state, event);
    cg_id detail =
        state->reading->options->want_labels ? text_id(file, fields[CG_TRACE_DETAIL]) : CG_NONE;
    cg_trace_thread *thread = &file->threads.items[thread_id];
    if (phase == 'X')
        CG_PUSH(thread->spans, (cg_trace_span){time, time + CG_MAX(length, 0), name, detail});
    else
        CG_PUSH(thread->marks, (cg_trace_mark){time, name, (detail + 1) & INT32_MAX, phase == 'B'});
    return true;
}

/* From version 19, clang writes the time in a header as an asynchronous span, although it is work
 * of the thread. All have the same id, but each end directly follows its beginning. */
static bool add_clang_header(parsing *state, const cg_trace_event *event, bool opens)
{
    if (opens)
        return add_duration(state, event, 'X');
    cg_id thread_id = thread_of(state, event);
    cg_trace_thread *thread = &state->file->threads.items[thread_id];
    int64_t end_ns;
    if (!take_time(state, event->fields[CG_TRACE_TIME], "ts", &end_ns))
        return false;
    cg_trace_span *last =
        thread->spans.count ? &thread->spans.items[thread->spans.count - 1] : NULL;
    if (last && last->start_ns == last->end_ns)
        last->end_ns = CG_MAX(end_ns, last->start_ns);
    return true;
}

static bool add_async_mark(parsing *state, const cg_trace_event *event, bool opens)
{
    cg_trace_file *file = state->file;
    const cg_span *fields = event->fields;
    if (cg_span_is(fields[CG_TRACE_CATEGORY], "Source") &&
        cg_span_is(fields[CG_TRACE_NAME], "Source"))
        return add_clang_header(state, event, opens);
    cg_trace_async_mark mark = {.thread = thread_of(state, event), .opens = opens};
    mark.name = text_id(file, fields[CG_TRACE_NAME]);
    cg_id category =
        cg_numbering_add(&state->categories, cg_pair(file->threads.items[mark.thread].pid,
                                                     text_id(file, fields[CG_TRACE_CATEGORY])));
    mark.track =
        cg_numbering_add(&state->tracks, cg_pair(category, text_id(file, fields[CG_TRACE_ID])));
    if (!take_time(state, fields[CG_TRACE_TIME], "ts", &mark.time_ns))
        return false;
    CG_PUSH(file->async_marks, mark);
    return true;
}

static void add_name(parsing *state, const cg_trace_event *event)
{
    cg_trace_file *file = state->file;
    cg_id name = text_id(file, event->fields[CG_TRACE_GIVEN_NAME]),
          thread = thread_of(state, event);
    if (cg_span_is(event->fields[CG_TRACE_NAME], "thread_name"))
        file->threads.items[thread].name = name;
    if (cg_span_is(event->fields[CG_TRACE_NAME], "process_name") &&
        cg_numbering_add(&file->process_ids, file->threads.items[thread].pid) ==
            file->process_names.count)
        CG_PUSH(file->process_names, name);
}

static cg_trace_extent extent_of(const cg_trace_file *file)
{
    return (cg_trace_extent){file->v8.nodes.count,  file->v8.links.count, file->v8.samples.count,
                             file->deltas_ns.count, file->lines.count,    file->columns.count};
}

/* A profile's chunks are not written by the thread that is profiled, so they are matched by process
 * and id. Chrome 65 writes a whole profile as one event. */
static bool add_chunk(parsing *state, const cg_trace_event *event, bool is_whole)
{
    cg_trace_file *file = state->file;
    const cg_span *fields = event->fields;
    cg_trace_chunk chunk = {.thread = thread_of(state, event),
                            .opens = is_whole || cg_span_is(fields[CG_TRACE_NAME], "Profile"),
                            .offset = state->offset,
                            .first = state->first,
                            .end = extent_of(file)};
    uint64_t key = is_whole ? cg_pair(CG_NONE - 1, (cg_id)file->chunks.count)
                            : cg_pair(file->threads.items[chunk.thread].pid,
                                      text_id(file, fields[CG_TRACE_ID]));
    chunk.profile = cg_numbering_add(&file->profile_ids, key);
    if (!take_time(state, fields[CG_TRACE_TIME], "ts", &chunk.time_ns))
        return false;
    /* startTime is on V8's clock, which can differ from the trace's. Only a whole profile needs it,
     * because its event is written at the end. */
    if (!is_whole || !to_nanoseconds(fields[CG_TRACE_START_TIME], &chunk.start_ns))
        chunk.start_ns = chunk.time_ns;
    chunk.source = cg_span_is(fields[CG_TRACE_SOURCE], "Internal")    ? CG_TRACE_INTERNAL
                   : cg_span_is(fields[CG_TRACE_SOURCE], "Inspector") ? CG_TRACE_INSPECTOR
                                                                      : CG_TRACE_OTHER_SOURCE;
    CG_PUSH(file->chunks, chunk);
    return true;
}

/* Instants, counters and flows take no time, and are ignored. */
static bool add_event(parsing *state, const cg_trace_event *event)
{
    cg_span phase = event->fields[CG_TRACE_PHASE], name = event->fields[CG_TRACE_NAME];
    if (phase.length != 1)
        return true;
    if (cg_span_is(name, "CpuProfile"))
        return add_chunk(state, event, true);
    switch (phase.data[0]) {
    case 'X':
    case 'B':
    case 'E':
        return add_duration(state, event, phase.data[0]);
    case 'b':
    case 'S':
        return add_async_mark(state, event, true);
    case 'e':
    case 'F':
        return add_async_mark(state, event, false);
    case 'M':
        add_name(state, event);
        return true;
    case 'P':
        return !cg_span_starts(name, "Profile") || add_chunk(state, event, false);
    default:
        return true;
    }
}

static void *open_event(cg_json *json, void *target)
{
    parsing *state = target;
    state->offset = cg_json_offset(json);
    state->first = extent_of(state->file);
    for (size_t i = 0; i < CG_TRACE_FIELDS; i++)
        cg_buffer_truncate(&state->fields[i], 0);
    return state;
}

static cg_trace_event parsed_event(const parsing *state)
{
    cg_trace_event event;
    for (size_t i = 0; i < CG_TRACE_FIELDS; i++)
        event.fields[i] = cg_buffer_span(&state->fields[i]);
    return event;
}

static bool close_event(cg_json *json, void *record)
{
    (void)json;
    cg_trace_event event = parsed_event(record);
    return add_event(record, &event);
}

static bool close_stack_sample(cg_json *json, void *record)
{
    parsing *state = record;
    cg_trace_event event = parsed_event(state);
    cg_span frame = event.fields[CG_TRACE_STACK_FRAME], weight = event.fields[CG_TRACE_WEIGHT];
    cg_trace_stack_sample sample = {.weight.whole = 1,
                                    .thread = thread_of(state, &event),
                                    .frame =
                                        frame.length ? cg_pool_add(json->texts, frame) : CG_NONE};
    if (!take_time(state, event.fields[CG_TRACE_TIME], "ts", &sample.time_ns) ||
        (weight.length && !cg_json_decimal(json, weight, &sample.weight)))
        return false;
    CG_PUSH(state->file->stack_samples, sample);
    return true;
}

static bool store_stack_frame_id(cg_json *json, cg_span text, void *target)
{
    (void)target;
    const parsing *state = json->context;
    CG_PUSH(state->file->stack_frames, (cg_trace_stack_frame){cg_pool_add(json->texts, text),
                                                              CG_NONE, CG_NONE, CG_NONE, CG_NONE});
    return true;
}

static void *open_stack_frame(cg_json *json, void *target)
{
    (void)target;
    const parsing *state = json->context;
    return &state->file->stack_frames.items[state->file->stack_frames.count - 1];
}

static bool store_field(cg_json *json, cg_span text, void *target)
{
    (void)json;
    cg_buffer_truncate(target, 0);
    cg_buffer_add(target, text);
    return true;
}

static void *open_deltas(cg_json *json, void *target)
{
    (void)json;
    parsing *state = target;
    state->is_first_delta = true;
    return state;
}

/* Rspack writes a chunk's timeDeltas both in its cpuProfile and beside it, so a second list
 * replaces the first. */
static bool store_delta(cg_json *json, cg_span text, void *target)
{
    (void)json;
    parsing *state = target;
    int64_t ns;
    if (!take_time(state, text, "timeDeltas", &ns))
        return false;
    if (state->is_first_delta)
        state->file->deltas_ns.count = state->first.deltas;
    state->is_first_delta = false;
    CG_PUSH(state->file->deltas_ns, ns);
    return true;
}

static bool add_position(cg_json *json, cg_span text, cg_id_list *list)
{
    if (!json->reading->options->want_lines)
        return true;
    CG_PUSH(*list, 0);
    return cg_json_position(json, text, 0, &list->items[list->count - 1]);
}

static bool store_line(cg_json *json, cg_span text, void *target)
{
    const parsing *state = target;
    return add_position(json, text, &state->file->lines);
}

static bool store_column(cg_json *json, cg_span text, void *target)
{
    const parsing *state = target;
    return add_position(json, text, &state->file->columns);
}

#define FIELD(key, field) CG_JSON_FIELD(key, CG_JSON_SCALAR, parsing, fields[field], store_field)

static const cg_json_shape delta = {"a sample's time", CG_JSON_NUMBER, .store = store_delta};
static const cg_json_shape profile_members[] = {
    {"nodes", CG_JSON_ARRAY, .inside = &cg_v8_node_shape},
    {"samples", CG_JSON_ARRAY, .inside = &cg_v8_sample_shape},
    {"timeDeltas", CG_JSON_ARRAY, .inside = &delta, .open = open_deltas},
    FIELD("startTime", CG_TRACE_START_TIME),
    {0},
};
static const cg_json_shape sample_line = {"a sample's line", CG_JSON_NUMBER, .store = store_line};
static const cg_json_shape sample_column = {"a sample's column", CG_JSON_NUMBER,
                                            .store = store_column};
static const cg_json_shape data_members[] = {
    {"lines", CG_JSON_ARRAY, .inside = &sample_line},
    {"columns", CG_JSON_ARRAY, .inside = &sample_column},
    {"cpuProfile", CG_JSON_OBJECT, .inside = profile_members},
    {"timeDeltas", CG_JSON_ARRAY, .inside = &delta, .open = open_deltas},
    FIELD("source", CG_TRACE_SOURCE),
    FIELD("startTime", CG_TRACE_START_TIME),
    {0},
};
static const cg_json_shape argument_members[] = {
    {"data", CG_JSON_OBJECT, .inside = data_members},
    FIELD("detail", CG_TRACE_DETAIL),
    FIELD("avg ms", CG_TRACE_AVERAGE),
    FIELD("name", CG_TRACE_GIVEN_NAME),
    {0},
};
static const cg_json_shape id_members[] = {
    FIELD("local", CG_TRACE_ID),
    FIELD("global", CG_TRACE_ID),
    {0},
};
static const cg_json_shape event_members[] = {
    FIELD("ph", CG_TRACE_PHASE),
    FIELD("name", CG_TRACE_NAME),
    FIELD("pid", CG_TRACE_PID),
    FIELD("tid", CG_TRACE_TID),
    FIELD("id", CG_TRACE_ID),
    {"id2", CG_JSON_OBJECT, .inside = id_members},
    FIELD("cat", CG_TRACE_CATEGORY),
    FIELD("sf", CG_TRACE_STACK_FRAME),
    FIELD("weight", CG_TRACE_WEIGHT),
    FIELD("ts", CG_TRACE_TIME),
    FIELD("dur", CG_TRACE_DURATION),
    {"args", CG_JSON_OBJECT, .inside = argument_members},
    {0},
};
static const cg_json_shape event_shape = {"an event", CG_JSON_OBJECT, .inside = event_members,
                                          .open = open_event, .close = close_event};
static const cg_json_shape stack_sample = {"a sample", CG_JSON_OBJECT, .inside = event_members,
                                           .open = open_event, .close = close_stack_sample};

/* Any scalar, as text: Hermes writes some numbers as strings. */
#define FRAME_TEXT(key, field)                                                                     \
    CG_JSON_FIELD(key, CG_JSON_SCALAR, cg_trace_stack_frame, field, cg_json_store_text)

static const cg_json_shape stack_frame_members[] = {
    FRAME_TEXT("name", name),
    FRAME_TEXT("parent", parent),
    FRAME_TEXT("funcLine", line),
    FRAME_TEXT("funcColumn", column),
    {0},
};
static const cg_json_shape stack_frames[] = {
    {"a stack frame", CG_JSON_OBJECT, .inside = stack_frame_members,
     .store_key = store_stack_frame_id, .open = open_stack_frame},
    {0},
};
static const cg_json_shape bare_list = {"a trace", CG_JSON_ARRAY, .inside = &event_shape};
static const cg_json_shape document_members[] = {
    {"traceEvents", CG_JSON_ARRAY, .inside = &event_shape},
    {"samples", CG_JSON_ARRAY, .inside = &stack_sample},
    {"stackFrames", CG_JSON_OBJECT, .inside = stack_frames},
    {0},
};
static const cg_json_shape document = {"a trace", CG_JSON_OBJECT, .inside = document_members};

/* An event that fails here is left to the parser, which reports the error with the right offset. */
static size_t skim(cg_json *json, cg_span events, uint64_t offset)
{
    (void)offset;
    size_t length = 0;
    cg_trace_event event;
    for (cg_span rest = events;
         cg_trace_event_skim(&rest, &event) && add_event(json->context, &event);)
        length = events.length - rest.length;
    return length;
}

bool cg_trace_file_read(cg_trace_file *file, cg_reading *reading)
{
    static const cg_json_shortcut shortcut = {&event_shape, ",", skim};
    parsing state = {.v8 = {.file = &file->v8, .node = CG_NONE},
                     .file = file,
                     .reading = reading,
                     .last_thread = CG_NONE};
    cg_json json = {.reading = reading,
                    .context = &state,
                    .shortcut = &shortcut,
                    .texts = &file->v8.texts,
                    .is_lenient = true,
                    .may_be_cut = true};
    bool is_bare = cg_span_starts(cg_span_trim(cg_input_head(reading->input)), "[");
    bool ok = cg_json_read(&json, is_bare ? &bare_list : &document);
    /* The format lets a bare list go without its bracket, so that a crash leaves a valid file. */
    if (ok && json.unclosed > is_bare)
        cg_reading_warn_cut(reading, 0, "the trace is cut short; the whole events were kept");
    for (size_t i = 0; i < CG_TRACE_FIELDS; i++)
        cg_buffer_free(&state.fields[i]);
    cg_numbering_free(&state.categories);
    cg_numbering_free(&state.tracks);
    return ok;
}

void cg_trace_label_thread(cg_trace_file *file, cg_samples *samples, cg_id thread_id)
{
    const cg_trace_thread *thread = &file->threads.items[thread_id];
    cg_id known = cg_numbering_find(&file->process_ids, thread->pid);
    cg_id process = known < file->process_names.count ? file->process_names.items[known] : CG_NONE;
    const cg_pool *texts = &file->texts;
    cg_task task = {
        cg_name_or_number(cg_pool_span(texts, thread->name), cg_pool_span(texts, thread->tid)),
        cg_name_or_number(cg_pool_span(texts, process), cg_pool_span(texts, thread->pid))};
    cg_samples_task(samples, task);
}

void cg_trace_file_free(cg_trace_file *file)
{
    for (size_t i = 0; i < file->threads.count; i++) {
        free(file->threads.items[i].spans.items);
        free(file->threads.items[i].marks.items);
    }
    cg_pool_free(&file->texts);
    cg_numbering_free(&file->thread_ids);
    cg_numbering_free(&file->process_ids);
    cg_numbering_free(&file->profile_ids);
    cg_v8_file_free(&file->v8);
    void *arrays[] = {file->threads.items,      file->process_names.items, file->chunks.items,
                      file->deltas_ns.items,    file->lines.items,         file->columns.items,
                      file->async_marks.items,  file->async_spans.items,   file->stack_frames.items,
                      file->stack_samples.items};
    cg_free_all(arrays, CG_COUNT(arrays));
}
