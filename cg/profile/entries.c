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
