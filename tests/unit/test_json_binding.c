/* How the JSON parser stores members in a reader's records. */
#include "formats/input/json.h"
#include "tests/unit/test.h"

typedef struct {
    uint32_t line, column;
} position;

typedef struct {
    cg_id parent, name;
    uint64_t hits;
    position start;
} node;

typedef struct {
    CG_ARRAY(node) nodes;
    cg_id open;
    cg_pool texts;
    cg_error err;
} tree;

static void *current_node(cg_json *json)
{
    tree *read = json->context;
    return &read->nodes.items[read->open];
}

static void *open_node(cg_json *json, void *target)
{
    (void)target;
    tree *read = json->context;
    CG_PUSH(read->nodes, (node){.parent = read->open, .name = CG_NONE});
    read->open = (cg_id)read->nodes.count - 1;
    return current_node(json);
}

static bool close_node(cg_json *json, void *record)
{
    tree *read = json->context;
    const node *closed = record;
    read->open = closed->parent;
    return true;
}

static const cg_json_shape position_members[] = {
    CG_JSON_LINE("line", position, line),
    CG_JSON_LINE("column", position, column),
    {0},
};
static const cg_json_shape node_shape;
static const cg_json_shape node_members[] = {
    CG_JSON_TEXT("name", node, name),
    CG_JSON_COUNT("hits", node, hits),
    CG_JSON_NESTED("start", CG_JSON_OBJECT, node, start, position_members),
    {"children", CG_JSON_ARRAY, .inside = &node_shape},
    {0},
};
static const cg_json_shape node_shape = {
    "a node",          CG_JSON_OBJECT,      .inside = node_members,
    .open = open_node, .close = close_node, .relocate = current_node};

static bool read_tree(tree *read, const char *text)
{
    *read = (tree){.open = CG_NONE};
    cg_reading reading = {.input = cg_input_open_bytes("tree.json", cg_span_of(text)),
                          .err = &read->err};
    cg_json json = {.reading = &reading, .context = read, .texts = &read->texts};
    bool ok = cg_json_read(&json, &node_shape);
    cg_input_close(reading.input);
    return ok;
}

static void free_tree(tree *read)
{
    free(read->nodes.items);
    cg_pool_free(&read->texts);
}

TEST(json_members_reach_their_fields_and_others_are_skipped)
{
    tree read;
    CU_ASSERT_FATAL(read_tree(&read,
                              "{\"start\":{\"column\":7,\"line\":-1},\"hits\":3,"
                              "\"other\":{\"hits\":9},\"name\":\"a\\u0062\",\"children\":null}"));
    const node *root = &read.nodes.items[0];
    CU_ASSERT(read.nodes.count == 1 && root->hits == 3);
    CU_ASSERT(root->start.line == 0 && root->start.column == 7);
    CU_ASSERT(cg_span_is(cg_pool_span(&read.texts, root->name), "ab"));
    free_tree(&read);
}

TEST(a_json_record_is_found_again_after_its_children_have_moved_it)
{
    enum { CHILDREN = 10000 };
    cg_buffer text = {0};
    cg_buffer_add_text(&text, "{\"children\":[");
    for (int i = 1; i <= CHILDREN; i++)
        cg_buffer_format(&text, "{\"children\":[{}],\"hits\":%d}%s", i, i < CHILDREN ? "," : "");
    cg_buffer_add_text(&text, "],\"hits\":5}");
    tree read;
    CU_ASSERT_FATAL(read_tree(&read, text.data) && read.nodes.count == 1 + 2 * CHILDREN);
    CU_ASSERT(read.nodes.items[0].hits == 5);
    for (size_t i = 1; i <= CHILDREN; i++)
        CU_ASSERT(read.nodes.items[2 * i - 1].hits == i && read.nodes.items[2 * i].hits == 0);
    free_tree(&read);
    cg_buffer_free(&text);
}

TEST(a_bad_json_value_is_reported_with_its_key_and_offset)
{
    tree read;
    CU_ASSERT(!read_tree(&read, "{\"hits\":-2}"));
    CU_ASSERT_STRING_EQUAL(read.err.message,
                           "tree.json: byte 8: expected a whole number from 0 for hits, found -2");
    free_tree(&read);
}
