#include "tests/unit/test.h"

#include <math.h>

#include "cg/compare/compare.h"
#include "cg/compare/noise.h"
#include "predicates/predicate.h"

TEST(bounds_match_the_tables)
{
    CU_ASSERT_DOUBLE_EQUAL(cg_normal_bound(0.025), 1.960, 0.001);
    CU_ASSERT_DOUBLE_EQUAL(cg_normal_bound(0.0005), 3.291, 0.001);
    CU_ASSERT_DOUBLE_EQUAL(cg_student_bound(1.960, 8), 2.306, 0.02);
    CU_ASSERT_DOUBLE_EQUAL(cg_student_bound(3.291, 8), 5.041, 0.1);
    CU_ASSERT_DOUBLE_EQUAL(cg_student_bound(3.291, 1e7), 3.291, 0.001);
}

enum { LEAVES = 100, BRANCHES = 10, SAMPLES = 5000 };

/* main calls ten branches, which call a hundred leaves. Leaf 0 has 5% of the cost, and the others
 * share the rest by Zipf's law. A timer fires at random, so the number of samples varies too. */
static cg_profile *simulate_run(uint64_t *random, double factor_of_leaf_0)
{
    double harmonic = 0;
    for (int leaf = 1; leaf < LEAVES; leaf++)
        harmonic += 1.0 / leaf;
    cg_buffer folded = {0};
    for (int leaf = 0; leaf < LEAVES; leaf++) {
        double mean = SAMPLES * (leaf ? 0.95 / leaf / harmonic : 0.05 * factor_of_leaf_0);
        int samples = -1;
        for (double time = 0; time < mean; samples++)
            time -= log((test_random(random, UINT32_MAX) + 1.0) / UINT32_MAX);
        if (samples)
            cg_buffer_format(&folded, "main;branch%d;leaf%d %d\n", leaf % BRANCHES, leaf, samples);
    }
    cg_profile *profile = test_stacks(folded.data);
    cg_buffer_free(&folded);
    return profile;
}

static bool gate_fires(uint64_t *random, double factor_of_leaf_0, const char *expression)
{
    cg_runs runs = {0};
    cg_runs_add(&runs, simulate_run(random, 1), CG_SIDE_BASE);
    cg_runs_add(&runs, simulate_run(random, factor_of_leaf_0), CG_SIDE_NEW);
    cg_error err;
    cg_notes notes = {0};
    REQUIRE(cg_runs_unite(&runs, &err));
    cg_graph *graph = cg_graph_new(runs.sum, &(cg_graph_options){0}, &err);
    cg_compare_measure(graph, &runs, (cg_compare_options){.test_noise = true});
    cg_predicate *gate = cg_predicate_parse(expression, &err);
    bool *selected = cg_predicate_select_nodes(gate, graph, &notes, &err);
    bool fires = memchr(selected, true, graph->nodes.count) != NULL;
    free(selected);
    cg_predicate_free(gate);
    cg_notes_free(&notes);
    cg_graph_free(graph);
    cg_runs_free(&runs);
    return fires;
}

TEST(runs_from_one_distribution_seldom_raise_an_alarm)
{
    uint64_t random = 1;
    int alarms = 0;
    for (int pair = 0; pair < 100; pair++)
        alarms += gate_fires(&random, 1, "(grew-stack 0)");
    printf("\nsimulation: %d false alarms in 100 pairs\n", alarms);
    CU_ASSERT(alarms <= 5);
}

TEST(a_function_that_doubles_from_five_percent_is_caught)
{
    uint64_t random = 2;
    int catches = 0;
    for (int pair = 0; pair < 50; pair++)
        catches += gate_fires(&random, 2, "(and (is leaf0) (grew-stack 2))");
    printf("simulation: %d catches in 50 pairs\n", catches);
    CU_ASSERT(catches >= 48);
}
