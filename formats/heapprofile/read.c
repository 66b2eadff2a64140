/* formats/heapprofile/read.c: V8's sampling heap profile, a tree of the bytes that are still live.
 */
#include "formats/input/json.h"
#include "formats/names/v8.h"
#include "formats/samples.h"

enum { BYTES }; /* the only metric */
enum { NODE_OPENED = 1, NODE_DONE, NAME, URL, LINE, COLUMN, SIZE };

static const cg_json_shape frame_members[] = {
    {"functionName", CG_JSON_STRING, .done = NAME},
    {"url", CG_JSON_STRING, .done = URL},
    {"lineNumber", CG_JSON_NUMBER, .done = LINE},
    {"columnNumber", CG_JSON_NUMBER, .done = COLUMN},
    {0},
};
static const cg_json_shape child;
static const cg_json_shape node_members[] = {
    {"callFrame", CG_JSON_OBJECT, .inside = frame_members},
    {"selfSize", CG_JSON_NUMBER, .done = SIZE},
    {"children", CG_JSON_ARRAY, .inside = &child, .recursive = true},
    {0},
};
static const cg_json_shape child = {"a node",     CG_JSON_OBJECT, NODE_DONE,
                                    node_members, NODE_OPENED,    .recursive = true};
static const cg_json_shape members[] = {
    /* The inspector's reply to HeapProfiler.stopSampling, saved as it came. */
    {"profile", CG_JSON_OBJECT, .inside = members + 1},
    {"head", CG_JSON_OBJECT, NODE_DONE, node_members, .opened = NODE_OPENED},
    {0},
};
static const cg_json_shape document = {"a heap profile", CG_JSON_OBJECT, .inside = members};

typedef struct {
    cg_id parent, name, url;
    uint32_t line, column;
    cg_cost size;
    cg_id copy;
} node;

/* Members come in any order, so the tree is gathered before it is named. */
typedef struct {
    cg_samples samples;
    CG_ARRAY(node) nodes; /* parents first */
    cg_id open;
    size_t depth;
    cg_pool texts;
} heap;

static bool visit(cg_json *json, int event, cg_span text)
{
    heap *reader = json->context;
    if (event == NODE_OPENED) {
        CG_PUSH(reader->nodes, (node){reader->open, CG_NONE, .url = CG_NONE});
        reader->open = (cg_id)reader->nodes.count - 1;
        return cg_samples_allow_depth(&reader->samples, reader->depth++);
    }
    node *open = &reader->nodes.items[reader->open];
    cg_decimal size;
    switch (event) {
    case NAME:
        open->name = cg_pool_add(&reader->texts, text);
        return true;
    case URL:
        open->url = cg_pool_add(&reader->texts, text);
        return true;
    case LINE:
        return cg_json_position(json, text, 1, &open->line);
    case COLUMN:
        return cg_json_position(json, text, 1, &open->column);
    case SIZE:
        return cg_json_decimal(json, text, &size) &&
               cg_reading_cost(json->reading, BYTES,
                               (cg_decimal){size.whole, .negative = size.negative}, &open->size);
    default:
        reader->open = open->parent;
        reader->depth--;
        return true;
    }
}

static bool add_node(heap *reader, node *stated)
{
    cg_reading *reading = reader->samples.reading;
    cg_span name = cg_pool_span(&reader->texts, stated->name);
    stated->copy = CG_NONE;
    if (stated->parent != CG_NONE || !cg_span_is(name, "(root)")) {
        cg_id master = cg_v8_master(reading, name, cg_pool_span(&reader->texts, stated->url),
                                    stated->line, stated->column);
        cg_id caller =
            stated->parent == CG_NONE ? CG_NONE : reader->nodes.items[stated->parent].copy;
        stated->copy = cg_samples_place(&reader->samples, caller, (cg_frame){.master = master});
        if (stated->copy == CG_NONE)
            return false;
    }
    /* The file does not state its sampling interval, but the lightest node is about one sample. */
    cg_metric *bytes = &reading->profile->metrics.items[BYTES];
    if (stated->size && (bytes->sample_size == 0 || (double)stated->size < bytes->sample_size))
        bytes->sample_size = (double)stated->size;
    return cg_reading_charge(reading, BYTES, stated->copy, stated->size);
}

static bool read_heapprofile(cg_reading *reading)
{
    heap reader = {.samples.reading = reading, .open = CG_NONE};
    cg_json json = {reading, &reader, .visit = visit};
    cg_profile_metric(reading->profile, cg_span_of("bytes"), cg_span_of("bytes"));
    bool ok =
        cg_json_read(&json, &document) &&
        (reader.nodes.count || cg_reading_fail(reading, "expected the member head, found none"));
    for (size_t i = 0; ok && i < reader.nodes.count; i++)
        ok = add_node(&reader, &reader.nodes.items[i]);
    cg_samples_free(&reader.samples);
    cg_pool_free(&reader.texts);
    free(reader.nodes.items);
    return ok;
}

static bool sniff_heapprofile(cg_span head)
{
    return cg_span_find(head, "\"selfSize\"") &&
           (cg_json_has_member(head, "head") || cg_json_has_member(head, "profile"));
}

const cg_format cg_heapprofile_format = {.name = "heapprofile",
                                         .description =
                                             "V8: node --heap-prof, DevTools' allocation sampling",
                                         .family = CG_FAMILY_STACKS,
                                         .sniff = sniff_heapprofile,
                                         .read = read_heapprofile};
