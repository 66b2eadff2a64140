#include "cg/profile/entries.h"

/* By component: whether a link from another component leads into it. */
static bool *find_called_components(const cg_components *components, const cg_links *links)
{
    bool *entered = CG_NEW(bool, components->count);
    for (cg_id vertex = 0; vertex < links->count; vertex++) {
        for (cg_id link = links->first[vertex]; link < links->first[vertex + 1]; link++) {
            cg_id target = components->of[links->target[link]];
            entered[target] |= target != components->of[vertex];
        }
    }
    return entered;
}

static void keep_preferred_members(bool *is_entry, size_t count, const cg_components *cycles,
                                   cg_id_order *prefer, const void *context)
{
    cg_id *best = cg_ids_new(cycles->count);
    for (cg_id vertex = 0; vertex < count; vertex++) {
        cg_id *of_cycle = &best[cycles->of[vertex]];
        if (is_entry[vertex] && (*of_cycle == CG_NONE || prefer(context, vertex, *of_cycle) < 0))
            *of_cycle = vertex;
    }
    for (cg_id vertex = 0; vertex < count; vertex++)
        is_entry[vertex] = best[cycles->of[vertex]] == vertex;
    free(best);
}

bool *cg_entries_find(const cg_links *callees, cg_id_order *prefer, const void *context)
{
    cg_components cycles = cg_components_of(callees);
    bool *is_called = find_called_components(&cycles, callees);
    bool *is_entry = CG_NEW(bool, callees->count);
    for (cg_id vertex = 0; vertex < callees->count; vertex++)
        is_entry[vertex] = !is_called[cycles.of[vertex]];
    if (prefer)
        keep_preferred_members(is_entry, callees->count, &cycles, prefer, context);
    free(is_called);
    cg_components_free(&cycles);
    return is_entry;
}

static void mark_all_below(const cg_links *callees, cg_id entry, bool *is_reached)
{
    cg_id_list pending = {0};
    is_reached[entry] = true;
    CG_PUSH(pending, entry);
    while (pending.count) {
        cg_id vertex = pending.items[--pending.count];
        for (cg_id link = callees->first[vertex]; link < callees->first[vertex + 1]; link++) {
            cg_id callee = callees->target[link];
            if (!is_reached[callee])
                CG_PUSH(pending, callee);
            is_reached[callee] = true;
        }
    }
    free(pending.items);
}

cg_id_list cg_entries_find_ranked(const cg_links *callees, cg_id_order *highest_first,
                                  const void *context)
{
    cg_id *order = cg_ids_in_order(callees->count, highest_first, context);
    bool *is_reached = CG_NEW(bool, callees->count);
    cg_id_list entries = {0};
    for (size_t i = 0; i < callees->count; i++) {
        if (is_reached[order[i]])
            continue;
        CG_PUSH(entries, order[i]);
        mark_all_below(callees, order[i], is_reached);
    }
    free(order);
    free(is_reached);
    return entries;
}
