#include "cg/profile/pairing/families.h"

#include "cg/names/kind.h"
#include "cg/names/parts.h"

/* A name, file and module, as some runs spell them. */
typedef struct {
    cg_id name, location; /* in `names` and `locations` */
    const char *file, *module;
    cg_id joined; /* another home of its family, or itself if it heads one */
} home;

/* What must agree besides the name: so many last components of the file, and the module. */
typedef struct {
    size_t path_components;
    bool module;
} likeness;

typedef struct {
    cg_pool names, paths;
    cg_numbering locations, home_ids; /* pairs of file and module; of name and location */
    CG_ARRAY(cg_side_set) sides;      /* by location */
    CG_ARRAY(home) homes;
    size_t words;      /* in a set of runs */
    uint64_t *runs_of; /* by the home that heads a family: the set of runs that have it */
    likeness level;
} register_of_homes;

static const char *lasting_name(const cg_master *master)
{
    return master->stem ? master->stem : cg_name_is_address(master->name) ? "0x" : master->name;
}

static cg_member add_member(register_of_homes *all, const cg_master *master, cg_side side)
{
    cg_id name = cg_pool_add(&all->names, cg_span_of(lasting_name(master)));
    cg_id file = cg_pool_add(&all->paths, cg_span_of(master->file));
    cg_id module = cg_pool_add(&all->paths, cg_name_of_path(master->module));
    cg_id location = cg_numbering_add(&all->locations, cg_pair(file, module));
    if (location == all->sides.count)
        CG_PUSH(all->sides, 0);
    all->sides.items[location] |= cg_side_set_of(side);
    cg_id id = cg_numbering_add(&all->home_ids, cg_pair(name, location));
    if (id == all->homes.count)
        CG_PUSH(all->homes, (home){name, location, cg_pool_text(&all->paths, file),
                                   cg_pool_text(&all->paths, module), id});
    return (cg_member){.family = id, .file = file};
}

static cg_id head_of(const register_of_homes *all, cg_id id)
{
    while (all->homes.items[id].joined != id)
        id = all->homes.items[id].joined;
    return id;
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

static int compare_at_level(const void *context, cg_id first, cg_id second)
{
    const register_of_homes *all = context;
    const home *a = &all->homes.items[first], *b = &all->homes.items[second];
    int order = CG_COMPARE(a->name, b->name);
    if (!order)
        order = cg_name_compare(end_of_path(a->file, all->level.path_components),
                                end_of_path(b->file, all->level.path_components));
    return !order && all->level.module ? strcmp(a->module, b->module) : order;
}

/* Homes that look alike are one family, unless some run has two of them. */
static void join_if_never_together(register_of_homes *all, const cg_id *alike, size_t count)
{
    cg_numbering heads = {0};
    for (size_t i = 0; i < count; i++)
        cg_numbering_add(&heads, head_of(all, alike[i]));
    uint64_t *seen = CG_NEW(uint64_t, all->words), clashes = 0;
    for (size_t i = 0; i < heads.keys.count; i++) {
        const uint64_t *runs = &all->runs_of[heads.keys.items[i] * all->words];
        for (size_t word = 0; word < all->words; word++) {
            clashes |= seen[word] & runs[word];
            seen[word] |= runs[word];
        }
    }
    if (!clashes) {
        cg_id head = head_of(all, alike[0]);
        for (size_t i = 0; i < heads.keys.count; i++)
            all->homes.items[heads.keys.items[i]].joined = head;
        memcpy(&all->runs_of[head * all->words], seen, all->words * sizeof *seen);
    }
    free(seen);
    cg_numbering_free(&heads);
}

static void join_at_level(register_of_homes *all, cg_id_list *homes)
{
    cg_ids_sort(homes->items, homes->count, compare_at_level, all);
    for (size_t start = 0, end = 0; start < homes->count; start = end) {
        while (end < homes->count && !compare_at_level(all, homes->items[start], homes->items[end]))
            end++;
        if (end - start > 1)
            join_if_never_together(all, homes->items + start, end - start);
    }
}

static void join_homes(register_of_homes *all)
{
    static const likeness levels[] = {{3, true},  {2, true},  {1, true}, {SIZE_MAX, false},
                                      {2, false}, {1, false}, {0, false}};
    cg_id *homes_of_name = CG_NEW(cg_id, all->names.strings.count);
    for (size_t i = 0; i < all->homes.count; i++)
        homes_of_name[all->homes.items[i].name]++;
    /* Files that came or went are tried first, so that one that stayed is not in their way. */
    cg_id_list one_sided = {0}, any = {0};
    for (cg_id id = 0; id < all->homes.count; id++) {
        const home *candidate = &all->homes.items[id];
        if (homes_of_name[candidate->name] == 1)
            continue;
        CG_PUSH(any, id);
        if (all->sides.items[candidate->location] != CG_BOTH_SIDES)
            CG_PUSH(one_sided, id);
    }
    for (size_t i = 0; i < CG_COUNT(levels); i++) {
        all->level = levels[i];
        join_at_level(all, &one_sided);
        join_at_level(all, &any);
    }
    cg_free_all((void *[]){homes_of_name, one_sided.items, any.items}, 3);
}

cg_families cg_families_of(const cg_run *runs, size_t count)
{
    cg_families families = {0};
    register_of_homes all = {.words = (count + 63) / 64};
    for (cg_id run = 0; run < count; run++) {
        for (cg_id id = 0; id < runs[run].profile->masters.count; id++) {
            cg_member member =
                add_member(&all, &runs[run].profile->masters.items[id], runs[run].side);
            CG_PUSH(families.members, (cg_member){run, id, member.family, member.file});
        }
    }
    cg_member *members = families.members.items;
    all.runs_of = CG_NEW(uint64_t, all.homes.count * all.words);
    for (size_t i = 0; i < families.members.count; i++)
        all.runs_of[members[i].family * all.words + members[i].run / 64] |= UINT64_C(1)
                                                                            << members[i].run % 64;
    join_homes(&all);
    for (size_t i = 0; i < families.members.count; i++)
        members[i].family = head_of(&all, members[i].family);
    families.file_count = all.paths.strings.count;
    cg_pool_free(&all.names);
    cg_pool_free(&all.paths);
    cg_numbering_free(&all.locations);
    cg_numbering_free(&all.home_ids);
    cg_free_all((void *[]){all.sides.items, all.homes.items, all.runs_of}, 3);
    return families;
}
