#include "formats/stackprof/file.h"

#include "formats/input/json.h"

enum { TOTAL = 1, FRAMES, RAW, RAW_LINE, STAMP, DELTA, FRAME_ID };
enum { NAME = FRAME_ID + 1, FILE_NAME, LINE, SAMPLES, TOTAL_SAMPLES, CALLEE_ID, EDGE_SAMPLES };

static const cg_json_shape edge_members[] = {
    {"an edge", CG_JSON_NUMBER, EDGE_SAMPLES, .any_key = CALLEE_ID},
    {0},
};
static const cg_json_shape frame_members[] = {
    {"name", CG_JSON_STRING, .done = NAME},
    {"file", CG_JSON_STRING, .done = FILE_NAME},
    {"line", CG_JSON_NUMBER, .done = LINE},
    {"samples", CG_JSON_NUMBER, .done = SAMPLES},
    {"total_samples", CG_JSON_NUMBER, .done = TOTAL_SAMPLES},
    {"edges", CG_JSON_OBJECT, .inside = edge_members},
    {0},
};
static const cg_json_shape frames_members[] = {
    {"a frame", CG_JSON_OBJECT, .inside = frame_members, .any_key = FRAME_ID},
    {0},
};
static const cg_json_shape raw = {"an item of raw", CG_JSON_NUMBER, .done = RAW};
static const cg_json_shape raw_line = {"a line", CG_JSON_NUMBER, .done = RAW_LINE};
static const cg_json_shape stamp = {"a sample's time", CG_JSON_NUMBER, .done = STAMP};
static const cg_json_shape delta = {"a sample's time", CG_JSON_NUMBER, .done = DELTA};
static const cg_json_shape members[] = {
    {"samples", CG_JSON_NUMBER, .done = TOTAL},
    {"frames", CG_JSON_OBJECT, FRAMES, .inside = frames_members},
    {"raw", CG_JSON_ARRAY, .inside = &raw},
    {"raw_lines", CG_JSON_ARRAY, .inside = &raw_line},
    {"raw_sample_timestamps", CG_JSON_ARRAY, .inside = &stamp},
    {"raw_timestamp_deltas", CG_JSON_ARRAY, .inside = &delta},
    {0},
};
static const cg_json_shape document = {"a stackprof profile", CG_JSON_OBJECT, .inside = members};

static bool take_id(cg_json *json, cg_span key, uint64_t *id)
{
    return cg_span_to_u64(key, id) ||
           cg_json_fail(json, "expected a frame's id, found '%.*s'", CG_SHOW(key));
}

static bool visit_frame(cg_stackprof_file *file, cg_json *json, int event, cg_span text)
{
    cg_id place = (cg_id)file->frames.count - 1;
    cg_stackprof_frame *frame = &file->frames.items[place];
    switch (event) {
    case NAME:
        frame->name = cg_pool_add(&file->texts, text);
        return true;
    case FILE_NAME:
        frame->file = cg_pool_add(&file->texts, text);
        return true;
    case LINE:
        return cg_json_position(json, text, 0, &frame->line);
    case SAMPLES:
        return cg_json_count(json, text, &frame->samples);
    case TOTAL_SAMPLES:
        return cg_json_count(json, text, &frame->total_samples);
    case CALLEE_ID:
        CG_PUSH(file->edges, (cg_stackprof_edge){.caller = place});
        return take_id(json, text, &file->edges.items[file->edges.count - 1].callee_id);
    default:
        return cg_json_count(json, text, &file->edges.items[file->edges.count - 1].samples);
    }
}

/* A clock that went back, or a line that is none, counts as 0. */
static bool add_number(cg_json *json, cg_span text, cg_stackprof_numbers *list)
{
    cg_decimal number;
    if (!cg_json_decimal(json, text, &number))
        return false;
    CG_PUSH(*list, number.negative ? 0 : number.whole);
    return true;
}

static bool visit(cg_json *json, int event, cg_span text)
{
    cg_stackprof_file *file = json->context;
    const cg_read_options *options = json->reading->options;
    switch (event) {
    case TOTAL:
        return cg_json_count(json, text, &file->samples);
    case FRAMES:
        file->has_frames = true;
        return true;
    case RAW:
        CG_PUSH(file->raw, 0);
        return cg_json_count(json, text, &file->raw.items[file->raw.count - 1]);
    case RAW_LINE:
        return !options->want_lines || add_number(json, text, &file->raw_lines);
    case STAMP:
        return !options->until_ns || add_number(json, text, &file->stamps_us);
    case DELTA:
        return !options->until_ns || add_number(json, text, &file->deltas_us);
    case FRAME_ID:
        CG_PUSH(file->frames, (cg_stackprof_frame){.name = CG_NONE, .file = CG_NONE});
        return take_id(json, text, &file->frames.items[file->frames.count - 1].id);
    default:
        return visit_frame(file, json, event, text);
    }
}

bool cg_stackprof_file_read(cg_stackprof_file *file, cg_reading *reading)
{
    cg_json json = {reading, file, .visit = visit};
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
