/* Flattening random recursive stacks, against a count of the stacks themselves. */
#include "render/callgrind/flat.h"
#include "tests/unit/test.h"

enum { FUNCTIONS = 4, STACKS = 12, DEEPEST = 7, ROUNDS = 200 };

typedef struct {
    cg_cost self[FUNCTIONS], stack[FUNCTIONS];
    cg_cost called[FUNCTIONS]; /* the stacks that hold it, but do not start with it */
    cg_cost edge[FUNCTIONS][FUNCTIONS];
} figures;

static void add_stack(uint64_t *seed, cg_buffer *folded, figures *counted)
{
    cg_cost weight = 1 + test_random(seed, 100);
    bool seen[FUNCTIONS] = {0}, seen_edge[FUNCTIONS][FUNCTIONS] = {0};
    uint32_t depth = 1 + test_random(seed, DEEPEST), caller = 0;
    for (uint32_t level = 0; level < depth; level++) {
        uint32_t function = test_random(seed, FUNCTIONS);
        cg_buffer_format(folded, "%s%c", level ? ";" : "", (char)('a' + function));
        if (!seen[function]) {
            counted->stack[function] += weight;
            counted->called[function] += level ? weight : 0;
        }
        if (level && !seen_edge[caller][function])
            counted->edge[caller][function] += weight;
        seen[function] = true;
        seen_edge[caller][function] |= level > 0;
        caller = function;
    }
    counted->self[caller] += weight;
    cg_buffer_format(folded, " %u\n", (unsigned)weight);
}

static size_t letter_of(const cg_profile *profile, cg_id copy)
{
    return (size_t)(profile->masters.items[profile->copies.items[copy].master].name[0] - 'a');
}

static figures figures_of(const cg_flat *flat)
{
    const cg_profile *profile = flat->profile;
    const cg_metric *metric = &profile->metrics.items[0];
    figures found = {0};
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        found.stack[letter_of(profile, copy)] = cg_column_value(&metric->stack, copy);
    for (cg_id id = 0; id < profile->sites.count; id++) {
        const cg_site *site = &profile->sites.items[id];
        size_t from = letter_of(profile, site->copy);
        if (site->callee == CG_NONE) {
            found.self[from] += cg_column_value(&metric->site, id);
            continue;
        }
        size_t to = letter_of(profile, site->callee);
        found.edge[from][to] += cg_column_value(&metric->site, id);
        found.called[to] += cg_column_value(&flat->uncounted[0], id);
    }
    return found;
}

TEST(a_sample_counts_once_for_each_function_and_edge)
{
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        cg_buffer folded = {0};
        figures counted = {0};
        for (int i = 0; i < STACKS; i++)
            add_stack(&seed, &folded, &counted);
        cg_profile *profile = test_stacks(cg_buffer_text(&folded));
        cg_flat flat = cg_flat_new(profile);
        figures found = figures_of(&flat);
        CU_ASSERT(memcmp(&found, &counted, sizeof found) == 0);
        cg_flat_free(&flat);
        cg_profile_free(profile);
        cg_buffer_free(&folded);
    }
}
