#include "cg/profile/foreign_runs.h"

#include "cg/profile/pairing/namesake_sets.h"

size_t cg_runs_fullest(const cg_runs *runs, cg_side side)
{
    const cg_run *each = runs->each.items;
    size_t fullest = SIZE_MAX;
    for (size_t i = 0; i < runs->each.count; i++) {
        if (each[i].side == side &&
            (fullest == SIZE_MAX ||
             each[i].profile->masters.count > each[fullest].profile->masters.count))
            fullest = i;
    }
    return fullest;
}

static bool has_any_name(const cg_profile *run, cg_pool *names)
{
    for (size_t i = 0; i < run->masters.count; i++) {
        if (cg_pool_find(names, cg_span_of(cg_lasting_name(&run->masters.items[i]))) != CG_NONE)
            return true;
    }
    return false;
}

bool *cg_runs_foreign_to(const cg_runs *runs, size_t model)
{
    const cg_run *each = runs->each.items;
    const cg_profile *known = each[model].profile;
    cg_pool names = {0};
    for (size_t i = 0; i < known->masters.count; i++)
        cg_pool_add(&names, cg_span_of(cg_lasting_name(&known->masters.items[i])));
    bool *is_foreign = CG_NEW(bool, runs->each.count);
    for (size_t i = 0; i < runs->each.count; i++)
        is_foreign[i] = each[i].side == each[model].side && each[i].profile->masters.count &&
                        !has_any_name(each[i].profile, &names);
    cg_pool_free(&names);
    return is_foreign;
}
