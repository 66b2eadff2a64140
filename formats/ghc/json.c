/* The JSON of +RTS -pj: a list of cost centres, and a tree that refers to them by id. */
#include <inttypes.h>

#include "formats/ghc/ghc.h"
#include "formats/input/id_table.h"
#include "formats/input/json.h"

enum { PROGRAM = 1, CENTRE_DONE, CENTRE_ID, LABEL, MODULE, SOURCE };
enum { NODE_OPENED = SOURCE + 1, NODE_DONE, NODE_ID, ENTRIES, TICKS, ALLOC };

static const cg_json_shape centre_members[] = {
    {"id", CG_JSON_NUMBER, .done = CENTRE_ID},
    {"label", CG_JSON_STRING, .done = LABEL},
    {"module", CG_JSON_STRING, .done = MODULE},
    {"src_loc", CG_JSON_STRING, .done = SOURCE},
    {0},
};
static const cg_json_shape centre_shape = {"a cost centre", CG_JSON_OBJECT, CENTRE_DONE,
                                           .inside = centre_members};
static const cg_json_shape child;
static const cg_json_shape node_members[] = {
    {"id", CG_JSON_NUMBER, .done = NODE_ID},
    {"entries", CG_JSON_NUMBER, .done = ENTRIES},
    {"ticks", CG_JSON_NUMBER, .done = TICKS},
    {"alloc", CG_JSON_NUMBER, .done = ALLOC},
    {"children", CG_JSON_ARRAY, .inside = &child, .recursive = true},
    {0},
};
static const cg_json_shape child = {"a node",     CG_JSON_OBJECT, NODE_DONE,
                                    node_members, NODE_OPENED,    .recursive = true};
static const cg_json_shape members[] = {
    {"program", CG_JSON_STRING, .done = PROGRAM},
    {"cost_centres", CG_JSON_ARRAY, .inside = &centre_shape},
    {"profile", CG_JSON_OBJECT, NODE_DONE, node_members, .opened = NODE_OPENED},
    {0},
};
static const cg_json_shape document = {"a GHC profile", CG_JSON_OBJECT, .inside = members};

typedef struct {
    uint64_t id;
    cg_id label, module, source; /* in `texts` */
    cg_id master;                /* CG_NONE until the tree uses it, as it does few */
} centre;

static const centre no_centre = {0, CG_NONE, CG_NONE, CG_NONE, CG_NONE};

typedef struct {
    uint64_t centre_id, offset;
    cg_id parent, copy;
    cg_ghc_node costs;
} node;

typedef struct {
    cg_samples samples;
    cg_pool texts;
    centre next_centre;
    CG_ARRAY(centre) centres;
    CG_ARRAY(node) nodes; /* parents first */
    cg_id open;
    size_t depth;
} document_reader;

static bool visit_node(document_reader *reader, cg_json *json, int event, cg_span text)
{
    node *open = &reader->nodes.items[reader->open];
    switch (event) {
    case NODE_ID:
        return cg_json_count(json, text, &open->centre_id);
    case ENTRIES:
        return cg_json_count(json, text, &open->costs.entries);
    case TICKS:
        return cg_json_count(json, text, &open->costs.ticks);
    case ALLOC:
        return cg_json_count(json, text, &open->costs.alloc);
    default:
        reader->open = open->parent;
        reader->depth--;
        return true;
    }
}

static bool visit(cg_json *json, int event, cg_span text)
{
    document_reader *reader = json->context;
    switch (event) {
    case PROGRAM:
        json->reading->profile->title = cg_profile_text(json->reading->profile, text);
        return true;
    case CENTRE_ID:
        return cg_json_count(json, text, &reader->next_centre.id);
    case LABEL:
        reader->next_centre.label = cg_pool_add(&reader->texts, text);
        return true;
    case MODULE:
        reader->next_centre.module = cg_pool_add(&reader->texts, text);
        return true;
    case SOURCE:
        reader->next_centre.source = cg_pool_add(&reader->texts, text);
        return true;
    case CENTRE_DONE:
        CG_PUSH(reader->centres, reader->next_centre);
        reader->next_centre = no_centre;
        return true;
    case NODE_OPENED:
        CG_PUSH(reader->nodes, (node){.offset = cg_json_offset(json), .parent = reader->open});
        reader->open = (cg_id)reader->nodes.count - 1;
        return cg_samples_allow_depth(&reader->samples, ++reader->depth);
    default:
        return visit_node(reader, json, event, text);
    }
}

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
    document_reader reader = {
        .samples.reading = reading, .next_centre = no_centre, .open = CG_NONE};
    cg_json json = {reading, &reader, .visit = visit};
    bool ok =
        cg_json_read(&json, &document) &&
        (reader.nodes.count || cg_reading_fail(reading, "expected the member profile, found none"));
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
