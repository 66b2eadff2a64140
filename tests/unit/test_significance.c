#include "tests/unit/test.h"

#include <math.h>

#include "cg/compare/compare.h"
#include "cg/compare/noise.h"
#include "predicates/predicate.h"

TEST(the_binomial_tail_matches_sums_worked_out_exactly)
{
    CU_ASSERT_DOUBLE_EQUAL(cg_binomial_tail(10, 10, 0.5), 1.0 / 1024, 1e-15);
    CU_ASSERT_DOUBLE_EQUAL(cg_binomial_tail(10, 8, 0.5), 56.0 / 1024, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(cg_binomial_tail(4, 3, 0.25), 13.0 / 256, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(cg_binomial_tail(10, 5, 0.5), 1, 0);
}

TEST(the_normal_curve_takes_over_without_a_step)
{
    /* Four standard deviations above the mean, on either side of the switch. */
    CU_ASSERT_DOUBLE_EQUAL(cg_binomial_tail(3992004, 1996002 + 3996, 0.5), 3.17e-5, 2e-7);
    CU_ASSERT_DOUBLE_EQUAL(cg_binomial_tail(4008004, 2004002 + 4004, 0.5), 3.17e-5, 2e-7);
}

TEST(the_least_growth_is_the_first_count_that_passes)
{
    cg_noise_test test = {0.5, 0.001};
    CU_ASSERT_DOUBLE_EQUAL(cg_noise_least_growth(test, 0), 10, 0);
    double least = cg_noise_least_growth(test, 500);
    CU_ASSERT(cg_noise_grew(test, 500, least) && !cg_noise_grew(test, 500, least - 1));
    CU_ASSERT(cg_noise_shrank(test, least, 500) && !cg_noise_shrank(test, least - 1, 500));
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
