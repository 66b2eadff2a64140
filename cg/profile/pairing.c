#include "cg/profile/pairing.h"

#include "cg/base/name.h"
#include "cg/graph/graph.h"
#include "cg/profile/alignment.h"
#include "cg/profile/master.h"
#include "cg/profile/merge.h"

/* What must agree besides the name: so many last components of the file, and the module. */
typedef struct {
    size_t path_components;
    bool module;
} likeness;

typedef struct {
    const cg_profile *profile, *other;
    size_t total;
    likeness level;
    cg_id *partners;    /* by the other's master */
    bool *is_settled;   /* by candidate: it has met its like, whether or not one was left for it */
    cg_pool modules[2]; /* the base names that each side has: the profile, then the other */
    double *heat[2];    /* by master, for each side; made on first use */
} pairing;

/* Candidates are numbered through both profiles: first the other's masters, then the profile's. */
static bool is_other(const pairing *work, cg_id candidate)
{
    return candidate < work->other->masters.count;
}

static cg_id number_in_side(const pairing *work, cg_id candidate)
{
    return candidate - (is_other(work, candidate) ? 0 : (cg_id)work->other->masters.count);
}

static const cg_master *master_of(const pairing *work, cg_id candidate)
{
    const cg_profile *side = is_other(work, candidate) ? work->other : work->profile;
    return &side->masters.items[number_in_side(work, candidate)];
}

static double *measure_heat(const cg_profile *profile)
{
    cg_error cannot_happen;
    cg_graph *graph = cg_graph_new(profile, &(cg_graph_options){.metric = profile->default_metric},
                                   &cannot_happen);
    double *heat = CG_NEW(double, profile->masters.count);
    for (size_t i = 0; i < graph->nodes.count; i++)
        heat[graph->nodes.items[i].master] = cg_graph_heat(graph, &graph->nodes.items[i]);
    cg_graph_free(graph);
    return heat;
}

static double heat_of(pairing *work, cg_id candidate)
{
    double **heat = &work->heat[is_other(work, candidate)];
    if (!*heat)
        *heat = measure_heat(is_other(work, candidate) ? work->other : work->profile);
    return (*heat)[number_in_side(work, candidate)];
}

static const char *lasting_name(const cg_master *master)
{
    return master->stem ? master->stem : cg_name_is_address(master->name) ? "0x" : master->name;
}

static cg_span end_of_path(const char *path, size_t components)
{
    cg_span whole = cg_span_of(path), folder = whole;
    for (; components && folder.length; components--) {
        folder.length -= cg_span_base_name(folder).length;
        folder.length -= components > 1 && folder.length;
    }
    return cg_span_from(whole, folder.length);
}

static int compare_keys(const pairing *work, cg_id first, cg_id second)
{
    const cg_master *a = master_of(work, first), *b = master_of(work, second);
    int order = strcmp(lasting_name(a), lasting_name(b));
    if (!order)
        order = cg_name_compare(end_of_path(a->file, work->level.path_components),
                                end_of_path(b->file, work->level.path_components));
    if (!order && work->level.module)
        order = cg_name_compare(cg_name_of_path(a->module), cg_name_of_path(b->module));
    return order;
}

static int compare_candidates(const void *context, cg_id a, cg_id b)
{
    const pairing *work = context;
    int order = compare_keys(work, a, b);
    order = order ? order : CG_COMPARE(is_other(work, b), is_other(work, a));
    return order ? order : cg_master_compare_position(master_of(work, a), master_of(work, b));
}

/* The group holds first the other's masters, then the profile's. */
static void pair_namesakes(pairing *work, const cg_id *group, size_t old_count, size_t count)
{
    cg_namesake *all = CG_NEW(cg_namesake, count);
    for (size_t i = 0; i < count; i++) {
        all[i] = (cg_namesake){master_of(work, group[i]), count > 2 ? heat_of(work, group[i]) : 0};
        work->is_settled[group[i]] = true;
    }
    cg_id *found = cg_align_namesakes((cg_namesakes){all, old_count},
                                      (cg_namesakes){all + old_count, count - old_count});
    for (size_t i = 0; i < old_count; i++) {
        if (found[i] != CG_NONE)
            work->partners[group[i]] = number_in_side(work, group[old_count + found[i]]);
    }
    free(found);
    free(all);
}

static bool goes_by_name_alone(const pairing *work)
{
    return !work->level.path_components;
}

static void pair_group(pairing *work, const cg_id *group, size_t count)
{
    size_t old_count = 0;
    while (old_count < count && is_other(work, group[old_count]))
        old_count++;
    /* The name alone is evidence only where it is unique on both sides. */
    if (old_count && old_count < count &&
        (!goes_by_name_alone(work) || (count == 2 && !work->is_settled[group[0]])))
        pair_namesakes(work, group, old_count, count);
}

/* A function crosses to another module only if its own is gone, as a renamed program's is. */
static bool takes_part(pairing *work, cg_id candidate)
{
    if (goes_by_name_alone(work) || work->is_settled[candidate])
        return goes_by_name_alone(work);
    cg_span module = cg_name_of_path(master_of(work, candidate)->module);
    return work->level.module || !module.length ||
           cg_pool_find(&work->modules[!is_other(work, candidate)], module) == CG_NONE;
}

static void pair_at_level(pairing *work, cg_id *candidates)
{
    size_t count = 0;
    for (cg_id candidate = 0; candidate < work->total; candidate++) {
        if (takes_part(work, candidate))
            candidates[count++] = candidate;
    }
    cg_ids_sort(candidates, count, compare_candidates, work);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && compare_keys(work, candidates[start], candidates[end]) == 0)
            end++;
        pair_group(work, candidates + start, end - start);
    }
}

cg_id *cg_pair_masters(const cg_profile *profile, const cg_profile *other)
{
    static const likeness levels[] = {{SIZE_MAX, true},  {3, true},  {2, true},  {1, true},
                                      {SIZE_MAX, false}, {2, false}, {1, false}, {0, false}};
    size_t total = other->masters.count + profile->masters.count;
    pairing work = {.profile = profile,
                    .other = other,
                    .total = total,
                    .partners = cg_ids_new(other->masters.count),
                    .is_settled = CG_NEW(bool, total)};
    for (cg_id candidate = 0; candidate < total; candidate++)
        cg_pool_add(&work.modules[is_other(&work, candidate)],
                    cg_name_of_path(master_of(&work, candidate)->module));
    cg_id *candidates = CG_NEW(cg_id, total);
    for (size_t i = 0; i < CG_COUNT(levels) && memchr(work.is_settled, false, other->masters.count);
         i++) {
        work.level = levels[i];
        pair_at_level(&work, candidates);
    }
    for (size_t side = 0; side < 2; side++) {
        cg_pool_free(&work.modules[side]);
        free(work.heat[side]);
    }
    free(candidates);
    free(work.is_settled);
    return work.partners;
}

bool cg_pairs_have_moved(const cg_profile *profile, const cg_profile *other, const cg_id *partners)
{
    /* Rare namesakes get paired by chance even within one build. */
    const double least_percent = 1;
    pairing work = {.profile = profile, .other = other};
    bool moved = false;
    for (cg_id i = 0; !moved && i < other->masters.count; i++) {
        if (partners[i] == CG_NONE)
            continue;
        cg_master ours = profile->masters.items[partners[i]], theirs = other->masters.items[i];
        ours.line = theirs.line; /* which is no part of a master's identity */
        moved = cg_master_compare_position(&ours, &theirs) != 0 &&
                heat_of(&work, i) >= least_percent &&
                heat_of(&work, (cg_id)other->masters.count + partners[i]) >= least_percent;
    }
    free(work.heat[0]);
    free(work.heat[1]);
    return moved;
}

void cg_pair_add_leftovers(cg_profile *profile, const cg_profile *other, cg_id *partners)
{
    for (size_t i = 0; i < other->masters.count; i++) {
        cg_function function = cg_master_as_function(&other->masters.items[i]);
        function.line = 0;
        /* It may stand where the partner of another now does. */
        for (size_t known = profile->masters.count; partners[i] == CG_NONE; function.variant++) {
            if (cg_profile_master(profile, &function) >= known) {
                partners[i] = (cg_id)known;
                profile->masters.items[known].line = other->masters.items[i].line;
            }
        }
    }
}
