#include "tests/unit/test.h"

#include "cg/profile/pairing/pairing.h"

typedef struct {
    const char *name, *file, *module;
    uint32_t line;
} place;

static cg_run run_of(const place *places, size_t count, cg_side side)
{
    cg_profile *profile = cg_profile_new("test", CG_FAMILY_STACKS);
    for (size_t i = 0; i < count; i++)
        cg_profile_master(profile, &(cg_function){.name = cg_span_of(places[i].name),
                                                  .file = cg_span_of(places[i].file),
                                                  .module = cg_span_of(places[i].module),
                                                  .variant = places[i].line,
                                                  .line = places[i].line});
    return (cg_run){.profile = profile, .side = side};
}

/* `expected` is by old function: the index of the new one. */
static void assert_pairs(const place *old, size_t old_count, const place *new, size_t new_count,
                         const cg_id *expected)
{
    cg_run runs[] = {run_of(old, old_count, CG_SIDE_BASE), run_of(new, new_count, CG_SIDE_NEW)};
    cg_profile *sum = cg_profile_new("test", CG_FAMILY_STACKS);
    cg_pair_functions(runs, 2, sum);
    for (size_t i = 0; i < old_count; i++) {
        cg_id partner = CG_NONE;
        for (cg_id j = 0; j < new_count; j++)
            partner = runs[1].functions[j] == runs[0].functions[i] ? j : partner;
        ASSERT_NUMBER(partner, expected[i]);
    }
    for (size_t i = 0; i < 2; i++) {
        cg_profile_free(runs[i].profile);
        free(runs[i].functions);
    }
    cg_profile_free(sum);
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

enum { MOST_LINES = 6 };
typedef uint32_t lines[MOST_LINES]; /* a 0 ends them */

/* The last of each side is a function without namesakes, on the line given, if that is not 0. */
static void assert_lambdas(const lines old, const lines new, uint32_t old_last, uint32_t new_last,
                           const cg_id *expected)
{
    const uint32_t *rows[] = {old, new}, lasts[] = {old_last, new_last};
    place places[2][MOST_LINES + 1];
    size_t counts[2] = {0};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < MOST_LINES && rows[side][i]; i++)
            places[side][counts[side]++] = (place){"fn", "a.py", NULL, rows[side][i]};
        if (lasts[side])
            places[side][counts[side]++] = (place){"main", "a.py", NULL, lasts[side]};
    }
    assert_pairs(places[0], counts[0], places[1], counts[1], expected);
}

TEST(namesakes_follow_the_edits_above_them)
{
    assert_lambdas((lines){10, 20}, (lines){20, 30}, 0, 0, (cg_id[]){0, 1});
    assert_lambdas((lines){10, 20}, (lines){12, 27}, 0, 0, (cg_id[]){0, 1});
    assert_lambdas((lines){10, 20}, (lines){10, 20, 30}, 0, 0, (cg_id[]){0, 1});
    assert_lambdas((lines){10, 20}, (lines){10, 13, 23}, 0, 0, (cg_id[]){1, 2});
    assert_lambdas((lines){10, 13, 23}, (lines){10, 20}, 0, 0, (cg_id[]){CG_NONE, 0, 1});
    assert_lambdas((lines){5, 9, 20, 31, 47}, (lines){5, 9, 14, 24, 35, 51}, 0, 0,
                   (cg_id[]){0, 1, 3, 4, 5});
}

TEST(namesakes_that_a_run_missed_do_not_shift_the_others)
{
    assert_lambdas((lines){1, 5, 9}, (lines){5, 9}, 0, 0, (cg_id[]){CG_NONE, 0, 1});
    assert_lambdas((lines){10, 20}, (lines){5, 10}, 0, 0, (cg_id[]){1, CG_NONE});
}

TEST(a_function_below_tells_a_move_from_a_miss)
{
    assert_lambdas((lines){10, 11, 12}, (lines){11, 12, 13}, 50, 51, (cg_id[]){0, 1, 2, 3});
    assert_lambdas((lines){10, 11, 12}, (lines){11, 12, 13}, 50, 50, (cg_id[]){CG_NONE, 0, 1, 3});
}
