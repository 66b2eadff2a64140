#include "formats/perf_orphans.h"

/* By master, the one to use instead, or CG_NONE. NULL if there is none for any. */
static cg_id *find_adopters(const cg_profile *profile)
{
    const cg_master *masters = profile->masters.items;
    size_t count = profile->masters.count;
    cg_numbering names = {0}; /* by address, since they are interned */
    cg_id *namesake = cg_ids_new(count), *namesakes = CG_NEW(cg_id, count), *adopters = NULL;
    for (cg_id id = 0; id < count; id++) {
        if (masters[id].module && !masters[id].file) {
            cg_id name = cg_numbering_add(&names, (uintptr_t)masters[id].name);
            namesake[name] = id;
            namesakes[name]++;
        }
    }
    for (cg_id id = 0; id < count; id++) {
        cg_id name = cg_numbering_find(&names, (uintptr_t)masters[id].name);
        if (masters[id].module || masters[id].file || name == CG_NONE || namesakes[name] != 1)
            continue;
        if (!adopters)
            adopters = cg_ids_new(count);
        adopters[id] = namesake[name];
    }
    cg_numbering_free(&names);
    free(namesake);
    free(namesakes);
    return adopters;
}

static cg_id copy_master(cg_profile *to, const cg_master *master)
{
    return cg_profile_master(to, &(cg_function){.name = cg_span_of(master->name),
                                                .file = cg_span_of(master->file),
                                                .module = cg_span_of(master->module),
                                                .variant = master->variant,
                                                .line = master->line,
                                                .library = master->library});
}

/* The sums are the old ones, so they fit. */
static void copy_metric(cg_profile *to, const cg_metric *old, const cg_id *copy_of, size_t copies)
{
    cg_id id = cg_profile_metric(to, cg_span_of(old->name), cg_span_of(old->unit));
    cg_metric *metric = &to->metrics.items[id];
    metric->hidden = old->hidden;
    metric->samples = old->samples;
    metric->total = old->total;
    for (cg_id copy = 0; copy < copies; copy++)
        cg_column_add(&metric->self, copy_of[copy], cg_column_value(&old->self, copy));
}

void cg_perf_adopt_orphans(cg_profile *profile)
{
    cg_id *adopters = find_adopters(profile);
    if (!adopters)
        return;
    cg_profile *rebuilt = cg_profile_new(profile->format, profile->family);
    cg_id *master_of = cg_ids_new(profile->masters.count);
    for (cg_id id = 0; id < profile->masters.count; id++)
        master_of[id] = copy_master(
            rebuilt, &profile->masters.items[adopters[id] == CG_NONE ? id : adopters[id]]);
    cg_id *copy_of = cg_ids_new(profile->copies.count);
    for (cg_id id = 0; id < profile->copies.count; id++) {
        cg_copy copy = profile->copies.items[id];
        cg_id parent = copy.parent == CG_NONE ? CG_NONE : copy_of[copy.parent];
        /* An orphan under its adopter is f.part.0 under f. */
        bool is_piece =
            parent != CG_NONE && adopters[copy.master] == profile->copies.items[copy.parent].master;
        copy_of[id] = is_piece
                          ? parent
                          : cg_profile_frame(rebuilt, parent, master_of[copy.master], copy.kind);
    }
    for (size_t i = 0; i < profile->metrics.count; i++)
        copy_metric(rebuilt, &profile->metrics.items[i], copy_of, profile->copies.count);

    cg_profile old = *profile;
    *profile = *rebuilt;
    *rebuilt = old;
    cg_profile_free(rebuilt);
    free(adopters);
    free(master_of);
    free(copy_of);
}
