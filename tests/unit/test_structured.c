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

TEST(a_count_of_any_length_is_taken_up_to_any_other_byte)
{
    static const char digits[] = "908172635445362718";
    uint64_t wanted = 0;
    for (size_t length = 1; length < sizeof digits; length++) {
        wanted = wanted * 10 + (uint64_t)(digits[length - 1] - '0');
        for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
            char text[] = "777777777777777777777777777";
            memcpy(text, digits, length);
            text[length] = (char)(cg_is_digit((char)byte) ? ',' : byte);
            cg_span followed = {text, sizeof text - 1}, last = {text, length};
            uint64_t value = 0;
            CU_ASSERT(cg_json_take_count(&followed, &value) && value == wanted);
            CU_ASSERT(followed.data == text + length);
            CU_ASSERT(cg_json_take_count(&last, &value) && value == wanted && !last.length);
        }
    }
}

TEST(a_count_needs_a_digit_and_has_no_leading_zero)
{
    uint64_t value = 1;
    CU_ASSERT(cg_json_take_count(&(cg_span){"0,1,2,3,4", 9}, &value) && value == 0);
    CU_ASSERT(!cg_json_take_count(&(cg_span){"01,2,3,4,", 9}, &value));
    CU_ASSERT(!cg_json_take_count(&(cg_span){",1,2,3,4,", 9}, &value));
    CU_ASSERT(!cg_json_take_count(&(cg_span){"", 0}, &value));
}
