/* Ids, and the pairing of functions between builds. */
#include "tests/unit/test.h"

#include "cg/graph/graph.h"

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
        cg_profile_frame(profile, CG_NONE, cg_profile_master(profile, &function), CG_NONE,
                         CG_EDGE_CALL);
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

TEST(a_lambda_is_known_by_the_function_before_it)
{
    static const place places[] = {{"<lambda>", "a.py", NULL, 1},  {"load", "a.py", NULL, 3},
                                   {"<lambda>", "a.py", NULL, 5},  {"save", "a.py", NULL, 9},
                                   {"<lambda>", "a.py", NULL, 12}, {"<lambda>", "a.py", NULL, 10}};
    static const char *const ids[] = {"<lambda> (a.py)",
                                      "load",
                                      "<lambda> (a.py) after load",
                                      "save",
                                      "<lambda> (a.py) after save#2",
                                      "<lambda> (a.py) after save"};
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
