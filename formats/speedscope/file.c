#include "formats/speedscope/file.h"

#include <inttypes.h>

#include "formats/input/json.h"

typedef struct {
    uint64_t offset;
    char type; /* 'O' or 'C'; 0 until it is read */
    bool has_frame, has_time;
    cg_id frame;
    cg_decimal time;
} event;

typedef struct {
    cg_id frame, stack;
    uint64_t offset; /* of the event that opened it */
} open_frame;

typedef struct {
    cg_speedscope_file *file;
    cg_json json;
    uint64_t frames_needed, needed_offset; /* the highest frame index plus one, and where it is */
    cg_id_list latest_tallies; /* by stack: the index of its latest tally plus one, or 0 */

    /* The profile being read. */
    uint64_t offset;
    cg_id sample;      /* the stack of the sample being read, so far */
    size_t depth;      /* of that stack */
    cg_id_list stacks; /* of each sample so far */
    size_t weight_count;
    CG_ARRAY(cg_decimal) early_weights; /* those that came before their samples */
    CG_ARRAY(open_frame) open;
    event event;
    size_t event_count;
    cg_decimal now;
} parsing;

static cg_speedscope_profile *last_profile(const cg_speedscope_file *file)
{
    return &file->profiles.items[file->profiles.count - 1];
}

/* ---- Weights and frame indices */

static cg_speedscope_tally *tally_of(parsing *state, cg_id stack)
{
    cg_speedscope_file *file = state->file;
    cg_id_list *tallies = &state->latest_tallies;
    if (stack >= tallies->count) {
        size_t count = file->stacks.nodes.count;
        CG_RESERVE(*tallies, count);
        memset(tallies->items + tallies->count, 0, (count - tallies->count) * sizeof(cg_id));
        tallies->count = count;
    }
    cg_id *latest = &tallies->items[stack];
    if (*latest <= last_profile(file)->first_tally || file->keeps_order) {
        CG_PUSH(file->tallies, (cg_speedscope_tally){.stack = stack});
        *latest = (cg_id)file->tallies.count;
    }
    return &file->tallies.items[*latest - 1];
}

/* On overflow, returns false and adds nothing. */
static inline bool add_to_tally(cg_speedscope_tally *sum, cg_decimal weight)
{
    uint32_t billionths = sum->weight.billionths + weight.billionths;
    uint64_t carry = billionths >= CG_BILLION, whole;
    if (__builtin_add_overflow(sum->weight.whole, weight.whole, &whole) ||
        __builtin_add_overflow(whole, carry, &whole))
        return false;
    sum->weight = (cg_decimal){whole, billionths - (uint32_t)(carry * CG_BILLION), false};
    sum->samples++;
    return true;
}

/* On overflow, returns false and adds nothing. */
static inline bool add_sample(parsing *state, cg_id stack, cg_decimal weight)
{
    if (!add_to_tally(tally_of(state, stack), weight))
        return false;
    if (state->json.reading->options->want_times)
        CG_PUSH(state->file->in_order, (cg_speedscope_tally){stack, weight, 1});
    return true;
}

static bool charge(parsing *state, cg_id stack, cg_decimal weight)
{
    if (weight.negative) {
        cg_reading_warn_negative(state->json.reading);
        weight = (cg_decimal){0};
    }
    return add_sample(state, stack, weight) || cg_json_fail(&state->json, CG_COST_OVERFLOW);
}

static bool take_index(parsing *state, cg_span text, cg_id *frame)
{
    uint64_t index;
    if (!cg_json_count(&state->json, text, &index))
        return false;
    if (index > INT32_MAX)
        return cg_json_fail(&state->json, "expected a frame index, found %" PRIu64, index);
    if (index >= state->frames_needed) {
        state->frames_needed = index + 1;
        state->needed_offset = cg_json_offset(&state->json);
    }
    *frame = (cg_id)index;
    return true;
}

/* ---- Sampled profiles */

static bool store_sample_frame(cg_json *json, cg_span text, void *target)
{
    parsing *state = target;
    cg_id frame;
    if (!take_index(state, text, &frame))
        return false;
    state->sample = cg_speedscope_stack_below(&state->file->stacks, state->sample, frame);
    return ++state->depth <= CG_MAX_STACK_DEPTH || cg_json_fail(json, CG_STACK_TOO_DEEP);
}

static bool close_sample(cg_json *json, void *record)
{
    (void)json;
    parsing *state = record;
    CG_PUSH(state->stacks, state->sample);
    state->sample = CG_SPEEDSCOPE_EMPTY_STACK;
    state->depth = 0;
    return true;
}

/* A sample with an index above all earlier ones is left to the JSON parser, because the offset of
 * that index may be needed for an error message. */
static size_t skim_samples(cg_json *json, cg_span samples, uint64_t offset)
{
    (void)offset;
    parsing *state = json->context;
    cg_span rest = samples;
    for (;;) {
        cg_id stack = cg_speedscope_take_sample(&state->file->stacks, &rest, state->frames_needed);
        if (stack == CG_NONE)
            return samples.length - rest.length;
        CG_PUSH(state->stacks, stack);
    }
}

/* Removes a number such as "0.01" and its comma. */
static bool take_plain_weight(cg_span *rest, cg_decimal *weight)
{
    const char *start = rest->data;
    *weight = (cg_decimal){0};
    if (!cg_json_take_count(rest, &weight->whole))
        return false;
    if (cg_span_take(rest, ".") && (!cg_span_take_digits(rest).length ||
                                    !cg_decimal_parse(cg_span_between(start, rest->data), weight)))
        return false;
    return cg_span_take(rest, ",");
}

static size_t skim_weights(cg_json *json, cg_span weights, uint64_t offset)
{
    (void)offset;
    parsing *state = json->context;
    cg_span previous = {0}; /* the text of `weight`, which the next one usually repeats */
    cg_decimal weight = {0};
    size_t length = 0;
    while (state->weight_count < state->stacks.count && !state->early_weights.count) {
        cg_span rest = cg_span_from(weights, length);
        if (!previous.length || rest.length < previous.length ||
            memcmp(rest.data, previous.data, previous.length) != 0) {
            if (!take_plain_weight(&rest, &weight))
                break;
            previous = cg_span_between(weights.data + length, rest.data);
        }
        if (!add_sample(state, state->stacks.items[state->weight_count], weight))
            break;
        state->weight_count++;
        length += previous.length;
    }
    return length;
}

static bool store_weight(cg_json *json, cg_span text, void *target)
{
    parsing *state = target;
    cg_decimal weight;
    if (!cg_json_decimal(json, text, &weight))
        return false;
    size_t sample = state->weight_count++;
    if (sample < state->stacks.count && !state->early_weights.count)
        return charge(state, state->stacks.items[sample], weight);
    CG_PUSH(state->early_weights, weight);
    return true;
}

static const cg_json_shape index_shape = {"a frame index", CG_JSON_NUMBER,
                                          .store = store_sample_frame};
static const cg_json_shape sample_shape = {"a sample", CG_JSON_ARRAY, .inside = &index_shape,
                                           .close = close_sample};
static const cg_json_shape weight_shape = {"a weight", CG_JSON_NUMBER, .store = store_weight};

static const cg_json_shortcut sample_shortcut = {&sample_shape, ",[", skim_samples};
static const cg_json_shortcut weight_shortcut = {&weight_shape, ",", skim_weights};

static void *open_samples(cg_json *json, void *target)
{
    (void)target;
    json->shortcut = &sample_shortcut;
    return json->context;
}

static void *open_weights(cg_json *json, void *target)
{
    (void)target;
    json->shortcut = &weight_shortcut;
    return json->context;
}

/* ---- Evented profiles */

static void *open_event(cg_json *json, void *target)
{
    (void)target;
    parsing *state = json->context;
    state->event = (event){.offset = cg_json_offset(json)};
    state->event_count++;
    return state;
}

static bool store_event_type(cg_json *json, cg_span text, void *target)
{
    (void)json;
    parsing *state = target;
    if (cg_span_is(text, "O") || cg_span_is(text, "C"))
        state->event.type = text.data[0];
    return true;
}

static bool store_event_frame(cg_json *json, cg_span text, void *target)
{
    (void)json;
    parsing *state = target;
    state->event.has_frame = true;
    return take_index(state, text, &state->event.frame);
}

/* Times may be negative. Adding 2^63 lets them be compared and subtracted as unsigned numbers. */
static bool store_event_time(cg_json *json, cg_span text, void *target)
{
    parsing *state = target;
    const uint64_t zero = UINT64_C(1) << 63;
    cg_decimal time;
    if (!cg_json_decimal(json, text, &time))
        return false;
    if (time.whole >= zero)
        return cg_json_fail(&state->json, "expected a time below 2^63, found %.*s", CG_SHOW(text));
    bool borrows = time.negative && time.billionths;
    state->event.time = (cg_decimal){
        .whole = time.negative ? zero - time.whole - borrows : zero + time.whole,
        .billionths = borrows ? (uint32_t)CG_BILLION - time.billionths : time.billionths};
    state->event.has_time = true;
    if (state->event_count == 1)
        last_profile(state->file)->first_event = time;
    return true;
}

#define fail_event(state, format, ...)                                                             \
    cg_reading_fail_at_byte(                                                                       \
        (state)->json.reading, (state)->event.offset, "profiles[%zu].events[%zu]: " format,        \
        (state)->file->profiles.count - 1, (state)->event_count - 1, __VA_ARGS__)

static cg_id open_stack(const parsing *state)
{
    return state->open.count ? state->open.items[state->open.count - 1].stack
                             : CG_SPEEDSCOPE_EMPTY_STACK;
}

/* The time since the last event belongs to the stack that was open. */
static bool advance_time(parsing *state)
{
    cg_decimal from = state->now, to = state->now = state->event.time;
    bool borrows = to.billionths < from.billionths;
    if (to.whole < from.whole || (to.whole == from.whole && borrows))
        return fail_event(state, "expected %s", "events in order of time, found an earlier one");
    cg_decimal passed = {.whole = to.whole - from.whole - borrows,
                         .billionths = to.billionths + (borrows ? (uint32_t)CG_BILLION : 0) -
                                       from.billionths};
    return state->event_count == 1 || charge(state, open_stack(state), passed);
}

static bool close_event(cg_json *json, void *record)
{
    parsing *state = record;
    const event *ended = &state->event;
    if (!ended->type || !ended->has_frame || !ended->has_time)
        return fail_event(state, "expected %s, found none",
                          !ended->type        ? "a \"type\" of \"O\" or \"C\""
                          : !ended->has_frame ? "a \"frame\""
                                              : "an \"at\"");
    if (!advance_time(state))
        return false;
    if (ended->type == 'O') {
        cg_id stack =
            cg_speedscope_stack_below(&state->file->stacks, open_stack(state), ended->frame);
        CG_PUSH(state->open, (open_frame){ended->frame, stack, ended->offset});
        return state->open.count <= CG_MAX_STACK_DEPTH || cg_json_fail(json, CG_STACK_TOO_DEEP);
    }
    if (!state->open.count)
        return fail_event(state, "expected a frame to open, found the close of frame %" PRIu32,
                          ended->frame);
    cg_id open = state->open.items[--state->open.count].frame;
    return open == ended->frame ||
           fail_event(state,
                      "expected the close of frame %" PRIu32 ", found that of frame %" PRIu32, open,
                      ended->frame);
}

static const cg_json_shape event_members[] = {
    {"type", CG_JSON_STRING, .store = store_event_type},
    {"frame", CG_JSON_NUMBER, .store = store_event_frame},
    {"at", CG_JSON_NUMBER, .store = store_event_time},
    {0},
};
static const cg_json_shape event_shape = {"an event", CG_JSON_OBJECT, .inside = event_members,
                                          .open = open_event, .close = close_event};

/* ---- The document */

static void *open_profile(cg_json *json, void *target)
{
    (void)target;
    parsing *state = json->context;
    cg_speedscope_file *file = state->file;
    CG_PUSH(file->profiles, (cg_speedscope_profile){.name = CG_NONE,
                                                    .unit = CG_NONE,
                                                    .first_tally = file->tallies.count,
                                                    .first_in_order = file->in_order.count});
    state->offset = cg_json_offset(&state->json);
    state->stacks.count = state->early_weights.count = 0;
    state->weight_count = state->event_count = 0;
    state->now = (cg_decimal){0};
    return last_profile(file);
}

static bool check_profile(parsing *state)
{
    cg_reading *reading = state->json.reading;
    size_t index = state->file->profiles.count - 1;
    if (state->weight_count != state->stacks.count)
        return cg_reading_fail_at_byte(
            reading, state->offset,
            "profiles[%zu]: expected a weight for each of %zu samples, found %zu", index,
            state->stacks.count, state->weight_count);
    if (state->event_count && state->stacks.count)
        return cg_reading_fail_at_byte(
            reading, state->offset, "profiles[%zu]: expected samples or events, found both", index);
    if (!state->open.count)
        return true;
    open_frame innermost = state->open.items[state->open.count - 1];
    return cg_reading_fail_at_byte(reading, innermost.offset,
                                   "profiles[%zu]: expected an event that closes frame %" PRIu32
                                   ", which opens here, found none",
                                   index, innermost.frame);
}

static bool close_profile(cg_json *json, void *record)
{
    parsing *state = json->context;
    cg_speedscope_profile *profile = record;
    if (!check_profile(state))
        return false;
    size_t first_early = state->stacks.count - state->early_weights.count;
    for (size_t i = 0; i < state->early_weights.count; i++) {
        if (!charge(state, state->stacks.items[first_early + i], state->early_weights.items[i]))
            return false;
    }
    profile->is_evented = state->event_count > 0;
    profile->end_tally = state->file->tallies.count;
    profile->end_in_order = state->file->in_order.count;
    return true;
}

static void *add_frame(cg_json *json, void *target)
{
    (void)json;
    cg_speedscope_file *file = target;
    CG_PUSH(file->frames, (cg_speedscope_frame){.name = CG_NONE, .file = CG_NONE});
    return &file->frames.items[file->frames.count - 1];
}

static void *open_document(cg_json *json, void *target)
{
    (void)json;
    const parsing *state = target;
    return state->file;
}

static const cg_json_shape profile_members[] = {
    CG_JSON_TEXT("name", cg_speedscope_profile, name),
    CG_JSON_TEXT("unit", cg_speedscope_profile, unit),
    CG_JSON_DECIMAL("startValue", cg_speedscope_profile, start),
    {"samples", CG_JSON_ARRAY, .inside = &sample_shape, .open = open_samples},
    {"weights", CG_JSON_ARRAY, .inside = &weight_shape, .open = open_weights},
    {"events", CG_JSON_ARRAY, .inside = &event_shape},
    {0},
};
static const cg_json_shape profile_shape = {"a profile", CG_JSON_OBJECT, .inside = profile_members,
                                            .open = open_profile, .close = close_profile};
static const cg_json_shape frame_members[] = {
    CG_JSON_TEXT("name", cg_speedscope_frame, name),
    CG_JSON_TEXT("file", cg_speedscope_frame, file),
    CG_JSON_LINE("line", cg_speedscope_frame, line),
    CG_JSON_LINE("col", cg_speedscope_frame, column),
    {0},
};
static const cg_json_shape frame_shape = {"a frame", CG_JSON_OBJECT, .inside = frame_members,
                                          .open = add_frame};
static const cg_json_shape shared_members[] = {
    {"frames", CG_JSON_ARRAY, .inside = &frame_shape},
    {0},
};
static const cg_json_shape document_members[] = {
    CG_JSON_TEXT("exporter", cg_speedscope_file, exporter),
    {"shared", CG_JSON_OBJECT, .inside = shared_members},
    {"profiles", CG_JSON_ARRAY, .inside = &profile_shape},
    {0},
};
static const cg_json_shape document = {"a speedscope file", CG_JSON_OBJECT,
                                       .inside = document_members, .open = open_document};

static bool check_file(const parsing *state)
{
    cg_reading *reading = state->json.reading;
    if (!state->file->profiles.count)
        return cg_reading_fail_at_byte(reading, 0, "expected \"profiles\", found none");
    return state->frames_needed <= state->file->frames.count ||
           cg_reading_fail_at_byte(reading, state->needed_offset,
                                   "expected the index of one of the %zu shared frames, "
                                   "found %" PRIu64,
                                   state->file->frames.count, state->frames_needed - 1);
}

bool cg_speedscope_file_read(cg_speedscope_file *file, cg_reading *reading)
{
    *file = (cg_speedscope_file){.exporter = CG_NONE, .keeps_order = reading->options->until_ns};
    cg_speedscope_stacks_init(&file->stacks);
    parsing state = {.file = file,
                     .json = {.reading = reading,
                              .context = &state,
                              .texts = &file->texts,
                              .shortcut = &sample_shortcut}};
    bool ok = cg_json_read(&state.json, &document) && check_file(&state);
    void *arrays[] = {state.latest_tallies.items, state.stacks.items, state.early_weights.items,
                      state.open.items};
    cg_free_all(arrays, CG_COUNT(arrays));
    return ok;
}

void cg_speedscope_file_free(cg_speedscope_file *file)
{
    cg_pool_free(&file->texts);
    free(file->frames.items);
    cg_speedscope_stacks_free(&file->stacks);
    free(file->profiles.items);
    free(file->tallies.items);
    free(file->in_order.items);
}
