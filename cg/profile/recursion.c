#include "cg/profile/recursion.h"

#include "cg/profile/links.h"

static void find_repeats_on_stacks(const cg_profile *profile, const cg_tree *tree, bool *recursive)
{
    cg_id *open_end = CG_NEW(cg_id, profile->masters.count);
    for (cg_id position = 0; position < tree->count; position++) {
        cg_id master = profile->copies.items[cg_tree_copy(tree, position)].master;
        recursive[master] |= !cg_tree_enter(tree, position, &open_end[master]);
    }
    free(open_end);
}

/* In a static graph one copy may call another of its master without any recursion, so there the
 * cycle must be one of copies. */
static void find_cycles(const cg_profile *profile, bool *recursive)
{
    bool by_copy = profile->traits.edges_are_possible;
    cg_id *class_of = CG_NEW(cg_id, profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        class_of[copy] = by_copy ? copy : profile->copies.items[copy].master;
    cg_links links = cg_links_of_classes(
        profile, class_of, by_copy ? profile->copies.count : profile->masters.count, CG_TO_CALLEES);
    cg_components cycles = cg_components_of(&links);
    for (cg_id id = 0; id < profile->copies.count; id++) {
        const cg_copy *copy = &profile->copies.items[id];
        recursive[copy->master] |= copy->nested || cycles.is_cycle[cycles.of[class_of[id]]];
    }
    cg_components_free(&cycles);
    cg_links_free(&links);
    free(class_of);
}

bool *cg_find_recursion(const cg_profile *profile, const cg_tree *tree)
{
    bool *recursive = CG_NEW(bool, profile->masters.count);
    if (profile->family == CG_FAMILY_STACKS)
        find_repeats_on_stacks(profile, tree, recursive);
    else if (profile->family != CG_FAMILY_CONTAINMENT)
        find_cycles(profile, recursive);
    return recursive;
}

bool cg_arc_is_overcounted(const cg_profile *profile, const bool *is_recursive, const cg_arc *arc)
{
    const cg_copy *copies = profile->copies.items;
    switch (profile->stack_rule) {
    case CG_STACK_OUTERMOST:
        return copies[arc->to].nested;
    case CG_STACK_ARCS:
        return is_recursive[copies[arc->from].master] && is_recursive[copies[arc->to].master];
    default:
        return profile->stack_rule == CG_STACK_GUESSED;
    }
}
