#include "cg/profile/pairing/namesake_sets.h"

#include "cg/names/kind.h"
#include "cg/names/parts.h"
#include "cg/profile/pairing/renamed_modules.h"

/* A name, file and module, as some runs spell them. */
typedef struct {
    cg_id name, location; /* in `names` and `locations` */
    const char *file, *module;
    cg_id joined; /* union-find: another spelling in its set, or itself for the root */
    /* For a root: the bit set of the runs that have it. NULL if no other spelling has its name. */
    uint64_t *runs;
} spelling;

/* What must agree besides the name: this many trailing components of the path, and perhaps the
 * module. */
typedef struct {
    size_t path_components;
    bool module;
} match_level;

typedef struct {
    cg_renamed_modules modules;
    cg_pool names, paths, stemmed_names;
    CG_ARRAY(const char *) stems;         /* by id in `stemmed_names` */
    cg_numbering locations, spelling_ids; /* pairs of file and module; of name and location */
    CG_ARRAY(cg_side_set) sides;          /* by location */
    CG_ARRAY(spelling) spellings;
    size_t run_set_size; /* the number of 64-bit words in a bit set of runs */
    uint64_t *run_sets;  /* holds all of those */
    match_level level;
} spelling_table;

const char *cg_lasting_name(const cg_master *master)
{
    return master->stem ? master->stem : cg_name_is_address(master->name) ? "0x" : master->name;
}

static void collect_stems(spelling_table *all, const cg_profile *run)
{
    for (size_t i = 0; i < run->masters.count; i++) {
        const cg_master *master = &run->masters.items[i];
        if (master->stem &&
            cg_pool_add(&all->stemmed_names, cg_span_of(master->name)) == all->stems.count)
            CG_PUSH(all->stems, master->stem);
    }
}

/* Not every format records stems, so a function that lacks one takes that of its namesake. */
static cg_span name_to_match(spelling_table *all, const cg_master *master)
{
    cg_id namesake = master->stem || !all->stems.count
                         ? CG_NONE
                         : cg_pool_find(&all->stemmed_names, cg_span_of(master->name));
    return cg_span_of(namesake == CG_NONE ? cg_lasting_name(master) : all->stems.items[namesake]);
}

static cg_member add_member(spelling_table *all, const cg_master *master, cg_side side)
{
    cg_id name = cg_pool_add(&all->names, name_to_match(all, master));
    cg_id file = cg_pool_add(&all->paths, cg_span_of(master->file));
    cg_id module = cg_pool_add(&all->paths, cg_renamed_modules_name(&all->modules, master));
    cg_id location = cg_numbering_add(&all->locations, cg_pair(file, module));
    if (location == all->sides.count)
        CG_PUSH(all->sides, 0);
    all->sides.items[location] |= cg_side_set_of(side);
    cg_id id = cg_numbering_add(&all->spelling_ids, cg_pair(name, location));
    if (id == all->spellings.count)
        CG_PUSH(all->spellings, (spelling){name, location, cg_pool_text(&all->paths, file),
                                           cg_pool_text(&all->paths, module), id, NULL});
    return (cg_member){.set = id, .file = file};
}

static cg_id root_of(const spelling_table *all, cg_id id)
{
    while (all->spellings.items[id].joined != id)
        id = all->spellings.items[id].joined;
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
    const spelling_table *all = context;
    const spelling *a = &all->spellings.items[first], *b = &all->spellings.items[second];
    int order = CG_COMPARE(a->name, b->name);
    if (!order)
        order = cg_name_compare(end_of_path(a->file, all->level.path_components),
                                end_of_path(b->file, all->level.path_components));
    return !order && all->level.module ? strcmp(a->module, b->module) : order;
}

/* Spellings that look alike are joined into one set, unless some run has two of them, which proves
 * that they are different functions. */
static void join_if_never_together(spelling_table *all, const cg_id *alike, size_t count)
{
    cg_numbering roots = {0};
    for (size_t i = 0; i < count; i++)
        cg_numbering_add(&roots, root_of(all, alike[i]));
    uint64_t *seen = CG_NEW(uint64_t, all->run_set_size), clashes = 0;
    for (size_t i = 0; i < roots.keys.count; i++) {
        const uint64_t *runs = all->spellings.items[roots.keys.items[i]].runs;
        for (size_t word = 0; word < all->run_set_size; word++) {
            clashes |= seen[word] & runs[word];
            seen[word] |= runs[word];
        }
    }
    if (!clashes) {
        cg_id root = root_of(all, alike[0]);
        for (size_t i = 0; i < roots.keys.count; i++)
            all->spellings.items[roots.keys.items[i]].joined = root;
        memcpy(all->spellings.items[root].runs, seen, all->run_set_size * sizeof *seen);
    }
    free(seen);
    cg_numbering_free(&roots);
}

static void join_at_level(spelling_table *all, cg_id_list *spellings)
{
    cg_ids_sort(spellings->items, spellings->count, compare_at_level, all);
    for (size_t start = 0, end = 0; start < spellings->count; start = end) {
        while (end < spellings->count &&
               !compare_at_level(all, spellings->items[start], spellings->items[end]))
            end++;
        if (end - start > 1)
            join_if_never_together(all, spellings->items + start, end - start);
    }
}

/* Only the spellings that may be joined get a set of runs. Giving one to all would take memory in
 * proportion to the square of the runs, if each has functions of its own. */
static void find_runs(spelling_table *all, const cg_id_list *joinable, const cg_namesake_sets *sets)
{
    all->run_sets = CG_NEW(uint64_t, joinable->count * all->run_set_size);
    for (size_t i = 0; i < joinable->count; i++)
        all->spellings.items[joinable->items[i]].runs = &all->run_sets[i * all->run_set_size];
    for (size_t i = 0; i < sets->members.count; i++) {
        cg_member member = sets->members.items[i];
        uint64_t *runs = all->spellings.items[member.set].runs;
        if (runs)
            runs[member.run / 64] |= UINT64_C(1) << member.run % 64;
    }
}

static void join_spellings(spelling_table *all, const cg_namesake_sets *sets)
{
    static const match_level levels[] = {{3, true},  {2, true},  {1, true}, {SIZE_MAX, false},
                                         {2, false}, {1, false}, {0, false}};
    cg_id *spellings_of_name = CG_NEW(cg_id, all->names.strings.count);
    for (size_t i = 0; i < all->spellings.count; i++)
        spellings_of_name[all->spellings.items[i].name]++;
    /* Files that only one side has are tried first. They may have been renamed, and a similar file
     * that both sides have must not prevent their match. */
    cg_id_list one_sided = {0}, any = {0};
    for (cg_id id = 0; id < all->spellings.count; id++) {
        const spelling *candidate = &all->spellings.items[id];
        if (spellings_of_name[candidate->name] == 1)
            continue;
        CG_PUSH(any, id);
        if (all->sides.items[candidate->location] != CG_BOTH_SIDES)
            CG_PUSH(one_sided, id);
    }
    find_runs(all, &any, sets);
    for (size_t i = 0; i < CG_COUNT(levels); i++) {
        all->level = levels[i];
        join_at_level(all, &one_sided);
        join_at_level(all, &any);
    }
    cg_free_all((void *[]){spellings_of_name, one_sided.items, any.items}, 3);
}

cg_namesake_sets cg_namesake_sets_of(const cg_run *runs, size_t count)
{
    cg_namesake_sets sets = {0};
    spelling_table all = {.modules = cg_renamed_modules_find(runs, count),
                          .run_set_size = (count + 63) / 64};
    for (size_t run = 0; run < count; run++)
        collect_stems(&all, runs[run].profile);
    for (cg_id run = 0; run < count; run++) {
        for (cg_id id = 0; id < runs[run].profile->masters.count; id++) {
            cg_member member =
                add_member(&all, &runs[run].profile->masters.items[id], runs[run].side);
            CG_PUSH(sets.members, (cg_member){run, id, member.set, member.file});
        }
    }
    cg_member *members = sets.members.items;
    join_spellings(&all, &sets);
    for (size_t i = 0; i < sets.members.count; i++)
        members[i].set = root_of(&all, members[i].set);
    sets.file_count = all.paths.strings.count;
    cg_renamed_modules_free(&all.modules);
    cg_pool_free(&all.names);
    cg_pool_free(&all.paths);
    cg_pool_free(&all.stemmed_names);
    free(all.stems.items);
    cg_numbering_free(&all.locations);
    cg_numbering_free(&all.spelling_ids);
    cg_free_all((void *[]){all.sides.items, all.spellings.items, all.run_sets}, 3);
    return sets;
}
