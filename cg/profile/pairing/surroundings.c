#include "cg/profile/pairing/surroundings.h"

#include <math.h>

#include "cg/names/parts.h"
#include "cg/profile/figures.h"
#include "cg/profile/sampling.h"

cg_surroundings cg_surroundings_new(size_t function_count)
{
    return (cg_surroundings){.count = function_count, .of = CG_NEW(cg_surrounding, function_count)};
}

void cg_surroundings_free(cg_surroundings *side)
{
    cg_numbering_free(&side->calls);
    cg_links_free(&side->links[CG_TO_CALLEES]);
    cg_links_free(&side->links[CG_TO_CALLERS]);
    free(side->by_place.items);
    free(side->of);
}

/* A position that was looked up in the program is not used, because only some outputs ask for it,
 * and they must not change the others. Where runs disagree, the earliest position is kept. */
static void add_place(cg_surrounding *function, const cg_master *master)
{
    if (!master->file)
        return;
    uint64_t file = cg_hash_bytes(cg_name_of_path(master->file));
    int order = CG_COMPARE(!master->line, !function->line);
    order = order ? order : CG_COMPARE(master->line, function->line);
    if (!function->file || (order ? order < 0 : file < function->file)) {
        function->file = file;
        function->line = master->line;
    }
}

static void add_call(cg_surroundings *side, const cg_run *run, cg_id from_copy, cg_id to_copy)
{
    const cg_copy *copies = run->profile->copies.items;
    cg_id caller = run->functions[copies[from_copy].master];
    cg_id callee = run->functions[copies[to_copy].master];
    if (caller != callee)
        cg_numbering_add(&side->calls, cg_pair(caller, callee));
}

/* By master. The caller frees the array. */
static cg_costs *measure_masters(const cg_profile *profile, const cg_metric *metric)
{
    cg_id *masters = CG_NEW(cg_id, profile->copies.count);
    for (size_t copy = 0; copy < profile->copies.count; copy++)
        masters[copy] = profile->copies.items[copy].master;
    bool *is_master = CG_NEW(bool, profile->masters.count);
    cg_classes classes = {.profile = profile,
                          .tree = cg_profile_is_tree(profile) ? cg_tree_new(profile) : NULL,
                          .of = masters,
                          .count = profile->masters.count,
                          .is_master = is_master,
                          .has_stack =
                              cg_profile_is_tree(profile) || profile->stack_rule != CG_STACK_NONE};
    cg_costs *costs = cg_figures_of_classes(&classes, metric);
    cg_tree_free(classes.tree);
    free(is_master);
    free(masters);
    return costs;
}

/* A compiler's table lists a function whether or not a sample fell in it. */
static void add_samples(cg_surroundings *side, const cg_run *run)
{
    const cg_profile *profile = run->profile;
    const cg_metric *metric = &profile->metrics.items[profile->default_metric];
    double samples = profile->family == CG_FAMILY_STATIC ? 0 : cg_profile_sample_count(profile);
    cg_costs *costs = samples > 0 && metric->total ? measure_masters(profile, metric) : NULL;
    for (size_t i = 0; i < profile->masters.count; i++)
        side->of[run->functions[i]].samples +=
            costs ? samples * (double)CG_MAX(costs[i].self.value, costs[i].stack.value) /
                        (double)metric->total
                  : INFINITY;
    free(costs);
}

void cg_surroundings_add_run(cg_surroundings *side, const cg_run *run)
{
    const cg_profile *profile = run->profile;
    for (size_t i = 0; i < profile->masters.count; i++)
        add_place(&side->of[run->functions[i]], &profile->masters.items[i]);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        if (profile->copies.items[copy].parent != CG_NONE)
            add_call(side, run, profile->copies.items[copy].parent, copy);
    }
    for (size_t i = 0; i < profile->arcs.count; i++)
        add_call(side, run, profile->arcs.items[i].from, profile->arcs.items[i].to);
    add_samples(side, run);
}

static int compare_places(const void *context, cg_id a, cg_id b)
{
    const cg_surrounding *of = context;
    int order = CG_COMPARE(of[a].file, of[b].file);
    return order ? order : CG_COMPARE(of[a].line, of[b].line);
}

void cg_surroundings_finish(cg_surroundings *side)
{
    const uint64_t *calls = side->calls.keys.items;
    size_t count = side->calls.keys.count;
    uint64_t *reversed = CG_NEW(uint64_t, count);
    for (size_t i = 0; i < count; i++)
        reversed[i] = cg_pair(cg_pair_low(calls[i]), cg_pair_high(calls[i]));
    side->links[CG_TO_CALLEES] = cg_links_of_pairs(calls, count, side->count);
    side->links[CG_TO_CALLERS] = cg_links_of_pairs(reversed, count, side->count);
    free(reversed);
    for (cg_id function = 0; function < side->count; function++) {
        side->of[function].above = side->of[function].below = CG_NONE;
        if (side->of[function].line)
            CG_PUSH(side->by_place, function);
    }
    cg_ids_sort(side->by_place.items, side->by_place.count, compare_places, side->of);
}

static void find_neighbours_in_files(cg_surroundings *side, const cg_id *partners, bool is_above)
{
    size_t count = side->by_place.count;
    cg_id nearest = CG_NONE;
    for (size_t i = 0; i < count; i++) {
        cg_id id = side->by_place.items[is_above ? i : count - 1 - i];
        cg_surrounding *function = &side->of[id];
        if (nearest != CG_NONE && side->of[nearest].file != function->file)
            nearest = CG_NONE;
        *(is_above ? &function->above : &function->below) = nearest;
        if (partners[id] != CG_NONE)
            nearest = id;
    }
}

void cg_surroundings_update(cg_surroundings *side, const cg_id *partners)
{
    for (cg_direction way = CG_TO_CALLEES; way <= CG_TO_CALLERS; way++) {
        const cg_links *links = &side->links[way];
        for (cg_id function = 0; function < side->count; function++) {
            cg_id count = 0;
            for (cg_id link = links->first[function]; link < links->first[function + 1]; link++)
                count += partners[links->target[link]] != CG_NONE;
            side->of[function].neighbour_counts[way] = count;
        }
    }
    find_neighbours_in_files(side, partners, true);
    find_neighbours_in_files(side, partners, false);
}

bool cg_surroundings_link(cg_surroundings *side, cg_id function, cg_direction way, cg_id neighbour)
{
    uint64_t call =
        way == CG_TO_CALLEES ? cg_pair(function, neighbour) : cg_pair(neighbour, function);
    return cg_numbering_find(&side->calls, call) != CG_NONE;
}
