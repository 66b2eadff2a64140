#include "cg/profile/shape.h"

#include "cg/profile/fold_arcs.h"
#include "cg/profile/line_copies.h"
#include "cg/profile/remap.h"

enum {
    IN_FOCUS = 1,
    IGNORED = 2,
    HAS_CHILD = 4,
    SURVIVES = 8 /* some remaining sample has it on its stack */
};

static bool keeps_own_samples(uint8_t state)
{
    return (state & (IN_FOCUS | IGNORED)) == IN_FOCUS;
}

static bool has_self_cost(const cg_profile *profile, cg_id copy)
{
    for (size_t i = 0; i < profile->metrics.count; i++) {
        if (cg_column_value(&profile->metrics.items[i].self, copy))
            return true;
    }
    return false;
}

static uint8_t *judge_frames(const cg_profile *profile, const cg_shaping *shaping)
{
    const cg_copy *copies = profile->copies.items;
    uint8_t *state = CG_NEW(uint8_t, profile->copies.count);
    for (cg_id id = 0; id < profile->copies.count; id++) {
        if (copies[id].parent != CG_NONE) {
            state[id] = state[copies[id].parent] & (IN_FOCUS | IGNORED);
            state[copies[id].parent] |= HAS_CHILD;
        }
        state[id] |= !shaping->focus || shaping->focus[id] ? IN_FOCUS : 0;
        state[id] |= shaping->ignore && shaping->ignore[id] ? IGNORED : 0;
    }
    for (cg_id id = (cg_id)profile->copies.count; id-- > 0;) {
        /* A leaf was the end of a sample, even if the sample had no cost. */
        if (keeps_own_samples(state[id]) &&
            (!(state[id] & HAS_CHILD) || has_self_cost(profile, id)))
            state[id] |= SURVIVES;
        if (copies[id].parent != CG_NONE)
            state[copies[id].parent] |= state[id] & SURVIVES;
    }
    return state;
}

static cg_cost listed_cost(const cg_profile *profile, size_t metric)
{
    cg_cost sum = 0;
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        sum += cg_column_value(&profile->metrics.items[metric].self, copy);
    return sum;
}

/* For -relative. Samples without a stack cannot match -ignore, so they stay in the total; -focus
 * and -time remove them. */
static void shrink_totals(cg_profile *shaped, const cg_profile *whole, const cg_shaping *shaping)
{
    for (size_t i = 0; i < shaped->metrics.count; i++) {
        cg_cost *total = &shaped->metrics.items[i].total;
        cg_cost stackless = shaping->focus || whole->filtered ? 0 : *total - listed_cost(whole, i);
        *total = listed_cost(shaped, i) + stackless;
    }
    shaped->filtered = false;
}

static void shape_stacks(cg_profile *profile, const cg_shaping *shaping)
{
    uint8_t *states = judge_frames(profile, shaping),
            *actions = CG_NEW(uint8_t, profile->copies.count);
    for (cg_id id = 0; id < profile->copies.count; id++) {
        if (!(states[id] & SURVIVES))
            actions[id] |= CG_REMAP_DROP;
        if (!keeps_own_samples(states[id]))
            actions[id] |= CG_REMAP_NO_SELF_COST;
        if (shaping->fold && shaping->fold[id] && profile->copies.items[id].parent != CG_NONE)
            actions[id] |= CG_REMAP_FOLD;
    }
    cg_profile *shaped = cg_remapped(profile, (cg_remap_plan){.actions = actions});
    shaped->filtered |= shaping->focus || shaping->ignore;
    if (shaping->relative)
        shrink_totals(shaped, profile, shaping);
    cg_profile_replace(profile, shaped);
    free(actions);
    free(states);
}

bool cg_can_fold(const cg_profile *profile)
{
    return profile->family == CG_FAMILY_STACKS ||
           (profile->family == CG_FAMILY_ARCS && profile->stack_rule != CG_STACK_NONE &&
            profile->metrics.items[profile->default_metric].arc.values);
}

void cg_shape(cg_profile *profile, const cg_shaping *shaping)
{
    if (profile->family == CG_FAMILY_STACKS) {
        shape_stacks(profile, shaping);
        return;
    }
    if (shaping->fold)
        cg_fold_arcs(profile, shaping->fold);
    if (shaping->by_line)
        cg_make_line_copies(profile);
}
