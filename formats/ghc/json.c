/* The JSON of +RTS -pj: a list of cost centres, and a tree that refers to them by id. */
#include <inttypes.h>

#include "formats/ghc/ghc.h"
#include "formats/input/id_table.h"
#include "formats/input/json.h"

typedef struct {
    uint64_t id;
    cg_id label, module, source; /* in `texts` */
    cg_id master; /* CG_NONE until a node refers to it; most centres are never used */
} centre;

typedef struct {
    uint64_t centre_id, offset;
    cg_id parent, copy;
    cg_ghc_node costs;
} node;

typedef struct {
    cg_samples samples;
    cg_pool texts;
    CG_ARRAY(centre) centres;
    CG_ARRAY(node) nodes; /* parents first */
    cg_id open;           /* the innermost node that is being read */
    size_t depth;
    uint64_t tick_us;
} document_reader;

static bool store_program(cg_json *json, cg_span text, void *target)
{
    (void)target;
    json->reading->profile->title = cg_profile_text(json->reading->profile, text);
    return true;
}

static void *open_centre(cg_json *json, void *target)
{
    (void)json;
    document_reader *reader = target;
    CG_PUSH(reader->centres, (centre){0, CG_NONE, CG_NONE, CG_NONE, CG_NONE});
    return &reader->centres.items[reader->centres.count - 1];
}

static void *current_node(cg_json *json)
{
    document_reader *reader = json->context;
    return &reader->nodes.items[reader->open];
}

static void *open_node(cg_json *json, void *target)
{
    (void)target;
    document_reader *reader = json->context;
    CG_PUSH(reader->nodes, (node){.offset = cg_json_offset(json), .parent = reader->open});
    reader->open = (cg_id)reader->nodes.count - 1;
    return cg_samples_allow_depth(&reader->samples, ++reader->depth) ? current_node(json) : NULL;
}

static bool close_node(cg_json *json, void *record)
{
    document_reader *reader = json->context;
    const node *closed = record;
    reader->open = closed->parent;
    reader->depth--;
    return true;
}

static const cg_json_shape centre_members[] = {
    CG_JSON_COUNT("id", centre, id),
    CG_JSON_TEXT("label", centre, label),
    CG_JSON_TEXT("module", centre, module),
    CG_JSON_TEXT("src_loc", centre, source),
    {0},
};
static const cg_json_shape centre_shape = {"a cost centre", CG_JSON_OBJECT,
                                           .inside = centre_members, .open = open_centre};
static const cg_json_shape child;
static const cg_json_shape node_members[] = {
    CG_JSON_COUNT("id", node, centre_id),
    CG_JSON_COUNT("entries", node, costs.entries),
    CG_JSON_COUNT("ticks", node, costs.ticks),
    CG_JSON_COUNT("alloc", node, costs.alloc),
    {"children", CG_JSON_ARRAY, .inside = &child, .recursive = true},
    {0},
};
static const cg_json_shape child = {
    "a node",          CG_JSON_OBJECT,      .inside = node_members,
    .open = open_node, .close = close_node, .relocate = current_node,
    .recursive = true};
static const cg_json_shape members[] = {
    {"program", CG_JSON_STRING, .store = store_program},
    CG_JSON_COUNT("tick_interval", document_reader, tick_us),
    {"cost_centres", CG_JSON_ARRAY, .inside = &centre_shape},
    {"profile", CG_JSON_OBJECT, .inside = node_members, .open = open_node, .close = close_node,
     .relocate = current_node},
    {0},
};
static const cg_json_shape document = {"a GHC profile", CG_JSON_OBJECT, .inside = members};

static bool add_node(document_reader *reader, cg_id_table *places, node *stated)
{
    cg_reading *reading = reader->samples.reading;
    cg_id place = cg_id_table_get(places, stated->centre_id);
    if (place == CG_NONE)
        return cg_reading_fail_at_byte(reading, stated->offset,
                                       "expected the id of a cost centre, found %" PRIu64,
                                       stated->centre_id);
    centre *named = &reader->centres.items[place];
    if (named->master == CG_NONE)
        named->master = cg_ghc_master(reading, cg_pool_span(&reader->texts, named->label),
                                      cg_pool_span(&reader->texts, named->module),
                                      cg_pool_span(&reader->texts, named->source));
    stated->costs.master = named->master;
    cg_id caller = stated->parent == CG_NONE ? CG_NONE : reader->nodes.items[stated->parent].copy;
    stated->copy = cg_ghc_add_node(&reader->samples, caller, &stated->costs);
    return stated->copy != CG_NONE;
}

bool cg_ghc_read_json(cg_reading *reading)
{
    document_reader reader = {.samples.reading = reading, .open = CG_NONE};
    cg_json json = {.reading = reading, .context = &reader, .texts = &reader.texts};
    bool ok =
        cg_json_read(&json, &document) &&
        (reader.nodes.count || cg_reading_fail(reading, "expected the member profile, found none"));
    if (reader.tick_us <= UINT32_MAX)
        reading->profile->metrics.items[CG_GHC_TICKS].tick_ns = reader.tick_us * 1000;
    cg_id_table places = cg_id_table_new(reader.centres.count);
    for (cg_id i = 0; i < reader.centres.count; i++)
        cg_id_table_put(&places, reader.centres.items[i].id, i);
    for (size_t i = 0; ok && i < reader.nodes.count; i++)
        ok = add_node(&reader, &places, &reader.nodes.items[i]);
    cg_id_table_free(&places);
    cg_samples_free(&reader.samples);
    cg_pool_free(&reader.texts);
    free(reader.centres.items);
    free(reader.nodes.items);
    return ok;
}
