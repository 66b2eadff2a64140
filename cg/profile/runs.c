#include "cg/profile/runs.h"

#include "cg/profile/fold_arcs.h"
#include "cg/profile/line_shift.h"
#include "cg/profile/merge.h"
#include "cg/profile/pairing/renames.h"
#include "cg/profile/remap.h"
#include "cg/profile/sampling.h"

enum { MOST_BYTES_IN_MEMORY = 2 << 20 };

void cg_runs_free(cg_runs *runs)
{
    for (size_t i = 0; i < runs->each.count; i++) {
        cg_profile_free(runs->each.items[i].profile);
        free(runs->each.items[i].functions);
        free(runs->each.items[i].line_shifts);
        cg_spill_free(&runs->spills.items[i]);
    }
    free(runs->each.items);
    free(runs->spills.items);
    free(runs->former_names);
    cg_pool_free(&runs->texts);
    cg_profile_free(runs->sum);
    cg_metric_free(&runs->base);
}

static void spill_if_over_limit(cg_runs *runs, size_t run)
{
    cg_profile *profile = runs->each.items[run].profile;
    runs->bytes_in_memory += cg_spill_bytes(profile);
    if (runs->bytes_in_memory > MOST_BYTES_IN_MEMORY)
        cg_spill_store(&runs->spills.items[run], profile, runs->host);
}

static cg_profile *load_run(cg_runs *runs, size_t run)
{
    cg_spill_load(&runs->spills.items[run], runs->each.items[run].profile, runs->host);
    return runs->each.items[run].profile;
}

static void unload_run(cg_runs *runs, size_t run)
{
    cg_spill_unload(&runs->spills.items[run], runs->each.items[run].profile);
}

/* Loads the run and maps its copies to those of the sum, adding any that the sum lacks. */
static cg_remap load_and_map(cg_runs *runs, size_t run)
{
    return cg_remap_new(runs->sum, load_run(runs, run),
                        (cg_remap_plan){.masters = runs->each.items[run].functions,
                                        .line_shifts = runs->each.items[run].line_shifts});
}

void cg_runs_add(cg_runs *runs, cg_profile *profile, cg_side side)
{
    cg_profile_infer_sample_size(profile, profile->default_metric);
    CG_PUSH(runs->each, (cg_run){.profile = profile, .side = side});
    CG_PUSH(runs->spills, (cg_spill){0});
    spill_if_over_limit(runs, runs->each.count - 1);
}

void cg_runs_drop(cg_runs *runs, const bool *is_dropped)
{
    size_t kept = 0;
    for (size_t i = 0; i < runs->each.count; i++) {
        if (is_dropped[i]) {
            cg_profile_free(runs->each.items[i].profile);
            cg_spill_free(&runs->spills.items[i]);
            continue;
        }
        runs->each.items[kept] = runs->each.items[i];
        runs->spills.items[kept++] = runs->spills.items[i];
    }
    runs->each.count = runs->spills.count = kept;
}

static const cg_profile *first_of(const cg_runs *runs, cg_side side)
{
    const cg_run *run = runs->each.items;
    while (run->side != side)
        run++;
    return run->profile;
}

static bool add_new_run(const cg_remap *map)
{
    cg_merge_descriptions(map->target, map->source);
    return cg_remap_all(map);
}

static bool add_base_run(cg_runs *runs, const cg_remap *map, cg_id new_copies)
{
    const cg_profile *run = map->source;
    cg_merge_stack_rules(runs->sum, run);
    cg_remap_attributes(map, CG_ONLY_BASE, new_copies);
    runs->sum->is_cut |= run->is_cut;
    runs->base_count += run->runs;
    return cg_remap_metric(map, &runs->base, &run->metrics.items[run->default_metric]);
}

/* False on overflow. */
static bool add_side(cg_runs *runs, cg_side side)
{
    cg_id earlier_copies = (cg_id)runs->sum->copies.count;
    bool fits = true;
    for (size_t i = 0; i < runs->each.count; i++) {
        if (runs->each.items[i].side != side)
            continue;
        cg_remap map = load_and_map(runs, i);
        fits &= side == CG_SIDE_NEW ? add_new_run(&map) : add_base_run(runs, &map, earlier_copies);
        for (size_t arc = 0; arc < map.source->arcs.count; arc++)
            runs->sum->arcs.items[map.arc[arc]].sides |= cg_side_set_of(side);
        cg_remap_free(&map);
        unload_run(runs, i);
    }
    return fits;
}

/* Finds how far each function of the base has moved in its file. At this point the sum must hold
 * only the new runs. */
static void follow_moved_functions(cg_runs *runs)
{
    cg_numbering lines = cg_lines_that_ran(runs->sum);
    for (size_t i = 0; lines.keys.count && i < runs->each.count; i++) {
        cg_run *run = &runs->each.items[i];
        if (run->side != CG_SIDE_BASE)
            continue;
        run->line_shifts =
            cg_find_line_shifts(load_run(runs, i), run->functions, runs->sum, &lines);
        unload_run(runs, i);
    }
    cg_numbering_free(&lines);
}

/* The result is that of cg_find_renames. */
static cg_id *find_renames(cg_runs *runs)
{
    size_t count = runs->sum->masters.count;
    cg_surroundings sides[CG_SIDE_COUNT] = {cg_surroundings_new(count), cg_surroundings_new(count)};
    for (size_t i = 0; i < runs->each.count; i++) {
        load_run(runs, i);
        cg_surroundings_add_run(&sides[runs->each.items[i].side], &runs->each.items[i]);
        unload_run(runs, i);
    }
    for (cg_side side = 0; side < CG_SIDE_COUNT; side++)
        cg_surroundings_finish(&sides[side]);
    cg_id *partners = cg_find_renames(runs->sum, sides);
    for (cg_side side = 0; side < CG_SIDE_COUNT; side++)
        cg_surroundings_free(&sides[side]);
    return partners;
}

/* Makes one master of the two that each renamed function has. At this point the sum must hold only
 * masters. */
static void join_renamed_functions(cg_runs *runs, const cg_id *partners)
{
    cg_profile *by_name = runs->sum;
    const cg_master *masters = by_name->masters.items;
    cg_id *joined = cg_ids_new(by_name->masters.count);
    runs->sum = cg_profile_new_like(by_name);
    runs->former_names = CG_NEW(const char *, by_name->masters.count);
    for (cg_id id = 0; id < by_name->masters.count; id++) {
        if (partners[id] == CG_NONE || masters[id].sides != CG_ONLY_BASE)
            joined[id] = cg_profile_append_master(runs->sum, &masters[id]);
    }
    for (cg_id id = 0; id < by_name->masters.count; id++) {
        if (joined[id] != CG_NONE)
            continue;
        joined[id] = joined[partners[id]];
        runs->sum->masters.items[joined[id]].sides = CG_BOTH_SIDES;
        if (strcmp(masters[id].name, masters[partners[id]].name) != 0)
            runs->former_names[joined[id]] =
                cg_pool_intern(&runs->texts, cg_span_of(masters[id].name));
    }
    for (size_t i = 0; i < runs->each.count; i++) {
        cg_run *run = &runs->each.items[i];
        for (size_t master = 0; master < run->profile->masters.count; master++)
            run->functions[master] = joined[run->functions[master]];
    }
    cg_profile_free(by_name);
    free(joined);
}

static void pair_functions(cg_runs *runs)
{
    cg_pair_functions(runs->each.items, runs->each.count, runs->sum);
    if (!cg_renames_are_possible(runs->sum))
        return;
    cg_id *partners = find_renames(runs);
    join_renamed_functions(runs, partners);
    free(partners);
}

bool cg_runs_unite(cg_runs *runs, cg_error *err)
{
    const cg_profile *new = first_of(runs, CG_SIDE_NEW);
    bool has_cost[CG_SIDE_COUNT] = {0};
    for (size_t i = 0; i < runs->each.count; i++) {
        const cg_run *run = &runs->each.items[i];
        if (run->profile->metrics.items[run->profile->default_metric].total ||
            run->profile->traits.has_no_costs)
            has_cost[run->side] = true;
    }
    if (!has_cost[CG_SIDE_BASE])
        return cg_fail(err, NULL, 0, "it is empty: its total is 0");
    if (!has_cost[CG_SIDE_NEW])
        return cg_fail(err, NULL, 0, "the new profile is empty: its total is 0");
    if (!cg_profiles_agree(new, first_of(runs, CG_SIDE_BASE), err))
        return false;
    runs->sum = cg_profile_new_like(new);
    pair_functions(runs);
    bool fits = add_side(runs, CG_SIDE_NEW);
    follow_moved_functions(runs);
    return (fits && add_side(runs, CG_SIDE_BASE)) || cg_fail(err, NULL, 0, CG_COST_OVERFLOW);
}

/* Translates a set of the sum's copies into a set of the run's copies. The caller frees it. */
static bool *in_run(const cg_remap *map, const bool *set)
{
    bool *own = set ? CG_NEW(bool, map->source->copies.count) : NULL;
    for (size_t copy = 0; set && copy < map->source->copies.count; copy++)
        own[copy] = set[map->copy[copy]];
    return own;
}

static void shape_run(cg_runs *runs, size_t run, const cg_shaping *shaping)
{
    cg_remap map = load_and_map(runs, run);
    cg_profile *profile = runs->each.items[run].profile;
    bool *sets[] = {in_run(&map, shaping->focus), in_run(&map, shaping->ignore),
                    in_run(&map, shaping->fold)};
    cg_remap_free(&map);
    cg_shape(profile,
             &(cg_shaping){sets[0], sets[1], sets[2], shaping->relative, shaping->by_line});
    /* Do this even if this run has nothing to fold, because all runs must have the same rule for
     * stack costs. */
    if (profile->family == CG_FAMILY_ARCS)
        cg_record_stack_costs(profile);
    cg_spill_free(&runs->spills.items[run]);
    spill_if_over_limit(runs, run);
    cg_free_all((void *const *)sets, CG_COUNT(sets));
}

void cg_runs_shape(cg_runs *runs, const cg_shaping *shaping)
{
    if (!shaping->focus && !shaping->ignore && !shaping->relative && !shaping->by_line &&
        !memchr(shaping->fold, true, runs->sum->copies.count))
        return;
    runs->bytes_in_memory = 0;
    for (size_t i = 0; i < runs->each.count; i++)
        shape_run(runs, i, shaping);
    cg_profile_replace(runs->sum, cg_profile_new_with_masters(runs->sum));
    runs->sum->stack_rule = first_of(runs, CG_SIDE_NEW)->stack_rule;
    runs->sum->filtered = false; /* adding the runs sets it again */
    cg_metric_free(&runs->base);
    runs->base = (cg_metric){0};
    runs->base_count = 0;
    add_side(runs, CG_SIDE_NEW);
    add_side(runs, CG_SIDE_BASE);
}

static int compare_keys(const void *context, cg_id a, cg_id b)
{
    const uint64_t *keys = context;
    return CG_COMPARE(keys[a], keys[b]);
}

/* Replaces each of the ids by its rank among the distinct ones, and returns those in rising order.
 */
static cg_id *renumber(cg_id *ids, size_t count, size_t *distinct_count)
{
    cg_numbering seen = {0};
    for (size_t i = 0; i < count; i++)
        ids[i] = cg_numbering_add(&seen, ids[i]);
    *distinct_count = seen.keys.count;
    cg_id *distinct = cg_ids_in_order(seen.keys.count, compare_keys, seen.keys.items);
    cg_id *ranks = cg_ids_new(seen.keys.count);
    for (cg_id rank = 0; rank < seen.keys.count; rank++) {
        ranks[distinct[rank]] = rank;
        distinct[rank] = (cg_id)seen.keys.items[distinct[rank]];
    }
    for (size_t i = 0; i < count; i++)
        ids[i] = ranks[ids[i]];
    free(ranks);
    cg_numbering_free(&seen);
    return distinct;
}

cg_run_costs cg_runs_measure(cg_runs *runs, size_t run, const cg_classes *classes, cg_id metric)
{
    cg_remap map = load_and_map(runs, run);
    const cg_profile *profile = map.source;
    for (size_t copy = 0; copy < profile->copies.count; copy++)
        map.copy[copy] = classes->of[map.copy[copy]];
    cg_run_costs measured = {0};
    measured.classes = renumber(map.copy, profile->copies.count, &measured.count);
    bool *is_master = CG_NEW(bool, measured.count);
    for (size_t i = 0; i < measured.count; i++)
        is_master[i] = classes->is_master[measured.classes[i]];
    cg_classes own = *classes;
    own.profile = profile;
    own.tree = classes->tree ? cg_tree_new(profile) : NULL;
    own.of = map.copy;
    own.count = measured.count;
    own.is_master = is_master;
    measured.costs = cg_figures_of_classes(&own, &profile->metrics.items[metric]);
    free(is_master);
    cg_tree_free(own.tree);
    cg_remap_free(&map);
    unload_run(runs, run);
    return measured;
}

void cg_run_costs_free(cg_run_costs *costs)
{
    free(costs->classes);
    free(costs->costs);
}

cg_profile *cg_runs_merge_new(cg_runs *runs)
{
    cg_profile *merged = cg_profile_new_like(first_of(runs, CG_SIDE_NEW));
    for (size_t i = 0; i < runs->each.count; i++) {
        if (runs->each.items[i].side == CG_SIDE_NEW) {
            cg_profile_merge(merged, load_run(runs, i));
            unload_run(runs, i);
        }
    }
    return merged;
}
