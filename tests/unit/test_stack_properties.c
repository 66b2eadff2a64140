/* Shaping, splitting, grouping, selection and dashed edges on random recursive stacks, against a
 * count that goes through the samples one by one. */
#include "tests/unit/test.h"

#include "cg/profile/shape.h"
#include "cg/view/view.h"

enum { ROUNDS = 1500, SAMPLES = 14, DEPTH = 7, FUNCTIONS = 6, MOST_NODES = SAMPLES * DEPTH };

static const char *const names[FUNCTIONS] = {"x.a", "x.b", "y.c", "y.d", "z.e", "z.f"};

typedef struct {
    size_t depth;
    uint32_t functions[DEPTH];
    cg_id copies[DEPTH], nodes[DEPTH];
    cg_cost weight;
} sample;

typedef struct {
    uint64_t random;
    sample samples[SAMPLES];
    size_t count;
    cg_profile *profile;
    cg_cost total;
    bool split[FUNCTIONS], grouped;
} experiment;

static void find_copies(experiment *test, sample *stack)
{
    for (size_t i = 0; i < stack->depth; i++)
        stack->copies[i] = cg_profile_frame(test->profile, i ? stack->copies[i - 1] : CG_NONE,
                                            stack->functions[i], CG_NONE, CG_EDGE_CALL);
}

static void record_samples(experiment *test)
{
    test->profile = cg_profile_new("test", CG_FAMILY_STACKS);
    cg_profile_metric(test->profile, cg_span_of("samples"), cg_span_of("count"));
    for (size_t i = 0; i < FUNCTIONS; i++)
        cg_profile_master(test->profile, &(cg_function){.name = cg_span_of(names[i])});
    for (test->count = 0; test->count < SAMPLES; test->count++) {
        sample *stack = &test->samples[test->count];
        stack->depth = 1 + test_random(&test->random, DEPTH);
        stack->weight = 1 + test_random(&test->random, 1000);
        for (size_t i = 0; i < stack->depth; i++)
            stack->functions[i] = test_random(&test->random, i < 2 ? 2 : FUNCTIONS);
        find_copies(test, stack);
        cg_profile_charge(test->profile, 0, stack->copies[stack->depth - 1], stack->weight);
        test->total += stack->weight;
    }
}

/* Half of the time, no set at all. */
static bool *random_set(experiment *test, size_t count, uint32_t rarity)
{
    bool *set = test_random(&test->random, 2) ? CG_NEW(bool, count) : NULL;
    for (size_t i = 0; set && i < count; i++)
        set[i] = test_random(&test->random, rarity) == 0;
    return set;
}

static bool holds_any(const sample *stack, const bool *set)
{
    bool any = false;
    for (size_t i = 0; set && i < stack->depth; i++)
        any |= set[stack->copies[i]];
    return any;
}

static void shape_both_ways(experiment *test)
{
    size_t copies = test->profile->copies.count, kept = 0;
    bool *focus = random_set(test, copies, 4), *ignore = random_set(test, copies, 12);
    bool *fold = random_set(test, copies, 3);
    for (size_t s = 0; s < test->count; s++) {
        sample stack = test->samples[s];
        if ((focus && !holds_any(&stack, focus)) || holds_any(&stack, ignore))
            continue;
        sample *shaped = &test->samples[kept++];
        *shaped = (sample){.weight = stack.weight};
        for (size_t i = 0; i < stack.depth; i++) {
            if (!i || !fold || !fold[stack.copies[i]])
                shaped->functions[shaped->depth++] = stack.functions[i];
        }
    }
    test->count = kept;
    cg_shape(test->profile, &(cg_shaping){.focus = focus, .ignore = ignore, .fold = fold});
    copies = test->profile->copies.count;
    for (size_t s = 0; s < test->count; s++)
        find_copies(test, &test->samples[s]);
    ASSERT_NUMBER(test->profile->copies.count, copies);
    free(focus);
    free(ignore);
    free(fold);
}

/* A number that two frames share exactly when they should share a node. */
static uint64_t expected_key(const experiment *test, const sample *stack, const uint64_t *keys,
                             size_t i)
{
    uint32_t function = stack->functions[i];
    if (test->grouped || !test->split[function])
        return 1 + (test->grouped ? function / 2 : function);
    for (size_t outer = 0; outer < i; outer++) {
        if (stack->functions[outer] == function)
            return keys[outer];
    }
    return ((i ? keys[i - 1] : 0) * 8 + 7) * 8 + function;
}

static void check_partition(experiment *test, const cg_graph *graph)
{
    uint64_t key_of_node[MOST_NODES] = {0};
    cg_numbering distinct = {0};
    for (size_t s = 0; s < test->count; s++) {
        sample *stack = &test->samples[s];
        uint64_t keys[DEPTH];
        for (size_t i = 0; i < stack->depth; i++) {
            keys[i] = expected_key(test, stack, keys, i);
            cg_id node = stack->nodes[i] = graph->node_of[stack->copies[i]];
            CU_ASSERT(!key_of_node[node] || key_of_node[node] == keys[i]);
            key_of_node[node] = keys[i];
            cg_numbering_add(&distinct, keys[i]);
        }
    }
    ASSERT_NUMBER(graph->nodes.count, distinct.keys.count);
    cg_numbering_free(&distinct);
}

static void check_node(const experiment *test, const cg_graph *graph, cg_id id)
{
    const cg_node *node = &graph->nodes.items[id];
    cg_cost self = 0, stack = 0;
    bool recursive = false;
    for (size_t s = 0; s < test->count; s++) {
        const sample *one = &test->samples[s];
        size_t of_node = 0, of_master = 0;
        for (size_t i = 0; i < one->depth; i++) {
            of_node += one->nodes[i] == id;
            of_master += one->functions[i] == node->master;
        }
        self += one->nodes[one->depth - 1] == id ? one->weight : 0;
        stack += of_node ? one->weight : 0;
        recursive |= of_master > 1;
    }
    ASSERT_NUMBER(node->self.value, self);
    ASSERT_NUMBER(node->stack.value, stack);
    CU_ASSERT(cg_node_is_exact(node) && node->recursive == recursive);
    CU_ASSERT(!id || strcmp(node[-1].id, node->id) < 0);
}

static cg_edge count_edge(const experiment *test, const cg_view *view, cg_id from, cg_id to)
{
    cg_edge edge = {0};
    for (size_t s = 0; s < test->count && !(test->grouped && from == to); s++) {
        const sample *one = &test->samples[s];
        bool has_edge = false;
        for (size_t i = 0, above = SIZE_MAX; i < one->depth; i++) {
            if (!view->kept[one->nodes[i]])
                continue;
            if (above != SIZE_MAX && one->nodes[above] == from && one->nodes[i] == to)
                has_edge = *(above + 1 == i ? &edge.direct : &edge.elided) = true;
            above = i;
        }
        edge.weight.value += has_edge ? one->weight : 0;
    }
    return edge;
}

static void check_edges(const experiment *test, const cg_view *view)
{
    size_t next = 0;
    for (size_t pair = 0; pair < view->nodes.count * view->nodes.count; pair++) {
        cg_id from = view->nodes.items[pair / view->nodes.count];
        cg_id to = view->nodes.items[pair % view->nodes.count];
        cg_edge expected = count_edge(test, view, from, to);
        if (!expected.direct && !expected.elided)
            continue;
        REQUIRE(next < view->edges.count);
        const cg_edge *edge = &view->edges.items[next++];
        CU_ASSERT(edge->from == from && edge->to == to && edge->weight.exact);
        CU_ASSERT(edge->direct == expected.direct && edge->elided == expected.elided);
        ASSERT_NUMBER(edge->weight.value, expected.weight.value);
    }
    ASSERT_NUMBER(view->edges.count, next);
}

static void run_experiment(experiment *test)
{
    record_samples(test);
    shape_both_ways(test);
    uint32_t kind = test_random(&test->random, 3);
    test->grouped = kind == 0;
    for (size_t i = 0; kind == 1 && i < FUNCTIONS; i++)
        test->split[i] = test_random(&test->random, 2);
    cg_graph_options options = {.split = kind == 1 ? test->split : NULL,
                                .group = test->grouped ? "namespace" : NULL};
    cg_error err;
    cg_graph *graph = cg_graph_new(test->profile, &options, &err);
    REQUIRE(graph);
    ASSERT_NUMBER(graph->total, test->total);
    check_partition(test, graph);
    for (cg_id node = 0; node < graph->nodes.count; node++)
        check_node(test, graph, node);
    bool *kept = random_set(test, graph->nodes.count, 2);
    cg_view *view = cg_view_new(graph, kept);
    CU_ASSERT(cg_view_project(view, &err));
    check_edges(test, view);
    free(kept);
    cg_view_free(view);
    cg_graph_free(graph);
    cg_profile_free(test->profile);
}

TEST(views_of_random_stacks_equal_a_count_of_the_samples)
{
    for (uint64_t seed = 1; seed <= ROUNDS; seed++)
        run_experiment(&(experiment){.random = seed});
}
