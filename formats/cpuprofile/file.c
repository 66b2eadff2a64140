#include "formats/cpuprofile/file.h"

enum {
    NESTED_NODE_OPENED = 1,
    NODE_OPENED,
    NODE_DONE,
    ID,
    HITS,
    CHILD,
    PARENT,
    NAME,
    URL,
    LINE,
    COLUMN,
    TICKS_OPENED,
    TICKS_LINE,
    TICKS_COUNT,
    SAMPLES_OPENED,
    SAMPLE,
    DELTAS_OPENED,
    STAMPS_OPENED,
    TIME,
    START,
    END
};
_Static_assert((int)END < CG_V8_EVENTS, "other readers number their events from there");

static const cg_json_shape frame_members[] = {
    {"functionName", CG_JSON_STRING, .done = NAME},
    {"url", CG_JSON_STRING, .done = URL},
    {"lineNumber", CG_JSON_NUMBER, .done = LINE},
    {"columnNumber", CG_JSON_NUMBER, .done = COLUMN},
    {0},
};
static const cg_json_shape child = {"a child's id", CG_JSON_NUMBER, .done = CHILD};
static const cg_json_shape ticks_members[] = {
    {"line", CG_JSON_NUMBER, .done = TICKS_LINE},
    {"ticks", CG_JSON_NUMBER, .done = TICKS_COUNT},
    {0},
};
static const cg_json_shape line_ticks = {"a line's ticks", CG_JSON_OBJECT, .inside = ticks_members,
                                         .opened = TICKS_OPENED};
static const cg_json_shape node_members[] = {
    {"id", CG_JSON_NUMBER, .done = ID},
    {"callFrame", CG_JSON_OBJECT, .inside = frame_members},
    {"hitCount", CG_JSON_NUMBER, .done = HITS},
    {"children", CG_JSON_ARRAY, .inside = &child},
    {"parent", CG_JSON_NUMBER, .done = PARENT},
    {"positionTicks", CG_JSON_ARRAY, .inside = &line_ticks},
    {0},
};
const cg_json_shape cg_v8_node_shape = {"a node", CG_JSON_OBJECT, NODE_DONE, node_members,
                                        .opened = NODE_OPENED};

static const cg_json_shape nested_node;
static const cg_json_shape nested_members[] = {
    {"functionName", CG_JSON_STRING, .done = NAME},
    {"url", CG_JSON_STRING, .done = URL},
    {"lineNumber", CG_JSON_NUMBER, .done = LINE},
    {"columnNumber", CG_JSON_NUMBER, .done = COLUMN},
    {"id", CG_JSON_NUMBER, .done = ID},
    {"hitCount", CG_JSON_NUMBER, .done = HITS},
    {"children", CG_JSON_ARRAY, .inside = &nested_node, .recursive = true},
    {0},
};
static const cg_json_shape nested_node = {"a node",       CG_JSON_OBJECT,     NODE_DONE,
                                          nested_members, NESTED_NODE_OPENED, .recursive = true};

static const cg_json_shape sample = {"a sample", CG_JSON_NUMBER, .done = SAMPLE};
static const cg_json_shape sample_time = {"a sample's time", CG_JSON_NUMBER, .done = TIME};
static const cg_json_shape profile_members[] = {
    /* The inspector's reply to Profiler.stop, saved as it came. The rest of this list is its too.
     */
    {"profile", CG_JSON_OBJECT, .inside = profile_members + 1},
    {"nodes", CG_JSON_ARRAY, .inside = &cg_v8_node_shape},
    {"head", CG_JSON_OBJECT, NODE_DONE, nested_members, .opened = NESTED_NODE_OPENED},
    {"samples", CG_JSON_ARRAY, .inside = &sample, .opened = SAMPLES_OPENED},
    {"timeDeltas", CG_JSON_ARRAY, .inside = &sample_time, .opened = DELTAS_OPENED},
    {"timestamps", CG_JSON_ARRAY, .inside = &sample_time, .opened = STAMPS_OPENED},
    {"startTime", CG_JSON_NUMBER, .done = START},
    {"endTime", CG_JSON_NUMBER, .done = END},
    {0},
};
static const cg_json_shape document = {"a V8 profile", CG_JSON_OBJECT, .inside = profile_members};

bool cg_v8_nanoseconds(cg_decimal time, uint64_t unit_ns, int64_t *ns)
{
    if (time.whole > (UINT64_C(1) << 62) / unit_ns)
        return false;
    int64_t magnitude = (int64_t)(time.whole * unit_ns + time.billionths * unit_ns / CG_BILLION);
    *ns = time.negative ? -magnitude : magnitude;
    return true;
}

static cg_v8_node *open_node(const cg_v8_parsing *state)
{
    return &state->file->nodes.items[state->node];
}

/* The open node's function, which is added when the first of its fields is read. */
static cg_v8_function *open_function(const cg_v8_parsing *state)
{
    cg_v8_file *file = state->file;
    if (open_node(state)->function == CG_NONE) {
        open_node(state)->function = (cg_id)file->functions.count;
        CG_PUSH(file->functions, (cg_v8_function){.name = CG_NONE, .url = CG_NONE});
    }
    return &file->functions.items[open_node(state)->function];
}

static bool start_node(cg_json *json, cg_v8_parsing *state)
{
    cg_v8_file *file = state->file;
    if (state->depth++ > CG_MAX_STACK_DEPTH) /* the root is no frame */
        return cg_json_fail(json, CG_STACK_TOO_DEEP);
    CG_PUSH(
        file->nodes,
        (cg_v8_node){.offset = cg_json_offset(json), .function = CG_NONE, .parent = state->node});
    state->node = (cg_id)file->nodes.count - 1;
    return true;
}

static bool end_node(cg_json *json, cg_v8_parsing *state)
{
    const cg_v8_node *ended = open_node(state);
    state->node = ended->parent;
    state->depth--;
    return ended->function != CG_NONE ||
           cg_reading_fail_at_byte(json->reading, ended->offset,
                                   "expected a node with a functionName, found one without");
}

static bool take_link(cg_json *json, cg_v8_parsing *state, cg_span text, bool is_parent)
{
    cg_v8_link link = {.node = state->node, .is_parent = is_parent};
    if (!cg_json_count(json, text, &link.id))
        return false;
    CG_PUSH(state->file->links, link);
    return true;
}

static bool take_ticks(cg_json *json, cg_v8_parsing *state, int event, cg_span text)
{
    cg_v8_file *file = state->file;
    if (!json->reading->options->want_lines)
        return true;
    if (event == TICKS_OPENED) {
        CG_PUSH(file->ticks, (cg_v8_ticks){.node = state->node});
        return true;
    }
    cg_v8_ticks *last = &file->ticks.items[file->ticks.count - 1];
    return event == TICKS_LINE ? cg_json_position(json, text, 0, &last->line)
                               : cg_json_count(json, text, &last->count);
}

static bool take_sample(cg_json *json, cg_v8_file *file, cg_span text)
{
    uint64_t id;
    if (!cg_json_count(json, text, &id))
        return false;
    CG_PUSH(file->samples, id);
    return true;
}

static bool take_time(cg_json *json, cg_v8_file *file, cg_span text)
{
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

bool cg_v8_visit(cg_json *json, cg_v8_parsing *state, int event, cg_span text)
{
    cg_v8_file *file = state->file;
    switch (event) {
    case NESTED_NODE_OPENED:
    case NODE_OPENED:
        file->is_nested |= event == NESTED_NODE_OPENED;
        return start_node(json, state);
    case TICKS_OPENED:
    case TICKS_LINE:
    case TICKS_COUNT:
        return take_ticks(json, state, event, text);
    case SAMPLES_OPENED:
        file->samples_offset = cg_json_offset(json);
        return true;
    case SAMPLE:
        return take_sample(json, file, text);
    case DELTAS_OPENED:
    case STAMPS_OPENED:
        file->has_deltas = event == DELTAS_OPENED;
        file->times_ns.count = 0;
        return true;
    case TIME:
        return take_time(json, file, text);
    case START:
        return cg_json_decimal(json, text, &file->start);
    case END:
        return cg_json_decimal(json, text, &file->end);
    case ID:
        return cg_json_count(json, text, &open_node(state)->id);
    case HITS:
        return cg_json_count(json, text, &open_node(state)->hits);
    case CHILD:
    case PARENT:
        return take_link(json, state, text, event == PARENT);
    case NAME:
        open_function(state)->name = cg_pool_add(&file->texts, text);
        return true;
    case URL:
        open_function(state)->url = cg_pool_add(&file->texts, text);
        return true;
    case LINE:
        return cg_json_position(json, text, 1, &open_function(state)->line);
    case COLUMN:
        return cg_json_position(json, text, 1, &open_function(state)->column);
    default:
        return end_node(json, state);
    }
}

static bool visit(cg_json *json, int event, cg_span text)
{
    return cg_v8_visit(json, json->context, event, text);
}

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
            CG_PUSH(file->ticks, (cg_v8_ticks){(cg_id)file->nodes.count, (uint32_t)line, count});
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

/* CG_NONE for a new spelling, which the parser is about to read as the next node's. */
static cg_id function_of(cg_v8_parsing *state, cg_span frame)
{
    const cg_v8_file *file = state->file;
    cg_id known = cg_pool_find(&state->frames, frame);
    if (known < state->first_nodes.count)
        return file->nodes.items[state->first_nodes.items[known]].function;
    if (!cg_span_has(frame, '{')) { /* else the brace may have closed something else */
        cg_pool_add(&state->frames, frame);
        CG_PUSH(state->first_nodes, (cg_id)file->nodes.count);
    }
    return CG_NONE;
}

/* Nearly all of a large profile is nodes, and most of each is a call frame that was seen before.
 * Whatever differs in the least from V8's spelling is left to the parser. */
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
    cg_json json = {.reading = reading, .context = &state, .visit = visit, .shortcut = &shortcut};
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
