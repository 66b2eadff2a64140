/* formats/heapprofile/read.c: V8's sampling heap profile, a tree of the bytes that are still live.
 */
#include "formats/samples.h"
#include "formats/source_map/origins.h"

enum { BYTES }; /* the only metric */

typedef struct {
    cg_id parent;
    cg_v8_function function;
    cg_cost size;
    cg_id copy;
} node;

/* Members come in any order, so a node's children can precede its name. The whole tree is therefore
 * read before any of it is added to the profile. */
typedef struct {
    cg_samples samples;
    CG_ARRAY(node) nodes; /* parents first */
    cg_id open;           /* the innermost node that is being read */
    size_t depth;
    cg_pool texts;
} heap;

static void *current_node(cg_json *json)
{
    heap *reader = json->context;
    return &reader->nodes.items[reader->open];
}

static void *open_node(cg_json *json, void *target)
{
    (void)target;
    heap *reader = json->context;
    CG_PUSH(reader->nodes, (node){.parent = reader->open, .function = CG_V8_NO_FUNCTION});
    reader->open = (cg_id)reader->nodes.count - 1;
    return cg_samples_allow_depth(&reader->samples, reader->depth++) ? current_node(json) : NULL;
}

static bool close_node(cg_json *json, void *record)
{
    heap *reader = json->context;
    const node *closed = record;
    reader->open = closed->parent;
    reader->depth--;
    return true;
}

static bool store_size(cg_json *json, cg_span text, void *target)
{
    cg_decimal size;
    if (!cg_json_decimal(json, text, &size))
        return false;
    size.billionths = 0; /* whole bytes */
    return cg_reading_cost(json->reading, BYTES, size, target);
}

static const cg_json_shape child;
static const cg_json_shape node_members[] = {
    CG_JSON_NESTED("callFrame", CG_JSON_OBJECT, node, function, cg_v8_call_frame_members),
    CG_JSON_FIELD("selfSize", CG_JSON_NUMBER, node, size, store_size),
    {"children", CG_JSON_ARRAY, .inside = &child, .recursive = true},
    {0},
};
static const cg_json_shape child = {
    "a node",          CG_JSON_OBJECT,      .inside = node_members,
    .open = open_node, .close = close_node, .relocate = current_node,
    .recursive = true};
static const cg_json_shape members[] = {
    /* The inspector's reply to HeapProfiler.stopSampling wraps the head in this member. */
    {"profile", CG_JSON_OBJECT, .inside = members + 1},
    {"head", CG_JSON_OBJECT, .inside = node_members, .open = open_node, .close = close_node,
     .relocate = current_node},
    {0},
};
static const cg_json_shape document = {"a heap profile", CG_JSON_OBJECT, .inside = members};

static bool add_node(heap *reader, const cg_origins *origins, node *stated)
{
    cg_reading *reading = reader->samples.reading;
    cg_span name = cg_pool_span(&reader->texts, stated->function.name);
    stated->copy = CG_NONE;
    if (stated->parent != CG_NONE || !cg_span_is(name, "(root)")) {
        cg_id master = cg_origins_master(origins, &stated->function);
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

static bool add_nodes(heap *reader)
{
    size_t count = reader->nodes.count;
    cg_v8_function *functions = CG_NEW(cg_v8_function, count);
    for (size_t i = 0; i < count; i++)
        functions[i] = reader->nodes.items[i].function;
    cg_origins origins = cg_origins_find(reader->samples.reading, &reader->texts, functions, count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_node(reader, &origins, &reader->nodes.items[i]);
    free(origins.scripts);
    free(functions);
    return ok;
}

static bool read_heapprofile(cg_reading *reading)
{
    heap reader = {.samples.reading = reading, .open = CG_NONE};
    cg_json json = {.reading = reading, .context = &reader, .texts = &reader.texts};
    cg_profile_metric(reading->profile, cg_span_of("bytes"), cg_span_of("bytes"));
    bool ok =
        cg_json_read(&json, &document) &&
        (reader.nodes.count || cg_reading_fail(reading, "expected the member head, found none"));
    ok = ok && add_nodes(&reader);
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
