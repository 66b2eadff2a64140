#include "formats/speedscope/file.h"

#include <inttypes.h>

#include "formats/input/json.h"
#include "formats/speedscope/skim.h"

enum {
    EXPORTER = 1,
    FRAME_OPENED,
    FRAME_NAME,
    FRAME_FILE,
    FRAME_LINE,
    FRAME_COLUMN,
    PROFILE_OPENED,
    PROFILE_DONE,
    PROFILE_NAME,
    UNIT,
    START,
    SAMPLE_OPENED,
    SAMPLE_FRAME,
    SAMPLE_DONE,
    WEIGHTS_OPENED,
    WEIGHT,
    WEIGHTS_DONE,
    EVENT_OPENED,
    EVENT_TYPE,
    EVENT_FRAME,
    EVENT_TIME,
    EVENT_DONE
};

static const cg_json_shape frame_members[] = {
    {"name", CG_JSON_STRING, .done = FRAME_NAME},
    {"file", CG_JSON_STRING, .done = FRAME_FILE},
    {"line", CG_JSON_NUMBER, .done = FRAME_LINE},
    {"col", CG_JSON_NUMBER, .done = FRAME_COLUMN},
    {0},
};
static const cg_json_shape frame_shape = {"a frame", CG_JSON_OBJECT, .inside = frame_members,
                                          .opened = FRAME_OPENED};
static const cg_json_shape shared_members[] = {
    {"frames", CG_JSON_ARRAY, .inside = &frame_shape},
    {0},
};
static const cg_json_shape event_members[] = {
    {"type", CG_JSON_STRING, .done = EVENT_TYPE},
    {"frame", CG_JSON_NUMBER, .done = EVENT_FRAME},
    {"at", CG_JSON_NUMBER, .done = EVENT_TIME},
    {0},
};
static const cg_json_shape event_shape = {"an event", CG_JSON_OBJECT, EVENT_DONE, event_members,
                                          .opened = EVENT_OPENED};
static const cg_json_shape index_shape = {"a frame index", CG_JSON_NUMBER, .done = SAMPLE_FRAME};
static const cg_json_shape sample_shape = {"a sample", CG_JSON_ARRAY, SAMPLE_DONE, &index_shape,
                                           .opened = SAMPLE_OPENED};
static const cg_json_shape weight_shape = {"a weight", CG_JSON_NUMBER, .done = WEIGHT};
static const cg_json_shape profile_members[] = {
    {"name", CG_JSON_STRING, .done = PROFILE_NAME},
    {"unit", CG_JSON_STRING, .done = UNIT},
    {"startValue", CG_JSON_NUMBER, .done = START},
    {"samples", CG_JSON_ARRAY, .inside = &sample_shape},
    {"weights", CG_JSON_ARRAY, WEIGHTS_DONE, &weight_shape, .opened = WEIGHTS_OPENED},
    {"events", CG_JSON_ARRAY, .inside = &event_shape},
    {0},
};
static const cg_json_shape profile_shape = {"a profile", CG_JSON_OBJECT, PROFILE_DONE,
                                            profile_members, .opened = PROFILE_OPENED};
static const cg_json_shape document_members[] = {
    {"exporter", CG_JSON_STRING, .done = EXPORTER},
    {"shared", CG_JSON_OBJECT, .inside = shared_members},
    {"profiles", CG_JSON_ARRAY, .inside = &profile_shape},
    {0},
};
static const cg_json_shape document = {"a speedscope file", CG_JSON_OBJECT,
                                       .inside = document_members};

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
    cg_scope_file *file;
    cg_json json;
    cg_scope_skimmer skimmer;
    uint64_t frames_needed, needed_offset; /* one more than the highest index, and its place */
    cg_id_list latest_tallies; /* by stack: one more than its place in `tallies`, or 0 */

    /* The profile being read. */
    uint64_t offset;
    cg_id sample;      /* the stack of the one being read, so far */
    size_t depth;      /* of that stack */
    cg_id_list leaves; /* by sample: its stack */
    size_t weight_count;
    CG_ARRAY(cg_decimal) early_weights; /* those that came before their samples */
    CG_ARRAY(open_frame) open;
    event event;
    size_t event_count;
    cg_decimal now;
} parsing;

static cg_scope_profile *last_profile(const cg_scope_file *file)
{
    return &file->profiles.items[file->profiles.count - 1];
}

static long double value_of(cg_decimal number)
{
    long double magnitude = (long double)number.whole + (long double)number.billionths / CG_BILLION;
    return number.negative ? -magnitude : magnitude;
}

static cg_scope_tally *tally_of(parsing *state, cg_id stack)
{
    cg_scope_file *file = state->file;
    cg_id_list *tallies = &state->latest_tallies;
    if (stack >= tallies->count) {
        size_t count = file->stacks.entries.count;
        CG_RESERVE(*tallies, count);
        memset(tallies->items + tallies->count, 0, (count - tallies->count) * sizeof(cg_id));
        tallies->count = count;
    }
    cg_id *latest = &tallies->items[stack];
    if (*latest <= last_profile(file)->first_tally || file->keeps_order) {
        CG_PUSH(file->tallies, (cg_scope_tally){.stack = stack, .copy = CG_NONE});
        *latest = (cg_id)file->tallies.count;
    }
    return &file->tallies.items[*latest - 1];
}

/* False, and nothing is added, on overflow. */
static inline bool add_to_tally(cg_scope_tally *sum, cg_decimal weight)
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

static bool charge(parsing *state, cg_id stack, cg_decimal weight)
{
    if (weight.negative) {
        cg_reading_warn_negative(state->json.reading);
        weight = (cg_decimal){0};
    }
    return add_to_tally(tally_of(state, stack), weight) ||
           cg_json_fail(&state->json, CG_COST_OVERFLOW);
}

static bool take_index(parsing *state, cg_span text, cg_id *frame)
{
    uint64_t index;
    if (!cg_json_count(&state->json, text, &index))
        return false;
    if (index >= CG_SCOPE_MOST_FRAMES)
        return cg_json_fail(&state->json, "expected a frame index, found %" PRIu64, index);
    if (index >= state->frames_needed) {
        state->frames_needed = index + 1;
        state->needed_offset = cg_json_offset(&state->json);
    }
    *frame = (cg_id)index;
    return true;
}

static bool add_to_sample(parsing *state, cg_span text)
{
    cg_id frame;
    if (!take_index(state, text, &frame))
        return false;
    cg_scope_stacks_reserve(&state->file->stacks, 1);
    state->sample = cg_scope_stack_below(&state->file->stacks, state->sample, frame);
    return ++state->depth <= CG_MAX_STACK_DEPTH || cg_json_fail(&state->json, CG_STACK_TOO_DEEP);
}

static size_t skim_samples(cg_json *json, cg_span samples, uint64_t offset)
{
    (void)offset;
    parsing *state = json->context;
    return cg_scope_skim_samples(&state->skimmer, samples, state->frames_needed, &state->leaves);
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

CG_PREFETCHER void prefetch_tally(const parsing *state)
{
    enum { LOOK_AHEAD = 24 };
    size_t sample = state->weight_count + LOOK_AHEAD;
    if (sample < state->leaves.count && state->leaves.items[sample] < state->latest_tallies.count)
        __builtin_prefetch(&state->latest_tallies.items[state->leaves.items[sample]]);
}

static size_t skim_weights(cg_json *json, cg_span weights, uint64_t offset)
{
    (void)offset;
    parsing *state = json->context;
    cg_span last = {0}; /* mostly the next weight's text too */
    cg_decimal weight = {0};
    size_t length = 0;
    while (state->weight_count < state->leaves.count && !state->early_weights.count) {
        cg_span rest = cg_span_from(weights, length);
        if (!last.length || rest.length < last.length ||
            memcmp(rest.data, last.data, last.length) != 0) {
            if (!take_plain_weight(&rest, &weight))
                break;
            last = cg_span_between(weights.data + length, rest.data);
        }
        prefetch_tally(state);
        if (!add_to_tally(tally_of(state, state->leaves.items[state->weight_count]), weight))
            break;
        state->weight_count++;
        length += last.length;
    }
    return length;
}

static const cg_json_shortcut sample_shortcut = {&sample_shape, ",[", skim_samples};
static const cg_json_shortcut weight_shortcut = {&weight_shape, ",", skim_weights};

static bool take_weight(parsing *state, cg_span text)
{
    cg_decimal weight;
    if (!cg_json_decimal(&state->json, text, &weight))
        return false;
    size_t sample = state->weight_count++;
    if (sample < state->leaves.count && !state->early_weights.count)
        return charge(state, state->leaves.items[sample], weight);
    CG_PUSH(state->early_weights, weight);
    return true;
}

/* Times may be negative. Shifted by 2^63, they compare and subtract as plain magnitudes. */
static bool take_time(parsing *state, cg_span text)
{
    const uint64_t zero = UINT64_C(1) << 63;
    cg_decimal time;
    if (!cg_json_decimal(&state->json, text, &time))
        return false;
    if (time.whole >= zero)
        return cg_json_fail(&state->json, "expected a time below 2^63, found %.*s", CG_SHOW(text));
    bool borrows = time.negative && time.billionths;
    state->event.time = (cg_decimal){
        .whole = time.negative ? zero - time.whole - borrows : zero + time.whole,
        .billionths = borrows ? (uint32_t)CG_BILLION - time.billionths : time.billionths};
    state->event.has_time = true;
    if (state->event_count == 1)
        last_profile(state->file)->first_event = value_of(time);
    return true;
}

#define fail_event(state, format, ...)                                                             \
    cg_reading_fail_at_byte(                                                                       \
        (state)->json.reading, (state)->event.offset, "profiles[%zu].events[%zu]: " format,        \
        (state)->file->profiles.count - 1, (state)->event_count - 1, __VA_ARGS__)

static cg_id open_stack(const parsing *state)
{
    return state->open.count ? state->open.items[state->open.count - 1].stack
                             : CG_SCOPE_EMPTY_STACK;
}

/* The time since the last event belongs to the stack that was open. */
static bool advance_time(parsing *state)
{
    cg_decimal from = state->now, to = state->now = state->event.time;
    bool borrows = to.billionths < from.billionths;
    if (to.whole < from.whole || (to.whole == from.whole && borrows))
        return fail_event(state, "expected time to go on, found %s", "it going back");
    cg_decimal passed = {.whole = to.whole - from.whole - borrows,
                         .billionths = to.billionths + (borrows ? (uint32_t)CG_BILLION : 0) -
                                       from.billionths};
    return state->event_count == 1 || charge(state, open_stack(state), passed);
}

static bool end_event(parsing *state)
{
    const event *ended = &state->event;
    if (!ended->type || !ended->has_frame || !ended->has_time)
        return fail_event(state, "expected %s, found none",
                          !ended->type        ? "a \"type\" of \"O\" or \"C\""
                          : !ended->has_frame ? "a \"frame\""
                                              : "an \"at\"");
    if (!advance_time(state))
        return false;
    if (ended->type == 'O') {
        cg_scope_stacks_reserve(&state->file->stacks, 1);
        cg_id stack = cg_scope_stack_below(&state->file->stacks, open_stack(state), ended->frame);
        CG_PUSH(state->open, (open_frame){ended->frame, stack, ended->offset});
        return state->open.count <= CG_MAX_STACK_DEPTH ||
               cg_json_fail(&state->json, CG_STACK_TOO_DEEP);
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

static bool take_start(parsing *state, cg_span text)
{
    cg_decimal start;
    if (!cg_json_decimal(&state->json, text, &start))
        return false;
    last_profile(state->file)->start = value_of(start);
    return true;
}

static void start_profile(parsing *state)
{
    cg_scope_file *file = state->file;
    CG_PUSH(
        file->profiles,
        (cg_scope_profile){.name = CG_NONE, .unit = CG_NONE, .first_tally = file->tallies.count});
    state->offset = cg_json_offset(&state->json);
    state->leaves.count = state->early_weights.count = 0;
    state->weight_count = state->event_count = 0;
    state->now = (cg_decimal){0};
}

static bool check_profile(parsing *state)
{
    cg_reading *reading = state->json.reading;
    size_t index = state->file->profiles.count - 1;
    if (state->weight_count != state->leaves.count)
        return cg_reading_fail_at_byte(
            reading, state->offset,
            "profiles[%zu]: expected a weight for each of %zu samples, found %zu", index,
            state->leaves.count, state->weight_count);
    if (state->event_count && state->leaves.count)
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

static bool end_profile(parsing *state)
{
    if (!check_profile(state))
        return false;
    size_t first_early = state->leaves.count - state->early_weights.count;
    for (size_t i = 0; i < state->early_weights.count; i++) {
        if (!charge(state, state->leaves.items[first_early + i], state->early_weights.items[i]))
            return false;
    }
    last_profile(state->file)->is_evented = state->event_count > 0;
    last_profile(state->file)->end_tally = state->file->tallies.count;
    return true;
}

static cg_scope_frame *last_frame(const cg_scope_file *file)
{
    return &file->frames.items[file->frames.count - 1];
}

static bool visit(cg_json *json, int kind, cg_span text)
{
    parsing *state = json->context;
    cg_scope_file *file = state->file;
    switch (kind) {
    case EXPORTER:
        file->exporter = cg_pool_intern(&file->texts, text);
        return true;
    case FRAME_OPENED:
        CG_PUSH(file->frames, (cg_scope_frame){.name = CG_NONE, .file = CG_NONE});
        return true;
    case FRAME_NAME:
        last_frame(file)->name = cg_pool_add(&file->texts, text);
        return true;
    case FRAME_FILE:
        last_frame(file)->file = cg_pool_add(&file->texts, text);
        return true;
    case FRAME_LINE:
        return cg_json_position(json, text, 0, &last_frame(file)->line);
    case FRAME_COLUMN:
        return cg_json_position(json, text, 0, &last_frame(file)->column);
    case PROFILE_OPENED:
        start_profile(state);
        return true;
    case PROFILE_DONE:
        return end_profile(state);
    case PROFILE_NAME:
        last_profile(file)->name = cg_pool_add(&file->texts, text);
        return true;
    case UNIT:
        last_profile(file)->unit = cg_pool_add(&file->texts, text);
        return true;
    case START:
        return take_start(state, text);
    case SAMPLE_OPENED:
        state->sample = CG_SCOPE_EMPTY_STACK;
        state->depth = 0;
        return true;
    case SAMPLE_FRAME:
        return add_to_sample(state, text);
    case SAMPLE_DONE:
        CG_PUSH(state->leaves, state->sample);
        return true;
    case WEIGHTS_OPENED:
        CG_RESERVE(file->tallies,
                   file->tallies.count + CG_MIN(state->leaves.count, file->stacks.entries.count));
        json->shortcut = &weight_shortcut;
        return true;
    case WEIGHTS_DONE:
        json->shortcut = &sample_shortcut;
        return true;
    case WEIGHT:
        return take_weight(state, text);
    case EVENT_OPENED:
        state->event = (event){.offset = cg_json_offset(json)};
        state->event_count++;
        return true;
    case EVENT_TYPE:
        if (cg_span_is(text, "O") || cg_span_is(text, "C"))
            state->event.type = text.data[0];
        return true;
    case EVENT_FRAME:
        state->event.has_frame = true;
        return take_index(state, text, &state->event.frame);
    case EVENT_TIME:
        return take_time(state, text);
    default:
        return end_event(state);
    }
}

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

bool cg_scope_file_read(cg_scope_file *file, cg_reading *reading)
{
    parsing state = {
        .file = file,
        .skimmer.stacks = &file->stacks,
        .json = {
            .reading = reading, .context = &state, .visit = visit, .shortcut = &sample_shortcut}};
    file->keeps_order = reading->options->until_ns;
    cg_scope_stacks_start(&file->stacks);
    bool ok = cg_json_read(&state.json, &document) && check_file(&state);
    void *arrays[] = {state.latest_tallies.items, state.leaves.items, state.early_weights.items,
                      state.open.items};
    cg_scope_skimmer_free(&state.skimmer);
    cg_free_all(arrays, CG_COUNT(arrays));
    return ok;
}

void cg_scope_file_free(cg_scope_file *file)
{
    cg_pool_free(&file->texts);
    free(file->frames.items);
    cg_scope_stacks_free(&file->stacks);
    free(file->profiles.items);
    free(file->tallies.items);
}
