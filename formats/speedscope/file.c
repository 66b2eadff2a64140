#include "formats/speedscope/file.h"

#include <inttypes.h>

#include "formats/input/json.h"

enum {
    FRAME_OPENED = 1,
    FRAME_NAME,
    FRAME_FILE,
    FRAME_LINE,
    FRAME_COLUMN,
    PROFILE_OPENED,
    PROFILE_DONE,
    UNIT,
    SAMPLE_OPENED,
    SAMPLE_FRAME,
    SAMPLE_DONE,
    WEIGHT,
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
    {"unit", CG_JSON_STRING, .done = UNIT},
    {"samples", CG_JSON_ARRAY, .inside = &sample_shape},
    {"weights", CG_JSON_ARRAY, .inside = &weight_shape},
    {"events", CG_JSON_ARRAY, .inside = &event_shape},
    {0},
};
static const cg_json_shape profile_shape = {"a profile", CG_JSON_OBJECT, PROFILE_DONE,
                                            profile_members, .opened = PROFILE_OPENED};
static const cg_json_shape document_members[] = {
    {"shared", CG_JSON_OBJECT, .inside = shared_members},
    {"profiles", CG_JSON_ARRAY, .inside = &profile_shape},
    {0},
};
static const cg_json_shape document = {"a speedscope file", CG_JSON_OBJECT,
                                       .inside = document_members};

typedef struct {
    cg_id stack, frame;
    uint64_t offset; /* of the event that opened it */
} step;

typedef struct {
    uint64_t offset;
    char type; /* 'O' or 'C'; 0 until it is read */
    bool has_frame, has_time;
    cg_id frame;
    cg_decimal time;
} event;

typedef struct {
    cg_scope_file *file;
    cg_json json;
    uint64_t frames_needed, needed_offset; /* one more than the highest index, and its place */
    size_t profiles;

    /* The profile being read. */
    uint64_t offset;
    cg_scope_unit unit;
    CG_ARRAY(step) path; /* the open frames, or the longest known start of this sample */
    size_t depth;        /* within this sample */
    cg_id_list leaves;   /* by sample */
    size_t weight_count;
    CG_ARRAY(cg_decimal) early_weights; /* those that came before their samples */
    cg_scope_tallies tallies;
    event event;
    size_t event_count;
    cg_decimal now;
} parsing;

const char *cg_scope_unit_name(cg_scope_unit unit)
{
    static const char *const names[CG_SCOPE_UNITS] = {"nanoseconds", "microseconds", "milliseconds",
                                                      "seconds",     "bytes",        "none"};
    return names[unit];
}

static cg_scope_tally *tally_of(cg_scope_tallies *tallies, cg_id stack)
{
    cg_id at = cg_numbering_add(&tallies->stacks, stack);
    if (at == tallies->each.count)
        CG_PUSH(tallies->each, (cg_scope_tally){0});
    return &tallies->each.items[at];
}

static void free_tallies(cg_scope_tallies *tallies)
{
    cg_numbering_free(&tallies->stacks);
    free(tallies->each.items);
    *tallies = (cg_scope_tallies){0};
}

static bool add_tally(parsing *state, cg_scope_tally *sum, cg_scope_tally more)
{
    sum->samples += more.samples;
    sum->weight.billionths += more.weight.billionths;
    uint64_t carry = sum->weight.billionths >= CG_BILLION;
    sum->weight.billionths -= (uint32_t)(carry * CG_BILLION);
    return (!__builtin_add_overflow(sum->weight.whole, more.weight.whole, &sum->weight.whole) &&
            !__builtin_add_overflow(sum->weight.whole, carry, &sum->weight.whole)) ||
           cg_json_fail(&state->json, CG_COST_OVERFLOW);
}

static bool charge(parsing *state, cg_id stack, cg_decimal weight)
{
    if (weight.negative) {
        cg_reading_warn_negative(state->json.reading);
        weight = (cg_decimal){0};
    }
    return add_tally(state, tally_of(&state->tallies, stack), (cg_scope_tally){weight, 1});
}

static bool take_index(parsing *state, cg_span text, cg_id *frame)
{
    uint64_t index;
    if (!cg_json_count(&state->json, text, &index))
        return false;
    if (index >= CG_NONE)
        return cg_json_fail(&state->json, "expected a frame index, found %" PRIu64, index);
    if (index >= state->frames_needed) {
        state->frames_needed = index + 1;
        state->needed_offset = cg_json_offset(&state->json);
    }
    *frame = (cg_id)index;
    return true;
}

static cg_id stack_at(const parsing *state, size_t depth)
{
    return depth ? state->path.items[depth - 1].stack : 0;
}

static bool push_frame(parsing *state, cg_id frame)
{
    if (state->path.count == CG_MAX_STACK_DEPTH)
        return cg_json_fail(&state->json, CG_STACK_TOO_DEEP);
    cg_id below = stack_at(state, state->path.count);
    cg_id stack = cg_profile_frame(state->file->stacks, below, frame, CG_NONE, CG_EDGE_CALL);
    CG_PUSH(state->path, (step){stack, frame, state->event.offset});
    return true;
}

static inline bool add_sample_frame(parsing *state, cg_id frame)
{
    size_t depth = state->depth++;
    if (depth < state->path.count && state->path.items[depth].frame == frame)
        return true;
    state->path.count = depth;
    return push_frame(state, frame);
}

static bool take_sample_frame(parsing *state, cg_span text)
{
    cg_id frame;
    return take_index(state, text, &frame) && add_sample_frame(state, frame);
}

/* Takes "[0,4,2],". Anything else is left to the parser, which knows places for messages. */
static bool skim_sample(parsing *state, cg_span *rest)
{
    state->depth = 0;
    if (!cg_span_take(rest, "["))
        return false;
    do {
        uint64_t index;
        if (!cg_json_take_count(rest, &index) || !rest->length || index >= state->frames_needed ||
            state->depth == CG_MAX_STACK_DEPTH)
            return false;
        add_sample_frame(state, (cg_id)index);
    } while (cg_span_take(rest, ","));
    if (!cg_span_take(rest, "],"))
        return false;
    CG_PUSH(state->leaves, stack_at(state, state->depth));
    return true;
}

static size_t skim_samples(cg_json *json, cg_span samples, uint64_t offset)
{
    (void)offset;
    size_t length = 0;
    for (cg_span rest = samples; skim_sample(json->context, &rest);)
        length = samples.length - rest.length;
    return length;
}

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
    return true;
}

#define fail_event(state, format, ...)                                                             \
    cg_reading_fail_at_byte((state)->json.reading, (state)->event.offset,                          \
                            "profiles[%zu].events[%zu]: " format, (state)->profiles - 1,           \
                            (state)->event_count - 1, __VA_ARGS__)

/* The time since the last event belongs to the stack that was open, if any. */
static bool advance_time(parsing *state)
{
    cg_decimal from = state->now, to = state->now = state->event.time;
    bool borrows = to.billionths < from.billionths;
    if (to.whole < from.whole || (to.whole == from.whole && borrows))
        return fail_event(state, "expected time to go on, found %s", "it going back");
    cg_decimal passed = {.whole = to.whole - from.whole - borrows,
                         .billionths = to.billionths + (borrows ? (uint32_t)CG_BILLION : 0) -
                                       from.billionths};
    return !state->path.count || charge(state, stack_at(state, state->path.count), passed);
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
    if (ended->type == 'O')
        return push_frame(state, ended->frame);
    if (!state->path.count)
        return fail_event(state, "expected a frame to open, found the close of frame %" PRIu32,
                          ended->frame);
    cg_id open = state->path.items[--state->path.count].frame;
    return open == ended->frame ||
           fail_event(state,
                      "expected the close of frame %" PRIu32 ", found that of frame %" PRIu32, open,
                      ended->frame);
}

static bool take_unit(parsing *state, cg_span text)
{
    for (state->unit = 0; state->unit < CG_SCOPE_UNITS; state->unit++) {
        if (cg_span_is(text, cg_scope_unit_name(state->unit)))
            return true;
    }
    return cg_json_fail(&state->json,
                        "expected a unit (none, bytes, nanoseconds, microseconds, milliseconds or "
                        "seconds), found '%.*s'",
                        CG_SHOW(text));
}

static void start_profile(parsing *state)
{
    state->profiles++;
    state->offset = cg_json_offset(&state->json);
    state->unit = CG_SCOPE_NONE;
    state->path.count = state->leaves.count = state->early_weights.count = 0;
    state->weight_count = state->event_count = 0;
    state->now = (cg_decimal){0};
}

static bool check_profile(parsing *state)
{
    cg_reading *reading = state->json.reading;
    size_t index = state->profiles - 1;
    if (state->weight_count != state->leaves.count)
        return cg_reading_fail_at_byte(
            reading, state->offset,
            "profiles[%zu]: expected a weight for each of %zu samples, found %zu", index,
            state->leaves.count, state->weight_count);
    if (state->event_count && state->leaves.count)
        return cg_reading_fail_at_byte(
            reading, state->offset, "profiles[%zu]: expected samples or events, found both", index);
    if (!state->event_count || !state->path.count)
        return true;
    const step *open = &state->path.items[state->path.count - 1];
    return cg_reading_fail_at_byte(reading, open->offset,
                                   "profiles[%zu]: expected an event that closes frame %" PRIu32
                                   ", which opens here, found none",
                                   index, open->frame);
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
    cg_scope_sums *sums = &state->file->sums[state->unit];
    sums->used = true;
    sums->has_events |= state->event_count > 0;
    if (state->profiles == 1)
        state->file->first_unit = state->unit;
    for (size_t i = 0; i < state->tallies.each.count; i++) {
        cg_id stack = (cg_id)state->tallies.stacks.keys.items[i];
        if (!add_tally(state, tally_of(&sums->tallies, stack), state->tallies.each.items[i]))
            return false;
    }
    free_tallies(&state->tallies);
    return true;
}

static bool visit_frame(parsing *state, int kind, cg_span text)
{
    cg_scope_file *file = state->file;
    if (kind == FRAME_OPENED) {
        CG_PUSH(file->frames, (cg_scope_frame){.name = CG_NONE, .file = CG_NONE});
        return true;
    }
    cg_scope_frame *frame = &file->frames.items[file->frames.count - 1];
    if (kind == FRAME_NAME || kind == FRAME_FILE) {
        *(kind == FRAME_NAME ? &frame->name : &frame->file) = cg_pool_add(&file->texts, text);
        return true;
    }
    cg_decimal number;
    if (!cg_json_decimal(&state->json, text, &number))
        return false;
    *(kind == FRAME_LINE ? &frame->line : &frame->column) =
        number.negative || number.whole > UINT32_MAX ? 0 : (uint32_t)number.whole;
    return true;
}

static bool visit(cg_json *json, int kind, cg_span text)
{
    parsing *state = json->context;
    switch (kind) {
    case PROFILE_OPENED:
        start_profile(state);
        return true;
    case PROFILE_DONE:
        return end_profile(state);
    case UNIT:
        return take_unit(state, text);
    case SAMPLE_OPENED:
        state->depth = 0;
        return true;
    case SAMPLE_FRAME:
        return take_sample_frame(state, text);
    case SAMPLE_DONE:
        CG_PUSH(state->leaves, stack_at(state, state->depth));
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
    case EVENT_DONE:
        return end_event(state);
    default:
        return visit_frame(state, kind, text);
    }
}

static bool check_file(const parsing *state)
{
    cg_reading *reading = state->json.reading;
    if (!state->profiles)
        return cg_reading_fail_at_byte(reading, 0, "expected \"profiles\", found none");
    return state->frames_needed <= state->file->frames.count ||
           cg_reading_fail_at_byte(reading, state->needed_offset,
                                   "expected the index of one of the %zu shared frames, "
                                   "found %" PRIu64,
                                   state->file->frames.count, state->frames_needed - 1);
}

bool cg_scope_file_read(cg_scope_file *file, cg_reading *reading)
{
    static const cg_json_shortcut shortcut = {&sample_shape, ",[", skim_samples};
    parsing state = {
        .file = file,
        .json = {.reading = reading, .context = &state, .visit = visit, .shortcut = &shortcut}};
    file->stacks = cg_profile_new("speedscope", CG_FAMILY_STACKS);
    cg_profile_frame(file->stacks, CG_NONE, CG_NONE, CG_NONE, CG_EDGE_CALL);
    bool ok = cg_json_read(&state.json, &document) && check_file(&state);
    free(state.path.items);
    free(state.leaves.items);
    free(state.early_weights.items);
    free_tallies(&state.tallies);
    return ok;
}

void cg_scope_file_free(cg_scope_file *file)
{
    cg_pool_free(&file->texts);
    free(file->frames.items);
    cg_profile_free(file->stacks);
    for (size_t unit = 0; unit < CG_SCOPE_UNITS; unit++)
        free_tallies(&file->sums[unit].tallies);
}
