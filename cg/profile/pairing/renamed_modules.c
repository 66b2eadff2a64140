#include "cg/profile/pairing/renamed_modules.h"

#include "cg/names/kind.h"
#include "cg/names/parts.h"

/* The one-sided modules that have a function of some name. */
typedef struct {
    cg_id modules[CG_SIDE_COUNT]; /* by side, or CG_NONE */
    bool is_ambiguous;            /* a side has it in several */
} owners;

typedef struct {
    cg_id module; /* CG_NONE if there is none, or several have as many votes */
    cg_id votes;
} favourite;

typedef struct {
    cg_pool *modules;
    CG_ARRAY(cg_side_set) sides; /* by module */
    cg_pool functions;
    CG_ARRAY(owners) owners; /* beside `functions` */
} census;

static void note_sides(census *work, const cg_run *run)
{
    for (size_t i = 0; i < run->profile->masters.count; i++) {
        const char *path = run->profile->masters.items[i].module;
        if (!path)
            continue;
        cg_id module = cg_pool_add(work->modules, cg_name_of_path(path));
        if (module == work->sides.count)
            CG_PUSH(work->sides, 0);
        work->sides.items[module] |= cg_side_set_of(run->side);
    }
}

static void note_owners(census *work, const cg_run *run)
{
    for (size_t i = 0; i < run->profile->masters.count; i++) {
        const cg_master *master = &run->profile->masters.items[i];
        if (!master->module || cg_name_lacks_symbol(master->name))
            continue;
        cg_id module = cg_pool_find(work->modules, cg_name_of_path(master->module));
        if (work->sides.items[module] == CG_BOTH_SIDES)
            continue;
        cg_id name = cg_pool_add(&work->functions, cg_span_of(master->name));
        if (name == work->owners.count)
            CG_PUSH(work->owners, (owners){{CG_NONE, CG_NONE}, false});
        owners *known = &work->owners.items[name];
        known->is_ambiguous |=
            known->modules[run->side] != CG_NONE && known->modules[run->side] != module;
        known->modules[run->side] = module;
    }
}

static void offer(favourite *best, cg_id module, cg_id votes)
{
    if (votes >= best->votes)
        *best = (favourite){votes > best->votes ? module : CG_NONE, votes};
}

/* By module: the one of the other side with which it shares the most names. The caller frees it. */
static favourite *find_favourites(const census *work)
{
    favourite *favourites = CG_NEW(favourite, work->sides.count);
    cg_numbering pairs = {0};
    cg_id *votes = CG_NEW(cg_id, work->owners.count); /* beside `pairs` */
    for (size_t i = 0; i < work->owners.count; i++) {
        const owners *known = &work->owners.items[i];
        cg_id old = known->modules[CG_SIDE_BASE], new = known->modules[CG_SIDE_NEW];
        if (known->is_ambiguous || old == CG_NONE || new == CG_NONE)
            continue;
        cg_id so_far = ++votes[cg_numbering_add(&pairs, cg_pair(old, new))];
        offer(&favourites[old], new, so_far);
        offer(&favourites[new], old, so_far);
    }
    cg_numbering_free(&pairs);
    free(votes);
    return favourites;
}

cg_renamed_modules cg_renamed_modules_find(const cg_run *runs, size_t count)
{
    cg_renamed_modules found = {0};
    census work = {.modules = &found.names};
    CG_RESERVE(work.sides, 1);
    for (size_t i = 0; i < count; i++)
        note_sides(&work, &runs[i]);
    for (size_t i = 0; i < count; i++)
        note_owners(&work, &runs[i]);
    favourite *favourites = find_favourites(&work);
    found.successors = cg_ids_new(work.sides.count);
    for (cg_id module = 0; module < work.sides.count; module++) {
        favourite best = favourites[module];
        if (work.sides.items[module] == CG_ONLY_BASE && best.votes && best.module != CG_NONE &&
            favourites[best.module].module == module)
            found.successors[module] = best.module;
    }
    cg_pool_free(&work.functions);
    cg_free_all((void *[]){favourites, work.sides.items, work.owners.items}, 3);
    return found;
}

void cg_renamed_modules_free(cg_renamed_modules *modules)
{
    cg_pool_free(&modules->names);
    free(modules->successors);
}

cg_span cg_renamed_modules_name(cg_renamed_modules *modules, const cg_master *master)
{
    cg_span name = cg_name_of_path(master->module);
    cg_id id = master->module ? cg_pool_find(&modules->names, name) : CG_NONE;
    if (id == CG_NONE || modules->successors[id] == CG_NONE)
        return name;
    return cg_pool_span(&modules->names, modules->successors[id]);
}
