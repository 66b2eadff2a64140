#include "cg/profile/same_stacks.h"

#include "cg/base/hash.h"

typedef struct {
    const cg_copy *copies;
    const cg_id *class_of;
    cg_id *callers; /* by copy: the first copy of its parent's stack, or CG_NONE */
    cg_index index;
} stack_finder;

/* Whether the copies differ only in their contexts and in those of their ancestors. */
static bool is_same_stack(const stack_finder *finder, cg_id a, cg_id b)
{
    const cg_copy *copies = finder->copies;
    return finder->callers[a] == finder->callers[b] && copies[a].master == copies[b].master &&
           copies[a].kind == copies[b].kind &&
           (!finder->class_of || finder->class_of[a] == finder->class_of[b]);
}

/* Most first copies come directly after their caller. Such a copy is found by looking there, so it
 * need not be in the hash index. */
static cg_id first_copy_like(stack_finder *finder, cg_id copy)
{
    cg_id caller = finder->callers[copy], next = caller + 1; /* 0 for CG_NONE */
    if (is_same_stack(finder, next, copy))
        return next;
    uint64_t hash = cg_hash_mix(cg_pair(caller, finder->copies[copy].master),
                                finder->class_of ? finder->class_of[copy] : 0);
    cg_probe probe = cg_index_probe(&finder->index, hash);
    for (cg_id id; (id = cg_probe_next(&probe)) != CG_NONE;) {
        if (is_same_stack(finder, id, copy))
            return id;
    }
    cg_probe_insert(&probe, copy);
    return copy;
}

/* `parents` is NULL for the profile's own. */
static cg_id *find_first_copies(const cg_profile *profile, const cg_id *class_of,
                                const cg_id *parents)
{
    cg_id *first = CG_NEW(cg_id, profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        first[copy] = copy;
    /* Only contexts can split a stack. In a containment tree they tell different things apart. */
    if (profile->family != CG_FAMILY_STACKS || (!profile->contexts.count && !parents))
        return first;

    stack_finder finder = {profile->copies.items, class_of,
                           .callers = CG_NEW(cg_id, profile->copies.count)};
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_id parent = parents ? parents[copy] : profile->copies.items[copy].parent;
        finder.callers[copy] = parent == CG_NONE ? CG_NONE : first[parent];
        first[copy] = first_copy_like(&finder, copy);
    }
    free(finder.callers);
    free(finder.index.slots);
    return first;
}

cg_id *cg_first_copies_of_stacks(const cg_profile *profile, const cg_id *class_of)
{
    return find_first_copies(profile, class_of, NULL);
}

cg_id *cg_first_copies_under(const cg_profile *profile, const cg_id *parents)
{
    return find_first_copies(profile, NULL, parents);
}

cg_cost *cg_sum_by_stack(const cg_profile *profile, const cg_id *class_of, const cg_column *costs)
{
    cg_cost *sums = CG_NEW(cg_cost, profile->copies.count);
    if (!costs->values)
        return sums;
    cg_id *first_copy = cg_first_copies_of_stacks(profile, class_of);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_cost *sum = &sums[first_copy[copy]];
        *sum = cg_cost_saturating_add(*sum, cg_column_value(costs, copy));
    }
    free(first_copy);
    return sums;
}
