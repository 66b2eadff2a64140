#include "formats/cpuprofile/file.h"

bool cg_v8_nanoseconds(cg_decimal time, uint64_t unit_ns, int64_t *ns)
{
    if (time.whole > (UINT64_C(1) << 62) / unit_ns)
        return false;
    int64_t magnitude = (int64_t)(time.whole * unit_ns + time.billionths * unit_ns / CG_BILLION);
    *ns = time.negative ? -magnitude : magnitude;
    return true;
}

static cg_v8_node *current_node(const cg_json *json)
{
    const cg_v8_parsing *state = json->context;
    return &state->file->nodes.items[state->node];
}

static void *current_function(cg_json *json)
{
    const cg_v8_parsing *state = json->context;
    return &state->file->functions.items[current_node(json)->function];
}

static void *open_node(cg_json *json, void *target)
{
    (void)target;
    cg_v8_parsing *state = json->context;
    cg_v8_file *file = state->file;
    if (state->depth++ > CG_MAX_STACK_DEPTH) { /* the root does not count as a frame */
        (void)cg_json_fail(json, CG_STACK_TOO_DEEP);
        return NULL;
    }
    CG_PUSH(file->nodes, (cg_v8_node){.offset = cg_json_offset(json),
                                      .function = (cg_id)file->functions.count,
                                      .parent = state->node});
    CG_PUSH(file->functions, CG_V8_NO_FUNCTION);
    state->node = (cg_id)file->nodes.count - 1;
    return current_node(json);
}

static bool close_node(cg_json *json, void *record)
{
    (void)record;
    cg_v8_parsing *state = json->context;
    const cg_v8_node *node = current_node(json);
    const cg_v8_function *function = current_function(json);
    state->node = node->parent;
    state->depth--;
    if (function->name == CG_NONE && function->url == CG_NONE && !function->line &&
        !function->column)
        return cg_reading_fail_at_byte(json->reading, node->offset,
                                       "expected a node with a functionName, found one without");
    return true;
}

static void *open_call_frame(cg_json *json, void *target)
{
    (void)target;
    return current_function(json);
}

static bool add_link(cg_json *json, cg_span text, bool is_parent)
{
    cg_v8_parsing *state = json->context;
    cg_v8_link link = {.node = state->node, .is_parent = is_parent};
    if (!cg_json_count(json, text, &link.id))
        return false;
    CG_PUSH(state->file->links, link);
    return true;
}

static bool store_child(cg_json *json, cg_span text, void *target)
{
    (void)target;
    return add_link(json, text, false);
}

static bool store_parent(cg_json *json, cg_span text, void *target)
{
    (void)target;
    return add_link(json, text, true);
}

static void *open_ticks(cg_json *json, void *target)
{
    (void)target;
    cg_v8_parsing *state = json->context;
    cg_v8_file *file = state->file;
    if (!json->reading->options->want_lines)
        return &state->ignored_ticks;
    CG_PUSH(file->ticks, (cg_v8_ticks){.node = state->node});
    return &file->ticks.items[file->ticks.count - 1];
}

static const cg_json_shape child = {"a child's id", CG_JSON_NUMBER, .store = store_child};
static const cg_json_shape ticks_members[] = {
    CG_JSON_LINE("line", cg_v8_ticks, line),
    CG_JSON_COUNT("ticks", cg_v8_ticks, count),
    {0},
};
static const cg_json_shape line_ticks = {"a line's ticks", CG_JSON_OBJECT, .inside = ticks_members,
                                         .open = open_ticks};
static const cg_json_shape node_members[] = {
    CG_JSON_COUNT("id", cg_v8_node, id),
    {"callFrame", CG_JSON_OBJECT, .inside = cg_v8_call_frame_members, .open = open_call_frame},
    CG_JSON_COUNT("hitCount", cg_v8_node, hits),
    {"children", CG_JSON_ARRAY, .inside = &child},
    {"parent", CG_JSON_NUMBER, .store = store_parent},
    {"positionTicks", CG_JSON_ARRAY, .inside = &line_ticks},
    {0},
};
const cg_json_shape cg_v8_node_shape = {"a node", CG_JSON_OBJECT, .inside = node_members,
                                        .open = open_node, .close = close_node};

/* A nested node has the members of a callFrame itself, so its record is its function. */
static void *open_nested_node(cg_json *json, void *target)
{
    cg_v8_parsing *state = json->context;
    state->file->is_nested = true;
    return open_node(json, target) ? current_function(json) : NULL;
}

static bool store_nested_id(cg_json *json, cg_span text, void *target)
{
    (void)target;
    return cg_json_count(json, text, &current_node(json)->id);
}

static bool store_nested_hits(cg_json *json, cg_span text, void *target)
{
    (void)target;
    return cg_json_count(json, text, &current_node(json)->hits);
}

static const cg_json_shape nested_node;
static const cg_json_shape nested_members[] = {
    CG_V8_CALL_FRAME_MEMBERS,
    {"id", CG_JSON_NUMBER, .store = store_nested_id},
    {"hitCount", CG_JSON_NUMBER, .store = store_nested_hits},
    {"children", CG_JSON_ARRAY, .inside = &nested_node, .recursive = true},
    {0},
};
static const cg_json_shape nested_node = {"a node",
                                          CG_JSON_OBJECT,
                                          .inside = nested_members,
                                          .open = open_nested_node,
                                          .close = close_node,
                                          .relocate = current_function,
                                          .recursive = true};

static void *open_profile(cg_json *json, void *target)
{
    (void)target;
    const cg_v8_parsing *state = json->context;
    return state->file;
}

static void *open_samples(cg_json *json, void *target)
{
    cg_v8_file *file = target;
    file->samples_offset = cg_json_offset(json);
    return file;
}

static bool store_sample(cg_json *json, cg_span text, void *target)
{
    (void)target;
    const cg_v8_parsing *state = json->context;
    uint64_t id;
    if (!cg_json_count(json, text, &id))
        return false;
    CG_PUSH(state->file->samples, id);
    return true;
}

static void *start_times(cg_v8_file *file, bool has_deltas)
{
    file->has_deltas = has_deltas;
    file->times_ns.count = 0;
    return file;
}

static void *open_deltas(cg_json *json, void *target)
{
    (void)json;
    return start_times(target, true);
}

static void *open_timestamps(cg_json *json, void *target)
{
    (void)json;
    return start_times(target, false);
}

static bool store_time(cg_json *json, cg_span text, void *target)
{
    cg_v8_file *file = target;
    cg_decimal number;
    int64_t ns;
    if (!cg_json_decimal(json, text, &number))
        return false;
    size_t count = file->times_ns.count;
    int64_t origin = file->has_deltas && count ? file->times_ns.items[count - 1] : 0;
    if (!cg_v8_nanoseconds(number, 1000, &ns) || __builtin_add_overflow(ns, origin, &ns) ||
        ns > INT64_MAX / 2 || ns < INT64_MIN / 2)
        return cg_json_fail(json, "expected a time within 2^62 nanoseconds, found %.*s",
                            CG_SHOW(text));
    CG_PUSH(file->times_ns, ns);
    return true;
}

const cg_json_shape cg_v8_sample_shape = {"a sample", CG_JSON_NUMBER, .store = store_sample};
static const cg_json_shape sample_time = {"a sample's time", CG_JSON_NUMBER, .store = store_time};
static const cg_json_shape profile_members[] = {
    /* The inspector's reply to Profiler.stop wraps all the other members in this one. */
    {"profile", CG_JSON_OBJECT, .inside = profile_members + 1},
    {"nodes", CG_JSON_ARRAY, .inside = &cg_v8_node_shape},
    {"head", CG_JSON_OBJECT, .inside = nested_members, .open = open_nested_node,
     .close = close_node, .relocate = current_function},
    {"samples", CG_JSON_ARRAY, .inside = &cg_v8_sample_shape, .open = open_samples},
    {"timeDeltas", CG_JSON_ARRAY, .inside = &sample_time, .open = open_deltas},
    {"timestamps", CG_JSON_ARRAY, .inside = &sample_time, .open = open_timestamps},
    CG_JSON_DECIMAL("startTime", cg_v8_file, start),
    CG_JSON_DECIMAL("endTime", cg_v8_file, end),
    {0},
};
static const cg_json_shape document = {"a V8 profile", CG_JSON_OBJECT, .inside = profile_members,
                                       .open = open_profile};

static bool take_frame(cg_span *rest, cg_span *frame)
{
    enum { LONGEST_FRAME = 4096 };
    const char *close = memchr(rest->data, '}', CG_MIN(rest->length, LONGEST_FRAME));
    if (!close)
        return false;
    *frame = cg_span_between(rest->data, close);
    *rest = cg_span_from(*rest, frame->length + 1);
    return true;
}

static bool take_children(cg_span *rest, cg_v8_file *file)
{
    cg_v8_link link = {.node = (cg_id)file->nodes.count};
    if (cg_span_take(rest, "]"))
        return true;
    do {
        if (!cg_json_take_count(rest, &link.id))
            return false;
        CG_PUSH(file->links, link);
    } while (cg_span_take(rest, ","));
    return cg_span_take(rest, "]");
}

static bool skim_ticks(cg_span *rest, cg_v8_file *file, bool keeps)
{
    uint64_t line, count;
    do {
        if (!cg_span_take(rest, "{\"line\":") || !cg_json_take_count(rest, &line) ||
            line > UINT32_MAX || !cg_span_take(rest, ",\"ticks\":") ||
            !cg_json_take_count(rest, &count) || !cg_span_take(rest, "}"))
            return false;
        if (keeps)
            CG_PUSH(file->ticks, (cg_v8_ticks){(cg_id)file->nodes.count, (uint32_t)line, 0, count});
    } while (cg_span_take(rest, ","));
    return cg_span_take(rest, "]");
}

static bool take_node(cg_span *rest, cg_v8_file *file, bool keeps_ticks, cg_v8_node *node,
                      cg_span *frame)
{
    return cg_span_take(rest, "{\"id\":") && cg_json_take_count(rest, &node->id) &&
           cg_span_take(rest, ",\"callFrame\":{") && take_frame(rest, frame) &&
           cg_span_take(rest, ",\"hitCount\":") && cg_json_take_count(rest, &node->hits) &&
           (!cg_span_take(rest, ",\"children\":[") || take_children(rest, file)) &&
           (!cg_span_take(rest, ",\"positionTicks\":[") || skim_ticks(rest, file, keeps_ticks)) &&
           cg_span_take(rest, "},");
}

/* Returns the function of a callFrame whose text was seen before. For a new one it returns CG_NONE,
 * and notes that the next node, which the parser will then read, has that function. */
static cg_id function_of(cg_v8_parsing *state, cg_span frame)
{
    const cg_v8_file *file = state->file;
    cg_id known = cg_pool_find(&state->frames, frame);
    if (known < state->first_nodes.count)
        return file->nodes.items[state->first_nodes.items[known]].function;
    if (!cg_span_has(frame, '{')) { /* with an inner brace, `frame` may not be the whole object */
        cg_pool_add(&state->frames, frame);
        CG_PUSH(state->first_nodes, (cg_id)file->nodes.count);
    }
    return CG_NONE;
}

/* Nearly all of a large profile is nodes, and most of each is a call frame that was seen before.
 * This reads the nodes that are spelled exactly as V8 writes them, and leaves others to the parser.
 */
static size_t skim(cg_json *json, cg_span rest, uint64_t offset)
{
    cg_v8_parsing *state = json->context;
    cg_v8_file *file = state->file;
    for (const char *start = rest.data;;) {
        size_t done = (size_t)(rest.data - start), old_links = file->links.count;
        size_t old_ticks = file->ticks.count;
        cg_v8_node node = {.offset = offset + done, .parent = CG_NONE};
        cg_span frame;
        if (!take_node(&rest, file, json->reading->options->want_lines, &node, &frame) ||
            (node.function = function_of(state, frame)) == CG_NONE) {
            file->links.count = old_links;
            file->ticks.count = old_ticks;
            return done;
        }
        CG_PUSH(file->nodes, node);
    }
}

bool cg_v8_file_read(cg_v8_file *file, cg_reading *reading)
{
    static const cg_json_shortcut shortcut = {&cg_v8_node_shape, ",{\"id\":", skim};
    cg_v8_parsing state = {.file = file, .node = CG_NONE};
    cg_json json = {
        .reading = reading, .context = &state, .shortcut = &shortcut, .texts = &file->texts};
    bool ok = cg_json_read(&json, &document);
    cg_pool_free(&state.frames);
    free(state.first_nodes.items);
    return ok &&
           (file->nodes.count ||
            cg_reading_fail_at_byte(reading, 0, "expected \"nodes\" or \"head\", found no node"));
}

void cg_v8_file_free(cg_v8_file *file)
{
    cg_pool_free(&file->texts);
    free(file->functions.items);
    free(file->nodes.items);
    free(file->links.items);
    free(file->ticks.items);
    free(file->samples.items);
    free(file->times_ns.items);
}
