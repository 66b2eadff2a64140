/* Which functions of two builds are the same. Lines, addresses and directories move between builds,
 * so functions pair by name, then by the base names of file and module, then by their order. */
#include "cg/compare.h"

#include "cg/name.h"

/* How much of a master's identity must agree, from most to least. */
typedef enum { SAME_MODULE, SAME_FILE, SAME_NAME } likeness;

typedef struct {
    const cg_profile *profile, *base;
    likeness level;
    cg_id *partner;     /* by the base's master */
    cg_pool modules[2]; /* the base names that each side has: new, then base */
    bool *is_taken;     /* by the profile's master */
} pairing;

/* Candidates are numbered through both profiles: first the base's masters, then the new ones. */
static bool is_of_base(const pairing *work, cg_id candidate)
{
    return candidate < work->base->masters.count;
}

static const cg_master *master_of(const pairing *work, cg_id candidate)
{
    return is_of_base(work, candidate)
               ? &work->base->masters.items[candidate]
               : &work->profile->masters.items[candidate - work->base->masters.count];
}

static bool is_paired(const pairing *work, cg_id candidate)
{
    return is_of_base(work, candidate) ? work->partner[candidate] != CG_NONE
                                       : work->is_taken[candidate - work->base->masters.count];
}

static void join(pairing *work, cg_id old, cg_id new)
{
    work->partner[old] = new - (cg_id)work->base->masters.count;
    work->is_taken[work->partner[old]] = true;
}

/* Profilers name a function that has no symbol by its address. */
static bool is_address(const char *name)
{
    return name[0] == '0' && name[1] == 'x' &&
           !name[2 + strspn(name + 2, "0123456789abcdefABCDEF")];
}

static const char *lasting_name(const cg_master *master)
{
    return master->stem ? master->stem : is_address(master->name) ? "0x" : master->name;
}

static int compare_places(const cg_master *a, const cg_master *b)
{
    int order = CG_COMPARE(a->line, b->line);
    order = order ? order : CG_COMPARE(a->variant, b->variant);
    return order || !is_address(a->name) ? order : strcmp(a->name, b->name);
}

static int compare_keys(const pairing *work, cg_id first, cg_id second)
{
    const cg_master *a = master_of(work, first), *b = master_of(work, second);
    int order = strcmp(lasting_name(a), lasting_name(b));
    if (!order && work->level <= SAME_FILE)
        order = cg_name_compare(cg_name_of_path(a->file), cg_name_of_path(b->file));
    if (!order && work->level <= SAME_MODULE)
        order = cg_name_compare(cg_name_of_path(a->module), cg_name_of_path(b->module));
    return order;
}

static int compare_candidates(const void *context, cg_id a, cg_id b)
{
    const pairing *work = context;
    int order = compare_keys(work, a, b);
    order = order ? order : CG_COMPARE(is_of_base(work, b), is_of_base(work, a));
    return order ? order : cg_master_compare_position(master_of(work, a), master_of(work, b));
}

/* Counts the functions that are at the very same place on both sides; if `apply`, pairs them. */
static size_t match_places(pairing *work, const cg_id *old, size_t old_count, const cg_id *new,
                           size_t new_count, bool apply)
{
    size_t matches = 0;
    for (size_t i = 0, j = 0; i < old_count && j < new_count;) {
        int order = compare_places(master_of(work, old[i]), master_of(work, new[j]));
        if (!order && apply)
            join(work, old[i], new[j]);
        matches += !order;
        i += order <= 0;
        j += order >= 0;
    }
    return matches;
}

/* A sampled run sees only some of a file's many anonymous functions, and then their order pairs
 * strangers. If most of them have not moved, their places are the better guide. */
static void pair_alike(pairing *work, const cg_id *old, size_t old_count, const cg_id *new,
                       size_t new_count)
{
    enum { FEW = 4 };
    size_t fewer = CG_MIN(old_count, new_count);
    bool may_be_partial =
        work->profile->family != CG_FAMILY_STATIC && (old_count != new_count || old_count > FEW);
    if (may_be_partial && 2 * match_places(work, old, old_count, new, new_count, false) > fewer) {
        match_places(work, old, old_count, new, new_count, true);
        return;
    }
    for (size_t i = 0; i < fewer; i++)
        join(work, old[i], new[i]);
}

/* Looser evidence counts only where the stricter has found nothing, and the name alone only where
 * it is unique on both sides. */
static void pair_group(pairing *work, const cg_id *group, size_t count)
{
    size_t old_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_paired(work, group[i]) && work->level == SAME_NAME)
            return;
        old_count += is_of_base(work, group[i]);
    }
    if (work->level != SAME_NAME || count == 2)
        pair_alike(work, group, old_count, group + old_count, count - old_count);
}

/* A function crosses to another module only if its own is gone, as a renamed program's is. */
static bool takes_part(pairing *work, cg_id candidate)
{
    cg_span module = cg_name_of_path(master_of(work, candidate)->module);
    bool module_lasts = module.length && cg_pool_find(&work->modules[!is_of_base(work, candidate)],
                                                      module) != CG_NONE;
    return work->level == SAME_NAME || module_lasts == (work->level == SAME_MODULE);
}

static void pair_at_level(pairing *work, cg_id *candidates, size_t total)
{
    size_t count = 0;
    for (cg_id candidate = 0; candidate < total; candidate++) {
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

cg_id *cg_compare_pair_masters(const cg_profile *profile, const cg_profile *base)
{
    size_t total = base->masters.count + profile->masters.count;
    pairing work = {.profile = profile,
                    .base = base,
                    .level = SAME_MODULE,
                    .partner = cg_ids_new(base->masters.count),
                    .is_taken = CG_NEW(bool, profile->masters.count)};
    for (cg_id candidate = 0; candidate < total; candidate++)
        cg_pool_add(&work.modules[is_of_base(&work, candidate)],
                    cg_name_of_path(master_of(&work, candidate)->module));
    cg_id *candidates = CG_NEW(cg_id, total);
    for (; work.level <= SAME_NAME; work.level++)
        pair_at_level(&work, candidates, total);
    free(candidates);
    free(work.is_taken);
    cg_pool_free(&work.modules[0]);
    cg_pool_free(&work.modules[1]);
    return work.partner;
}
