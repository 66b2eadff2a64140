#include "cg/graph/landmarks.h"

#include "cg/base/text.h"
#include "cg/names/kind.h"
#include "cg/profile/master.h"

bool cg_master_is_lambda(const cg_profile *profile, const cg_master *master)
{
    return cg_name_is_lambda(master->name, profile->traits.anonymous_name);
}

static void offer_neighbour(const cg_master **best, const cg_master *offered)
{
    int order = *best ? CG_COMPARE(offered->library, (*best)->library) : -1;
    if (order < 0 || (order == 0 && strcmp(offered->name, (*best)->name) < 0))
        *best = offered;
}

static void find_neighbours(const cg_profile *profile, cg_landmarks *landmarks)
{
    const cg_master *masters = profile->masters.items;
    struct neighbours {
        const cg_master *caller, *callee;
    } *of = CG_NEW(struct neighbours, profile->masters.count);
    for (size_t i = 0; i < profile->arcs.count; i++) {
        cg_id from = profile->copies.items[profile->arcs.items[i].from].master;
        cg_id to = profile->copies.items[profile->arcs.items[i].to].master;
        if (from == to)
            continue;
        offer_neighbour(&of[to].caller, &masters[from]);
        offer_neighbour(&of[from].callee, &masters[to]);
    }
    for (size_t i = 0; i < profile->masters.count; i++) {
        landmarks[i].caller = of[i].caller ? of[i].caller->name : NULL;
        landmarks[i].callee = of[i].callee ? of[i].callee->name : NULL;
    }
    free(of);
}

/* On one line, the named function is taken to come first. */
static int compare_places(const void *context, cg_id a, cg_id b)
{
    const cg_profile *profile = context;
    const cg_master *first = &profile->masters.items[a], *second = &profile->masters.items[b];
    int order = cg_text_compare(first->file, second->file);
    order = order ? order : CG_COMPARE(first->line, second->line);
    if (!order)
        order = cg_master_is_lambda(profile, first) - cg_master_is_lambda(profile, second);
    return order ? order : cg_master_compare_position(first, second);
}

static void find_preceding(const cg_profile *profile, cg_landmarks *landmarks)
{
    cg_id_list placed = {0};
    for (cg_id id = 0; id < profile->masters.count; id++) {
        if (profile->masters.items[id].file && profile->masters.items[id].line)
            CG_PUSH(placed, id);
    }
    cg_ids_sort(placed.items, placed.count, compare_places, profile);
    const cg_master *named = NULL;
    for (size_t i = 0; i < placed.count; i++) {
        const cg_master *master = &profile->masters.items[placed.items[i]];
        if (!cg_master_is_lambda(profile, master))
            named = master;
        else if (named && named->file == master->file)
            landmarks[placed.items[i]].preceding = named->name;
    }
    free(placed.items);
}

cg_landmarks *cg_landmarks_find(const cg_profile *profile)
{
    cg_landmarks *landmarks = CG_NEW(cg_landmarks, profile->masters.count);
    if (profile->traits.edges_are_possible)
        find_neighbours(profile, landmarks);
    else
        find_preceding(profile, landmarks);
    return landmarks;
}
