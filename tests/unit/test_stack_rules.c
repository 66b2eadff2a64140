/* Stack costs where only arcs are known. */
#include "tests/unit/test.h"

#include "cg/graph/graph.h"

/* main (1) -> even (10) <-> odd (20) -> leaf (30). The arcs in the cycle count every level. */
static cg_profile *mutual_recursion(cg_stack_rule rule)
{
    static const char *const names[] = {"main", "even", "odd", "leaf"};
    static const cg_cost self[] = {1, 10, 20, 30};
    static const cg_id arcs[][3] = {{0, 1, 60}, {1, 2, 150}, {2, 1, 100}, {2, 3, 30}};
    cg_profile *profile = cg_profile_new("test", CG_FAMILY_ARCS);
    profile->stack_rule = rule;
    cg_profile_metric(profile, cg_span_of("cost"), cg_span_of("count"));
    for (cg_id i = 0; i < 4; i++) {
        cg_profile_master(profile, &(cg_function){.name = cg_span_of(names[i])});
        cg_profile_charge(profile, 0, cg_profile_copy(profile, CG_NONE, i, (cg_span){0}), self[i]);
    }
    for (cg_id i = 0; i < 4; i++)
        cg_column_add(&profile->metrics.items[0].arc,
                      cg_profile_arc(profile, arcs[i][0], arcs[i][1], CG_EDGE_CALL), arcs[i][2]);
    return profile;
}

static void assert_stacks(cg_stack_rule rule, const char *group, const char *expected)
{
    cg_error err;
    cg_buffer text = {0};
    cg_profile *profile = mutual_recursion(rule);
    cg_graph *graph = cg_graph_new(profile, &(cg_graph_options){.group = group}, &err);
    for (size_t i = 0; i < graph->nodes.count; i++)
        cg_buffer_format(&text, "%s=%s ", graph->nodes.items[i].name,
                         cg_amount_percent(graph->nodes.items[i].stack, 100, 0).text);
    ASSERT_TEXT(text.data, expected);
    cg_buffer_free(&text);
    cg_graph_free(graph);
    cg_profile_free(profile);
}

TEST(a_cycle_is_capped_at_its_own_cost_and_marked)
{
    assert_stacks(CG_STACK_ARCS, NULL, "even=~60% leaf=30% main=61% odd=~60% ");
}

TEST(guessed_arcs_make_every_stack_cost_an_estimate)
{
    assert_stacks(CG_STACK_GUESSED, NULL, "even=~60% leaf=~30% main=~61% odd=~60% ");
}

TEST(no_stack_cost_passes_the_total)
{
    assert_stacks(CG_STACK_OUTERMOST, NULL, "even=~61% leaf=30% main=61% odd=~61% ");
}

TEST(a_group_of_arcs_has_an_estimated_stack_cost)
{
    assert_stacks(CG_STACK_ARCS, "file", "(unknown)=~61% ");
}
