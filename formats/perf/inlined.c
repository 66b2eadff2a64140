#include "formats/perf/inlined.h"

#include "cg/profile/remap.h"

/* Debugging information names "(anonymous namespace)::A::f" just "f". */
static cg_span name_when_inlined(const cg_master *master)
{
    cg_span name = cg_span_of(master->name), scope;
    if (cg_span_find(name, "(anonymous namespace)::") && !cg_span_find(name, "<"))
        cg_span_cut_last(name, "::", &scope, &name);
    return name;
}

/* By master: the function to merge it into, or CG_NONE. NULL if nothing is to be merged. */
static cg_id *find_merges(const cg_profile *profile)
{
    const cg_master *masters = profile->masters.items;
    size_t count = profile->masters.count;
    cg_pool names = {0};
    cg_id *namesake = cg_ids_new(count), *namesakes = CG_NEW(cg_id, count), *merged_into = NULL;
    for (cg_id id = 0; id < count; id++) {
        if (masters[id].module && !masters[id].file) {
            cg_id name = cg_pool_add(&names, name_when_inlined(&masters[id]));
            namesake[name] = id;
            namesakes[name]++;
        }
    }
    for (cg_id id = 0; id < count; id++) {
        if (masters[id].module || masters[id].file)
            continue;
        cg_id name = cg_pool_find(&names, name_when_inlined(&masters[id]));
        if (name == CG_NONE || namesakes[name] != 1)
            continue;
        if (!merged_into)
            merged_into = cg_ids_new(count);
        merged_into[id] = namesake[name];
    }
    cg_pool_free(&names);
    free(namesake);
    free(namesakes);
    return merged_into;
}

void cg_perf_restore_modules(cg_profile *profile)
{
    cg_id *merged_into = find_merges(profile);
    if (!merged_into)
        return;
    cg_profile *rebuilt = cg_profile_new_like(profile);
    cg_id *masters = cg_ids_new(profile->masters.count);
    for (cg_id id = 0; id < profile->masters.count; id++) {
        cg_function function = cg_master_as_function(
            &profile->masters.items[merged_into[id] == CG_NONE ? id : merged_into[id]]);
        masters[id] = cg_profile_master(rebuilt, &function);
    }
    /* If such a function is called by the one that it merges into, it is a piece such as f.part.0
     * under f, and not a recursive call. */
    const cg_copy *copies = profile->copies.items;
    uint8_t *actions = CG_NEW(uint8_t, profile->copies.count);
    for (cg_id id = 0; id < profile->copies.count; id++) {
        if (copies[id].parent != CG_NONE &&
            merged_into[copies[id].master] == copies[copies[id].parent].master)
            actions[id] = CG_REMAP_FOLD | CG_REMAP_NOT_A_CALL;
    }
    cg_remap_into(rebuilt, profile, (cg_remap_plan){.masters = masters, .actions = actions});
    cg_profile_replace(profile, rebuilt);
    free(merged_into);
    free(masters);
    free(actions);
}

static bool is_unqualified(const cg_master *master)
{
    return !master->file && master->name[strcspn(master->name, ":<")] != ':';
}

/* libstdc++ starts the names of its private members with _M_ or _S_. */
static bool is_private_member(const cg_master *master)
{
    return strncmp(master->name, "_M_", 3) == 0 || strncmp(master->name, "_S_", 3) == 0;
}

static bool is_container_member(const cg_master *master)
{
    static const char *const members[] = {"allocate", "deallocate", "begin",       "end",
                                          "find",     "insert",     "lower_bound", "upper_bound",
                                          "size",     "max_size",   "base"};
    for (size_t i = 0; i < CG_COUNT(members); i++) {
        if (strcmp(master->name, members[i]) == 0)
            return true;
    }
    return false;
}

static void mark_if_bare_and_inlined(cg_profile *profile, const cg_copy *copy)
{
    cg_master *master = &profile->masters.items[copy->master];
    /* All of the user's lambdas are "operator()" too. */
    master->library |= copy->kind == CG_EDGE_INLINE && is_unqualified(master) &&
                       strcmp(master->name, "operator()") != 0;
}

void cg_perf_mark_bare_library_members(cg_profile *profile)
{
    /* Work from a copy of the marks, or the result would depend on the order of the samples. */
    bool *was_library = CG_NEW(bool, profile->masters.count);
    for (cg_id id = 0; id < profile->masters.count; id++)
        was_library[id] = profile->masters.items[id].library;
    for (cg_id id = 0; id < profile->copies.count; id++) {
        const cg_copy *copy = &profile->copies.items[id];
        if (copy->parent == CG_NONE || copy->kind != CG_EDGE_INLINE)
            continue;
        const cg_master *master = &profile->masters.items[copy->master];
        const cg_copy *parent = &profile->copies.items[copy->parent];
        if (is_private_member(master))
            mark_if_bare_and_inlined(profile, parent);
        if (was_library[parent->master] && is_container_member(master))
            mark_if_bare_and_inlined(profile, copy);
    }
    free(was_library);
}
