/* The depth-first order of random trees, against a walk up their parents. */
#include "tests/unit/test.h"

#include "cg/profile/tree.h"

enum { ROUNDS = 500, COPIES = 9 };

static bool is_within(const cg_profile *profile, cg_id copy, cg_id root)
{
    while (copy != CG_NONE && copy != root)
        copy = profile->copies.items[copy].parent;
    return copy == root;
}

/* Mostly depth first, so that there are trees in order and trees that are one step from it. */
static cg_profile *random_tree(uint64_t *random)
{
    cg_profile *profile = test_stacks("root 1\n");
    for (cg_id copy = 1; copy < COPIES; copy++) {
        cg_id parent = test_random(random, 4) ? copy - 1 : test_random(random, copy);
        while (parent != CG_NONE && !test_random(random, 3))
            parent = profile->copies.items[parent].parent;
        cg_function function = {.name = cg_span_of("f"), .variant = copy};
        cg_profile_frame(profile, parent, cg_profile_master(profile, &function), CG_NONE,
                         CG_EDGE_CALL);
    }
    return profile;
}

static void check_subtrees(const cg_profile *profile, const cg_tree *tree)
{
    unsigned seen = 0;
    for (cg_id root = 0; root < COPIES; root++) {
        seen |= 1U << cg_tree_copy(tree, root);
        CU_ASSERT(profile->copies.items[root].depth <= tree->depth);
        for (cg_id position = 0; position < COPIES; position++)
            CU_ASSERT(is_within(profile, cg_tree_copy(tree, position), cg_tree_copy(tree, root)) ==
                      (position >= root && position < tree->end[root]));
    }
    ASSERT_NUMBER(seen, (1U << COPIES) - 1);
}

TEST(a_subtree_fills_the_positions_up_to_its_end)
{
    uint64_t random = 1;
    size_t in_order = 0;
    for (int round = 0; round < ROUNDS; round++) {
        cg_profile *profile = random_tree(&random);
        cg_tree *tree = cg_tree_new(profile);
        REQUIRE(tree->count == COPIES);
        check_subtrees(profile, tree);
        in_order += !tree->copy;
        cg_tree_free(tree);
        cg_profile_free(profile);
    }
    CU_ASSERT(in_order > ROUNDS / 10 && in_order < ROUNDS - ROUNDS / 10);
}
