/* The order of callers and callees, on seeded random graphs. */
#include "cg/profile/call_order.h"
#include "tests/unit/test.h"

enum { ROUNDS = 500, MOST_VERTICES = 40, MOST_LINKS = 120 };

typedef struct {
    cg_id count, link_count;
    cg_id from[MOST_LINKS], to[MOST_LINKS], precedence[MOST_VERTICES];
    double weights[MOST_LINKS], costs[MOST_VERTICES];
} sample;

static void shuffle_ids(cg_id *ids, cg_id count, uint64_t *seed)
{
    for (cg_id i = 0; i < count; i++) {
        cg_id other = test_random(seed, i + 1);
        ids[i] = ids[other];
        ids[other] = i;
    }
}

/* Links may repeat, and some vertices have no cost. */
static sample random_sample(uint64_t seed, bool is_acyclic)
{
    sample s = {.count = 1 + test_random(&seed, MOST_VERTICES)};
    cg_id at_depth[MOST_VERTICES] = {0};
    shuffle_ids(at_depth, s.count, &seed);
    shuffle_ids(s.precedence, s.count, &seed);
    for (cg_id i = 0; i < s.count; i++)
        s.costs[i] = test_random(&seed, 4) ? test_random(&seed, 1000) : 0;
    for (uint32_t tries = test_random(&seed, MOST_LINKS); tries; tries--) {
        cg_id upper = test_random(&seed, s.count), lower = test_random(&seed, s.count);
        if (is_acyclic && upper >= lower)
            continue;
        s.from[s.link_count] = at_depth[upper];
        s.to[s.link_count] = at_depth[lower];
        s.weights[s.link_count++] = 1 + test_random(&seed, 500);
    }
    return s;
}

/* The caller frees the links. */
static cg_links links_of(const sample *s)
{
    uint64_t pairs[MOST_LINKS] = {0};
    for (cg_id i = 0; i < s->link_count; i++)
        pairs[i] = cg_pair(s->from[i], s->to[i]);
    return cg_links_of_pairs(pairs, s->link_count, s->count);
}

/* Also checks that the order has each vertex once. The caller frees the array. */
static cg_id *places_of(const sample *s)
{
    cg_links links = links_of(s);
    cg_id *order = cg_call_order(&(cg_weighted_graph){&links, s->weights, s->costs, s->precedence});
    bool is_placed[MOST_VERTICES] = {0};
    for (cg_id i = 0; i < s->count; i++) {
        REQUIRE(order[i] < s->count && !is_placed[order[i]]);
        is_placed[order[i]] = true;
    }
    cg_id *places = cg_places_in_order(order, s->count);
    free(order);
    cg_links_free(&links);
    return places;
}

TEST(without_a_cycle_no_link_leads_back)
{
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        sample s = random_sample(seed, true);
        cg_id *places = places_of(&s);
        for (cg_id i = 0; i < s.link_count; i++)
            CU_ASSERT(places[s.from[i]] < places[s.to[i]]);
        free(places);
    }
}

TEST(only_a_link_on_a_cycle_leads_back)
{
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        sample s = random_sample(seed, false);
        cg_id *places = places_of(&s);
        cg_links links = links_of(&s);
        cg_components components = cg_components_of(&links);
        for (cg_id i = 0; i < s.link_count; i++)
            CU_ASSERT(places[s.from[i]] < places[s.to[i]] ||
                      components.of[s.from[i]] == components.of[s.to[i]]);
        cg_components_free(&components);
        cg_links_free(&links);
        free(places);
    }
}

TEST(a_cycle_is_entered_where_the_cost_enters_it)
{
    enum { MAIN, ODD, EVEN };
    sample s = {.count = 3,
                .link_count = 4,
                .from = {MAIN, MAIN, EVEN, ODD},
                .to = {ODD, EVEN, ODD, EVEN},
                .weights = {5, 95, 80, 70},
                .costs = {[MAIN] = 100, [ODD] = 85, [EVEN] = 98},
                .precedence = {ODD, EVEN, MAIN}};
    cg_id *places = places_of(&s);
    ASSERT_NUMBER(places[MAIN], 0);
    ASSERT_NUMBER(places[EVEN], 1);
    ASSERT_NUMBER(places[ODD], 2);
    free(places);
}
