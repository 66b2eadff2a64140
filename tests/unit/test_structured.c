/* The parts under the readers of protobuf and JSON. */
#include "formats/input/id_table.h"
#include "formats/input/json.h"
#include "formats/input/protobuf.h"
#include "tests/unit/test.h"

TEST(varints_of_every_length_are_read_and_refused_when_cut)
{
    for (unsigned bits = 1; bits <= 64; bits++) {
        uint64_t wanted = UINT64_MAX >> (64 - bits), value = 0;
        char bytes[12] = {0};
        size_t length = 0;
        for (uint64_t rest = wanted; rest; rest >>= 7)
            bytes[length++] = (char)((rest & 0x7f) | (rest > 0x7f ? 0x80 : 0));
        bytes[length] = '\xff';
        cg_span followed = {bytes, length + 1}, cut = {bytes, length - 1};
        CU_ASSERT(cg_protobuf_take_varint(&followed, &value));
        ASSERT_NUMBER(value, wanted);
        ASSERT_NUMBER(followed.length, 1);
        CU_ASSERT(!cg_protobuf_take_varint(&cut, &value));
    }
}

TEST(ids_may_be_dense_or_sparse)
{
    const uint64_t ids[] = {2, UINT64_MAX, 0, 1000};
    cg_id_table table = cg_id_table_new(CG_COUNT(ids));
    for (cg_id place = 0; place < CG_COUNT(ids); place++)
        CU_ASSERT(cg_id_table_put(&table, ids[place], place));
    for (cg_id place = 0; place < CG_COUNT(ids); place++) {
        CU_ASSERT(!cg_id_table_put(&table, ids[place], 9));
        ASSERT_NUMBER(cg_id_table_get(&table, ids[place]), place);
    }
    ASSERT_NUMBER(cg_id_table_get(&table, 1), CG_NONE);
    ASSERT_NUMBER(cg_id_table_get(&table, 999), CG_NONE);
    cg_id_table_free(&table);
}

static bool has_nodes(const char *head)
{
    return cg_json_has_member(cg_span_of(head), "nodes");
}

TEST(only_a_top_level_key_is_a_member)
{
    CU_ASSERT(has_nodes(" {\n\"nodes\": [1,"));
    CU_ASSERT(has_nodes("{\"a\":[{\"b\":\"]\\\"\"}], \"nodes\""));
    CU_ASSERT(!has_nodes("{\"a\":\"nodes\"}"));
    CU_ASSERT(!has_nodes("{\"a\":{\"b\":1,\"nodes\":[]}}"));
    CU_ASSERT(!has_nodes("{\"a\":1},\"nodes\""));
    CU_ASSERT(!has_nodes("[\"nodes\"]"));
    CU_ASSERT(!has_nodes("{\"nodes\\"));
}
