/* Selection, dashed edges and folding on random cyclic graphs, against adjacency matrices. */
#include "tests/unit/test.h"

#include "cg/profile/shape.h"
#include "cg/view/view.h"
#include "predicates/predicate.h"

/* Enough for a view to need more than one batch of searches. */
enum { MOST_COPIES = 200, STEPS = 6 };

typedef struct {
    uint64_t random;
    size_t count;
    cg_cost cost[MOST_COPIES][MOST_COPIES]; /* 0: no arc */
    cg_profile *profile;
    cg_graph *graph;
} experiment;

static experiment *new_experiment(uint64_t seed, size_t count)
{
    experiment *test = CG_NEW(experiment, 1);
    test->random = seed;
    test->count = count;
    cg_profile *profile = test->profile = cg_profile_new("test", CG_FAMILY_ARCS);
    cg_profile_metric(profile, cg_span_of("cost"), cg_span_of("count"));
    for (cg_id copy = 0; copy < count; copy++) {
        cg_amount name =
            cg_amount_exact(test_random(&test->random, (uint32_t)count * 2), CG_SCALE_WHOLE);
        cg_id master = cg_profile_master(profile, &(cg_function){.name = cg_span_of(name.text)});
        cg_profile_copy(profile, CG_NONE, master,
                        cg_span_of(cg_amount_exact(copy, CG_SCALE_WHOLE).text));
        cg_profile_charge(profile, 0, copy, 100000 + test_random(&test->random, 100000));
    }
    for (size_t i = 0; i < 2 * count; i++) {
        cg_id from = test_random(&test->random, (uint32_t)count);
        cg_id to = test_random(&test->random, (uint32_t)count);
        cg_cost cost = 1 + test_random(&test->random, 20);
        test->cost[from][to] += cost;
        cg_column_add(&profile->metrics.items[0].arc,
                      cg_profile_arc(profile, from, to, CG_EDGE_CALL), cost);
    }
    cg_error err;
    test->graph = cg_graph_new(profile, &(cg_graph_options){0}, &err);
    return test;
}

static void free_experiment(experiment *test)
{
    cg_graph_free(test->graph);
    cg_profile_free(test->profile);
    free(test);
}

static void spread(const experiment *test, bool *set, bool upwards, size_t steps)
{
    while (steps--) {
        bool before[MOST_COPIES];
        memcpy(before, set, sizeof before);
        for (size_t a = 0; a < test->count; a++) {
            for (size_t b = 0; before[a] && b < test->count; b++)
                set[b] |= (upwards ? test->cost[b][a] : test->cost[a][b]) > 0;
        }
    }
}

static const char *random_name(experiment *test, bool *set)
{
    const cg_profile *profile = test->profile;
    cg_id master = test_random(&test->random, (uint32_t)profile->masters.count);
    for (size_t copy = 0; copy < test->count; copy++)
        set[copy] = profile->copies.items[copy].master == master;
    return profile->masters.items[master].name;
}

/* Wraps the expression in one more operator, and applies that to its set. */
static void grow_expression(experiment *test, cg_buffer *text, bool *set)
{
    static const struct {
        const char *name, *depth;
        bool upwards;
        size_t steps;
    } walks[] = {{"from", "", false, 12}, {"to", "", true, 12},     {"succ", "", false, 1},
                 {"pred", "", true, 1},   {"from", " 2", false, 2}, {"to", " 0", true, 0}};
    static const char *const others[] = {"not", "or", "and", "between"};
    cg_buffer grown = {0};
    bool other[MOST_COPIES] = {0};
    const char *name = random_name(test, other);
    size_t choice = test_random(&test->random, CG_COUNT(walks) + CG_COUNT(others));
    if (choice < CG_COUNT(walks)) {
        cg_buffer_format(&grown, "(%s %s%s)", walks[choice].name, text->data, walks[choice].depth);
        spread(test, set, walks[choice].upwards, walks[choice].steps);
    } else {
        choice -= CG_COUNT(walks);
        cg_buffer_format(&grown, "(%s %s", others[choice], text->data);
        cg_buffer_format(&grown, choice ? " \"%s$\")" : ")%.0s", name);
        spread(test, set, false, choice == 3 ? 12 : 0);
        spread(test, other, true, choice == 3 ? 12 : 0);
        for (size_t i = 0; i < test->count; i++)
            set[i] = !choice ? !set[i] : choice == 1 ? set[i] || other[i] : set[i] && other[i];
    }
    cg_buffer_free(text);
    *text = grown;
}

TEST(random_expressions_select_what_a_matrix_does)
{
    for (uint64_t seed = 1; seed <= 300; seed++) {
        experiment *test = new_experiment(seed, 12);
        bool expected[MOST_COPIES] = {0};
        cg_buffer text = {0};
        cg_buffer_format(&text, "(is %s)", random_name(test, expected));
        for (size_t step = 0; step < STEPS; step++) {
            grow_expression(test, &text, expected);
            cg_error err;
            cg_notes notes = {0};
            cg_predicate *predicate = cg_predicate_parse(text.data, &err);
            REQUIRE(predicate);
            bool *selected = cg_predicate_select_copies(predicate, test->graph, NULL, &notes, &err);
            ASSERT_TEXT(memcmp(selected, expected, test->count) ? text.data : "agrees", "agrees");
            free(selected);
            cg_predicate_free(predicate);
            cg_notes_free(&notes);
        }
        cg_buffer_free(&text);
        free_experiment(test);
    }
}

typedef struct {
    cg_cost direct[MOST_COPIES][MOST_COPIES], elided[MOST_COPIES][MOST_COPIES]; /* by node */
    cg_cost best[MOST_COPIES][MOST_COPIES]; /* by copy: the best path through dropped copies */
} expected_edges;

static expected_edges *work_out_edges(const experiment *test, const bool *kept)
{
    const cg_id *node_of = test->graph->node_of;
    expected_edges *edges = CG_NEW(expected_edges, 1);
    for (size_t via = 0; via < test->count; via++) {
        for (size_t a = 0; !kept[node_of[via]] && a < test->count; a++) {
            cg_cost there = CG_MAX(test->cost[a][via], edges->best[a][via]);
            for (size_t b = 0; there && b < test->count; b++) {
                cg_cost onward = CG_MAX(test->cost[via][b], edges->best[via][b]);
                edges->best[a][b] = CG_MAX(edges->best[a][b], CG_MIN(there, onward));
            }
        }
    }
    for (size_t a = 0; a < test->count; a++) {
        for (size_t b = 0; kept[node_of[a]] && b < test->count; b++) {
            if (!kept[node_of[b]])
                continue;
            cg_cost *elided = &edges->elided[node_of[a]][node_of[b]];
            *elided = CG_MAX(*elided, edges->best[a][b]);
            edges->direct[node_of[a]][node_of[b]] += test->cost[a][b];
        }
    }
    return edges;
}

TEST(dashed_edges_weigh_the_lightest_arc_of_the_best_path)
{
    for (uint64_t seed = 1; seed <= 300; seed++) {
        experiment *test = new_experiment(seed, seed % 30 ? 14 : MOST_COPIES);
        bool kept[MOST_COPIES];
        for (size_t node = 0; node < MOST_COPIES; node++)
            kept[node] = test_random(&test->random, 5) < (seed % 30 ? 2U : 3U);
        expected_edges *expected = work_out_edges(test, kept);
        size_t count = 0;
        for (size_t a = 0; a < MOST_COPIES; a++) {
            for (size_t b = 0; b < MOST_COPIES; b++)
                count += expected->direct[a][b] || expected->elided[a][b];
        }
        cg_error err;
        cg_view *view = cg_view_new(test->graph, kept);
        CU_ASSERT(cg_view_project(view, &err));
        ASSERT_NUMBER(view->edges.count, count);
        for (size_t i = 0; i < view->edges.count; i++) {
            const cg_edge *edge = &view->edges.items[i];
            cg_cost direct = expected->direct[edge->from][edge->to];
            cg_cost elided = expected->elided[edge->from][edge->to];
            CU_ASSERT(edge->direct == (direct > 0) && edge->elided == (elided > 0));
            CU_ASSERT(edge->weight.exact == !elided);
            ASSERT_NUMBER(edge->weight.value, direct + elided);
        }
        free(expected);
        cg_view_free(view);
        free_experiment(test);
    }
}

TEST(folding_arcs_loses_no_cost_and_changes_no_stack_cost)
{
    for (uint64_t seed = 1; seed <= 300; seed++) {
        experiment *test = new_experiment(seed, 14);
        cg_profile *profile = test->profile;
        profile->stack_rule = CG_STACK_ARCS;
        cg_error err;
        cg_graph *before = cg_graph_new(profile, &(cg_graph_options){0}, &err);
        bool fold[MOST_COPIES];
        for (size_t copy = 0; copy < test->count; copy++)
            fold[copy] = test_random(&test->random, 3) > 0;
        cg_shape(profile, &(cg_shaping){.fold = fold});
        cg_graph *after = cg_graph_new(profile, &(cg_graph_options){0}, &err);
        cg_cost self = 0;
        for (size_t i = 0, k = 0; i < after->nodes.count; i++) {
            while (before->nodes.items[k].master != after->nodes.items[i].master)
                k++;
            ASSERT_NUMBER(after->nodes.items[i].stack.value, before->nodes.items[k].stack.value);
            self += after->nodes.items[i].self.value;
        }
        ASSERT_NUMBER(self, before->total);
        cg_graph_free(before);
        cg_graph_free(after);
        free_experiment(test);
    }
}
