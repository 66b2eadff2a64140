/* Ids, and the pairing of functions between builds. */
#include "tests/unit/test.h"

#include "cg/graph/graph.h"
#include "cg/profile/alignment.h"
#include "cg/profile/pairing.h"

typedef struct {
    const char *name, *file, *module;
    uint32_t line;
} place;

static cg_profile *profile_of(const place *places, size_t count)
{
    cg_profile *profile = cg_profile_new("test", CG_FAMILY_STACKS);
    cg_profile_metric(profile, cg_span_of("samples"), cg_span_of("count"));
    for (size_t i = 0; i < count; i++) {
        cg_function function = {cg_span_of(places[i].name), cg_span_of(places[i].file),
                                cg_span_of(places[i].module), .variant = places[i].line,
                                .line = places[i].line};
        cg_profile_frame(profile, CG_NONE, cg_profile_master(profile, &function), CG_EDGE_CALL);
    }
    return profile;
}

static void assert_ids(const place *places, const char *const *expected, size_t count)
{
    cg_error err;
    cg_profile *profile = profile_of(places, count);
    cg_graph *graph = cg_graph_new(profile, &(cg_graph_options){0}, &err);
    for (size_t i = 0; i < count; i++)
        ASSERT_TEXT(graph->nodes.items[graph->node_of[i]].id, expected[i]);
    cg_graph_free(graph);
    cg_profile_free(profile);
}

TEST(a_repeated_name_gets_its_file_then_its_module_then_a_number)
{
    static const place places[] = {{"main", "src/a.c", "app", 1}, {"init", "src/a.c", "app", 9},
                                   {"init", "src/b.c", "app", 9}, {"_start", NULL, "/lib/ld.so", 0},
                                   {"_start", NULL, "app", 0},    {"fn", "a.c", "app", 30},
                                   {"fn", "a.c", "app", 4}};
    static const char *const ids[] = {"main",         "init (a.c)", "init (b.c)", "_start [ld.so]",
                                      "_start [app]", "fn (a.c)#2", "fn (a.c)#1"};
    assert_ids(places, ids, CG_COUNT(ids));
}

TEST(ids_stay_apart_and_fit_for_dot)
{
    static const place places[] = {{.name = "a\x01"}, {.name = "a\x02"},    {.name = "a\ufffd#1"},
                                   {.name = "end\\"}, {.name = "even\\\\"}, {.name = ""}};
    static const char *const ids[] = {"a\ufffd#1", "a\ufffd#2", "a\ufffd#1~2",
                                      "end\\ ",    "even\\\\",  "(unnamed)"};
    assert_ids(places, ids, CG_COUNT(ids));
}

static void assert_pairs(const place *old, size_t old_count, const place *new, size_t new_count,
                         const cg_id *expected)
{
    cg_profile *base = profile_of(old, old_count), *profile = profile_of(new, new_count);
    cg_id *partners = cg_pair_masters(profile, base);
    for (size_t i = 0; i < old_count; i++)
        ASSERT_NUMBER(partners[i], expected[i]);
    free(partners);
    cg_profile_free(base);
    cg_profile_free(profile);
}

TEST(functions_pair_although_lines_folders_and_programs_moved)
{
    static const place old[] = {{"fn", "/v1/a.c", "app-1", 10},  {"fn", "/v1/a.c", "app-1", 20},
                                {"init", "/v1/a.c", "app-1", 1}, {"init", "/v1/b.c", "app-1", 1},
                                {"moved", "a.c", "app-1", 5},    {"_start", NULL, "app-1", 0},
                                {"_start", NULL, "ld.so", 0}};
    static const place new[] = {{"fn", "/v2/a.c", "z-2", 30},  {"fn", "/v2/a.c", "z-2", 20},
                                {"init", "/v2/b.c", "z-2", 7}, {"init", "/v2/c.c", "z-2", 1},
                                {"moved", "b.c", "z-2", 9},    {"_start", NULL, "ld.so", 0},
                                {"_start", NULL, "z-2", 0}};
    assert_pairs(old, CG_COUNT(old), new, CG_COUNT(new), (cg_id[]){1, 0, CG_NONE, 2, 4, 6, 5});
}

TEST(functions_named_by_address_pair_within_their_module)
{
    static const place old[] = {
        {"0x10", NULL, "app", 0}, {"0x20", NULL, "app", 0}, {"0x10", NULL, "ld.so", 0}};
    static const place new[] = {
        {"0x18", NULL, "ld.so", 0}, {"0x20", NULL, "app", 0}, {"0x30", NULL, "app", 0}};
    assert_pairs(old, 3, new, 3, (cg_id[]){1, 2, 0});
    assert_pairs(old, 2, new, 2, (cg_id[]){CG_NONE, 1});
}

TEST(namesakes_pair_by_as_much_of_their_path_as_has_stayed)
{
    static const place old[] = {{"new", "/v1/lexer/mod.rs", NULL, 10},
                                {"new", "/v1/parser/mod.rs", NULL, 20}};
    static const place new[] = {{"new", "/v2/ast/mod.rs", NULL, 1},
                                {"new", "/v2/parser/mod.rs", NULL, 20},
                                {"new", "/v2/lexer/mod.rs", NULL, 30}};
    assert_pairs(old, 2, new, 3, (cg_id[]){2, 1});
}

/* Each row is a line and a percentage; a line of 0 ends the list. */
static void assert_aligned(const uint32_t (*old)[2], const uint32_t (*new)[2],
                           const cg_id *expected)
{
    const uint32_t(*rows[])[2] = {old, new};
    cg_master masters[2][4];
    cg_namesake items[2][4];
    size_t counts[2] = {0};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; rows[side][i][0]; i = ++counts[side]) {
            masters[side][i] = (cg_master){.name = "fn", .line = rows[side][i][0]};
            items[side][i] = (cg_namesake){&masters[side][i], rows[side][i][1]};
        }
    }
    cg_id *partners = cg_align_namesakes((cg_namesakes){items[0], counts[0]},
                                         (cg_namesakes){items[1], counts[1]});
    for (size_t i = 0; i < counts[0]; i++)
        ASSERT_NUMBER(partners[i], expected[i]);
    free(partners);
}

TEST(costs_overrule_the_order_only_where_it_plainly_pairs_strangers)
{
    static const uint32_t two[][2] = {{10, 80}, {20, 10}, {0}};
    static const uint32_t moved[][2] = {{20, 80}, {30, 10}, {0}};
    static const uint32_t swapped[][2] = {{10, 10}, {20, 80}, {0}};
    static const uint32_t inserted[][2] = {{10, 0}, {13, 80}, {23, 10}, {0}};
    static const uint32_t resampled[][2] = {{5, 1}, {10, 80}, {0}};
    assert_aligned(two, moved, (cg_id[]){0, 1});
    assert_aligned(two, swapped, (cg_id[]){0, 1});
    assert_aligned(two, inserted, (cg_id[]){1, 2});
    assert_aligned(inserted, two, (cg_id[]){CG_NONE, 0, 1});
    assert_aligned(two, resampled, (cg_id[]){1, CG_NONE});
}

TEST(anonymous_functions_that_a_run_missed_do_not_shift_the_others)
{
    static const place old[] = {
        {"fn", "a.js", NULL, 1}, {"fn", "a.js", NULL, 5}, {"fn", "a.js", NULL, 9}};
    assert_pairs(old, 3, old + 1, 2, (cg_id[]){CG_NONE, 0, 1});
}
