#include "cg/profile/same_stacks.h"

#include "cg/base/hash.h"

typedef struct {
    const cg_profile *profile;
    const cg_id *class_of;
    cg_numbering functions; /* pairs of a master and the kind of edge that reaches it */
    cg_numbering frames;    /* pairs of one of those and a class */
} frame_numbers;

/* A number that is equal for copies that differ only in their context and their parent. */
static cg_id number_frame(frame_numbers *numbers, cg_id id)
{
    const cg_copy *copy = &numbers->profile->copies.items[id];
    cg_id function = cg_numbering_add(&numbers->functions, cg_pair(copy->master, copy->kind));
    if (!numbers->class_of)
        return function;
    return cg_numbering_add(&numbers->frames, cg_pair(function, numbers->class_of[id]));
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

    frame_numbers numbers = {.profile = profile, .class_of = class_of};
    cg_numbering stacks = {0};
    cg_id *first_of_stack = CG_NEW(cg_id, profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_id parent = parents ? parents[copy] : profile->copies.items[copy].parent;
        cg_id caller = parent == CG_NONE ? CG_NONE : first[parent];
        size_t known = stacks.keys.count;
        cg_id stack = cg_numbering_add(&stacks, cg_pair(caller, number_frame(&numbers, copy)));
        if (stack == known)
            first_of_stack[stack] = copy;
        first[copy] = first_of_stack[stack];
    }
    free(first_of_stack);
    cg_numbering_free(&stacks);
    cg_numbering_free(&numbers.functions);
    cg_numbering_free(&numbers.frames);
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
