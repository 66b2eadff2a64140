#include "formats/names/scattered.h"

#include "cg/profile/remap.h"

typedef enum {
    UNIT,     /* a compilation unit; each may have its own static function of the same name */
    INCLUDED, /* its lines can be part of another file's function */
    UNRELATED
} file_kind;

static bool is_among(cg_span word, const char *list)
{
    for (cg_span rest = cg_span_of(list); rest.length;) {
        if (cg_span_equal(cg_span_take_word(&rest), word))
            return true;
    }
    return false;
}

/* Go and Rust files count as included, because those languages qualify every name, so equal names
 * are one function in whatever file they are. */
static file_kind kind_of(const char *path)
{
    cg_span name = cg_span_base_name(cg_span_of(path)), stem, suffix;
    if (!name.length || cg_span_starts(name, "<") || cg_span_has(name, ':'))
        return UNRELATED;
    if (!cg_span_cut_last(name, ".", &stem, &suffix))
        return INCLUDED; /* as C++'s <vector> and Go's yaccpar */
    if (is_among(suffix, "c cc cpp cxx C m mm"))
        return UNIT;
    return is_among(suffix, "h hh hpp hxx inc inl ipp tcc def y yy l ll rl re go rs") ? INCLUDED
                                                                                      : UNRELATED;
}

/* Functions with equal names and modules, which may be parts of one function. */
typedef struct {
    cg_id main_part; /* the part whose file the merged function gets */
    size_t units;
} name_group;

static bool is_better_main_part(const cg_profile *profile, const cg_column *costs, cg_id a, cg_id b)
{
    const cg_master *x = &profile->masters.items[a], *y = &profile->masters.items[b];
    int order = CG_COMPARE(kind_of(x->file), kind_of(y->file));
    order = order ? order : CG_COMPARE(x->library, y->library);
    order = order ? order : CG_COMPARE(cg_column_value(costs, b), cg_column_value(costs, a));
    return (order ? order : strcmp(x->file, y->file)) < 0;
}

/* By master: its self cost plus its number of copies, so that a function without self cost has a
 * weight too. */
static cg_column weigh_masters(const cg_profile *profile)
{
    const cg_column *self = &profile->metrics.items[profile->default_metric].self;
    cg_column costs = {0};
    for (cg_id id = 0; id < profile->copies.count; id++)
        cg_column_add(&costs, profile->copies.items[id].master, cg_column_value(self, id) + 1);
    return costs;
}

static uint64_t group_key(cg_numbering *parts, const cg_master *master, uint32_t first_line)
{
    cg_id name = cg_numbering_add(parts, (uintptr_t)master->name);
    cg_id module = cg_numbering_add(parts, (uintptr_t)master->module);
    cg_id place = cg_numbering_add(parts, cg_pair(first_line, (cg_id)master->variant));
    return cg_pair(name, cg_numbering_add(parts, cg_pair(module, place)));
}

/* By master: whether another has its name. Most profiles have few such, if any. */
static bool *find_namesakes(const cg_profile *profile)
{
    bool *has_namesake = CG_NEW(bool, profile->masters.count);
    cg_numbering names = {0};
    cg_id *first = cg_ids_new(profile->masters.count);
    for (cg_id id = 0; id < profile->masters.count; id++) {
        cg_id name = cg_numbering_add(&names, (uintptr_t)profile->masters.items[id].name);
        if (first[name] == CG_NONE)
            first[name] = id;
        else
            has_namesake[id] = has_namesake[first[name]] = true;
    }
    free(first);
    cg_numbering_free(&names);
    return has_namesake;
}

/* By master: the function to merge it into, or CG_NONE. NULL if nothing is to be merged. */
static cg_id *find_merges(const cg_profile *profile, const cg_id_list *first_lines)
{
    const cg_master *masters = profile->masters.items;
    bool *has_namesake = find_namesakes(profile), has_parts = false;
    cg_id *merged_into = cg_ids_new(profile->masters.count); /* holds the ids of groups at first */
    cg_numbering parts = {0}, keys = {0};
    CG_ARRAY(name_group) groups = {0};
    cg_column costs = {0};
    for (cg_id id = 0; id < profile->masters.count; id++) {
        file_kind kind = has_namesake[id] ? kind_of(masters[id].file) : UNRELATED;
        if (kind == UNRELATED || strcmp(masters[id].name, "???") == 0)
            continue;
        uint32_t line = first_lines && id < first_lines->count ? first_lines->items[id] : 0;
        merged_into[id] = cg_numbering_add(&keys, group_key(&parts, &masters[id], line));
        if (merged_into[id] >= groups.count)
            CG_PUSH(groups, (name_group){.main_part = id});
        name_group *own = &groups.items[merged_into[id]];
        own->units += kind == UNIT;
        if (own->main_part != id && !costs.values)
            costs = weigh_masters(profile);
        if (is_better_main_part(profile, &costs, id, own->main_part))
            own->main_part = id;
    }
    for (cg_id id = 0; id < profile->masters.count; id++) {
        const name_group *own =
            merged_into[id] < groups.count ? &groups.items[merged_into[id]] : NULL;
        merged_into[id] = own && own->units <= 1 && own->main_part != id ? own->main_part : CG_NONE;
        has_parts |= merged_into[id] != CG_NONE;
    }
    cg_numbering_free(&parts);
    cg_numbering_free(&keys);
    cg_column_free(&costs);
    free(groups.items);
    free(has_namesake);
    if (has_parts)
        return merged_into;
    free(merged_into);
    return NULL;
}

/* Gives each line of a merged part that part's file. This invalidates the profile's indexes, so the
 * profile must be remapped afterwards. */
static void name_files_of_lines(cg_profile *profile, const cg_id *merged_into)
{
    for (cg_id id = 0; id < profile->copies.count; id++) {
        cg_copy *copy = &profile->copies.items[id];
        cg_context context = cg_context_of(profile, copy);
        if (merged_into[copy->master] != CG_NONE && context.line && !context.file)
            copy->context = cg_profile_context(
                profile, cg_span_of(context.description),
                cg_span_of(profile->masters.items[copy->master].file), context.line);
    }
    for (cg_id id = 0; id < profile->sites.count; id++) {
        cg_site *site = &profile->sites.items[id];
        cg_id master = profile->copies.items[site->copy].master;
        if (merged_into[master] != CG_NONE && !site->file)
            site->file = profile->masters.items[master].file;
    }
}

void cg_join_scattered_functions(cg_reading *reading, const cg_id_list *first_lines)
{
    cg_profile *profile = reading->profile;
    cg_id *merged_into = reading->options->raw_names ? NULL : find_merges(profile, first_lines);
    if (!merged_into)
        return;
    name_files_of_lines(profile, merged_into);
    cg_profile *joined = cg_profile_new_like(profile);
    cg_id *masters = cg_ids_new(profile->masters.count);
    for (cg_id id = 0; id < profile->masters.count; id++) {
        cg_function function = cg_master_as_function(
            &profile->masters.items[merged_into[id] == CG_NONE ? id : merged_into[id]]);
        masters[id] = cg_profile_master(joined, &function);
    }
    cg_profile_replace(profile,
                       cg_remap_into(joined, profile, (cg_remap_plan){.masters = masters}));
    free(masters);
    free(merged_into);
}
