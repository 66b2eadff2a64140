#include "formats/stackprof/file.h"

#include "formats/input/json.h"

static bool take_id(cg_json *json, cg_span key, uint64_t *id)
{
    return cg_span_to_u64(key, id) ||
           cg_json_fail(json, "expected a frame's id, found '%.*s'", CG_SHOW(key));
}

static cg_stackprof_frame *last_frame(const cg_stackprof_file *file)
{
    return &file->frames.items[file->frames.count - 1];
}

static cg_stackprof_edge *last_edge(const cg_stackprof_file *file)
{
    return &file->edges.items[file->edges.count - 1];
}

static void *open_frames(cg_json *json, void *target)
{
    (void)json;
    cg_stackprof_file *file = target;
    file->has_frames = true;
    return file;
}

static bool store_frame_id(cg_json *json, cg_span key, void *target)
{
    cg_stackprof_file *file = target;
    CG_PUSH(file->frames, (cg_stackprof_frame){.name = CG_NONE, .file = CG_NONE});
    return take_id(json, key, &last_frame(file)->id);
}

static void *open_frame(cg_json *json, void *target)
{
    (void)json;
    return last_frame(target);
}

static bool store_callee_id(cg_json *json, cg_span key, void *target)
{
    (void)target;
    cg_stackprof_file *file = json->context;
    CG_PUSH(file->edges, (cg_stackprof_edge){.caller = (cg_id)file->frames.count - 1});
    return take_id(json, key, &last_edge(file)->callee_id);
}

static bool store_edge_samples(cg_json *json, cg_span text, void *target)
{
    (void)target;
    return cg_json_count(json, text, &last_edge(json->context)->samples);
}

static bool store_raw(cg_json *json, cg_span text, void *target)
{
    cg_stackprof_numbers *list = target;
    CG_PUSH(*list, 0);
    return cg_json_count(json, text, &list->items[list->count - 1]);
}

/* A negative number counts as 0. It means that the clock went back, or that a line is unknown. */
static bool add_number(cg_json *json, cg_span text, cg_stackprof_numbers *list)
{
    cg_decimal number;
    if (!cg_json_decimal(json, text, &number))
        return false;
    CG_PUSH(*list, number.negative ? 0 : number.whole);
    return true;
}

static bool store_line(cg_json *json, cg_span text, void *target)
{
    return !json->reading->options->want_lines || add_number(json, text, target);
}

static bool store_time(cg_json *json, cg_span text, void *target)
{
    return !cg_read_options_need_times(json->reading->options) || add_number(json, text, target);
}

static const cg_json_shape edge_members[] = {
    {"an edge", CG_JSON_NUMBER, .store_key = store_callee_id, .store = store_edge_samples},
    {0},
};
static const cg_json_shape frame_members[] = {
    CG_JSON_TEXT("name", cg_stackprof_frame, name),
    CG_JSON_TEXT("file", cg_stackprof_frame, file),
    CG_JSON_LINE("line", cg_stackprof_frame, line),
    CG_JSON_COUNT("samples", cg_stackprof_frame, samples),
    CG_JSON_COUNT("total_samples", cg_stackprof_frame, total_samples),
    {"edges", CG_JSON_OBJECT, .inside = edge_members},
    {0},
};
static const cg_json_shape frames_members[] = {
    {"a frame", CG_JSON_OBJECT, .inside = frame_members, .store_key = store_frame_id,
     .open = open_frame},
    {0},
};
static const cg_json_shape raw_item = {"an item of raw", CG_JSON_NUMBER, .store = store_raw};
static const cg_json_shape raw_line = {"a line", CG_JSON_NUMBER, .store = store_line};
static const cg_json_shape raw_time = {"a sample's time", CG_JSON_NUMBER, .store = store_time};
static const cg_json_shape members[] = {
    CG_JSON_COUNT("interval", cg_stackprof_file, interval),
    CG_JSON_TEXT("mode", cg_stackprof_file, mode),
    CG_JSON_COUNT("samples", cg_stackprof_file, samples),
    CG_JSON_COUNT("missed_samples", cg_stackprof_file, missed_samples),
    {"frames", CG_JSON_OBJECT, .inside = frames_members, .open = open_frames},
    CG_JSON_NESTED("raw", CG_JSON_ARRAY, cg_stackprof_file, raw, &raw_item),
    CG_JSON_NESTED("raw_lines", CG_JSON_ARRAY, cg_stackprof_file, raw_lines, &raw_line),
    CG_JSON_NESTED("raw_sample_timestamps", CG_JSON_ARRAY, cg_stackprof_file, stamps_us, &raw_time),
    CG_JSON_NESTED("raw_timestamp_deltas", CG_JSON_ARRAY, cg_stackprof_file, deltas_us, &raw_time),
    {0},
};
static const cg_json_shape document = {"a stackprof profile", CG_JSON_OBJECT, .inside = members};

bool cg_stackprof_file_read(cg_stackprof_file *file, cg_reading *reading)
{
    cg_json json = {.reading = reading, .context = file, .texts = &file->texts};
    file->mode = CG_NONE;
    return cg_json_read(&json, &document) &&
           (file->has_frames || cg_reading_fail(reading, "expected the member frames, found none"));
}

void cg_stackprof_file_free(cg_stackprof_file *file)
{
    void *arrays[] = {file->frames.items,    file->edges.items,     file->raw.items,
                      file->raw_lines.items, file->stamps_us.items, file->deltas_us.items};
    cg_free_all(arrays, CG_COUNT(arrays));
    cg_pool_free(&file->texts);
}
