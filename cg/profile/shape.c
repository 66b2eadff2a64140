#include "cg/profile/shape.h"

#define MOVE(to, from) (memcpy(&(to), &(from), sizeof(to)), memset(&(from), 0, sizeof(from)))

cg_profile *cg_shape_detach(cg_profile *profile)
{
    cg_profile *old = cg_profile_new(profile->format, profile->family);
    MOVE(old->copies, profile->copies);
    MOVE(old->arcs, profile->arcs);
    MOVE(old->sites, profile->sites);
    MOVE(old->copy_index, profile->copy_index);
    MOVE(old->arc_index, profile->arc_index);
    MOVE(old->site_index, profile->site_index);
    MOVE(old->copy_calls, profile->copy_calls);
    MOVE(old->arc_calls, profile->arc_calls);
    MOVE(old->site_calls, profile->site_calls);
    for (size_t i = 0; i < profile->metrics.count; i++) {
        cg_metric *metric = &profile->metrics.items[i];
        CG_PUSH(old->metrics, *metric);
        for (size_t which = 0; which < CG_METRIC_COLUMNS; which++)
            *cg_metric_column(metric, which) = (cg_column){0};
    }
    for (size_t i = 0; i < profile->attributes.count; i++) {
        cg_attribute *attribute = &profile->attributes.items[i];
        CG_PUSH(old->attributes, (cg_attribute){.of_copy = attribute->of_copy});
        attribute->of_copy = (cg_id_list){0};
    }
    return old;
}

cg_id cg_shape_reattach(cg_profile *profile, const cg_profile *old, cg_id old_id, cg_copy copy)
{
    cg_id id = cg_profile_copy_like(profile, &copy);
    if (!cg_column_add_cell(&profile->copy_calls, id, &old->copy_calls, old_id))
        profile->copy_calls.values[id] = UINT64_MAX;
    for (size_t i = 0; i < old->attributes.count; i++) {
        const cg_id_list *values = &old->attributes.items[i].of_copy;
        if (old_id < values->count)
            cg_profile_offer_value(profile, &profile->attributes.items[i].of_copy, id,
                                   values->items[old_id]);
    }
    return id;
}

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
        /* A leaf ended a sample even if that weighed nothing. */
        if (keeps_own_samples(state[id]) &&
            (!(state[id] & HAS_CHILD) || has_self_cost(profile, id)))
            state[id] |= SURVIVES;
        if (copies[id].parent != CG_NONE)
            state[copies[id].parent] |= state[id] & SURVIVES;
    }
    return state;
}

void cg_shape_stacks(cg_profile *profile, const cg_shaping *shaping)
{
    uint8_t *state = judge_frames(profile, shaping);
    cg_profile *old = cg_shape_detach(profile);
    cg_id *new_id = CG_NEW(cg_id, old->copies.count);
    bool *below_call = CG_NEW(bool, old->copies.count); /* a folded frame that was really called */
    for (cg_id id = 0; id < old->copies.count; id++) {
        if (!(state[id] & SURVIVES))
            continue;
        cg_copy copy = old->copies.items[id];
        if (copy.parent != CG_NONE) {
            copy.kind = below_call[copy.parent] ? CG_EDGE_CALL : copy.kind;
            copy.parent = new_id[copy.parent];
        }
        bool is_folded = shaping->fold && shaping->fold[id] && copy.parent != CG_NONE;
        below_call[id] = is_folded && copy.kind == CG_EDGE_CALL;
        new_id[id] = is_folded ? copy.parent : cg_shape_reattach(profile, old, id, copy);
        for (size_t i = 0; keeps_own_samples(state[id]) && i < old->metrics.count; i++)
            cg_column_add_cell(&profile->metrics.items[i].self, new_id[id],
                               &old->metrics.items[i].self, id);
    }
    profile->filtered |= shaping->focus || shaping->ignore;
    cg_profile_free(old);
    free(below_call);
    free(new_id);
    free(state);
}
