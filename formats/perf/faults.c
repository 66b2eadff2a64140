#include "formats/perf/faults.h"

#include <math.h>

#include "cg/base/amount.h"
#include "formats/names/frame.h"

static const cg_remedies remedies = {
    .lost = "record with a larger -m or a lower -F",
    .too_deep = "at 127 frames; record with --call-graph dwarf and pass perf.data",
    .too_large = "record with --call-graph dwarf,65528",
    .broken = "some code has no frame pointers; record with --call-graph dwarf",
    .nameless = "install debug symbols, and do not strip",
};

void cg_perf_faults_free(cg_perf_faults *faults)
{
    for (size_t i = 0; i < CG_PERF_ENDINGS; i++)
        cg_column_free(&faults->endings[i]);
}

void cg_perf_faults_follow(cg_perf_faults *faults, cg_span record)
{
    uint64_t lost;
    if (cg_span_take(&record, "PERF_RECORD_LOST lost ") && cg_span_take_u64(&record, &lost))
        faults->lost_in_records = cg_cost_saturating_add(faults->lost_in_records, lost);
}

/* "Processed 622 samples and lost 5.79%!", or "Processed 1347 events and lost 1 chunks!" */
bool cg_perf_faults_hear(cg_perf_faults *faults, cg_span line)
{
    cg_span processed, lost;
    line = cg_span_trim(line);
    if (!cg_span_starts(line, "Processed ") || !cg_span_cut(line, " and lost ", &processed, &lost))
        return cg_span_is(line, "Check IO/CPU overload!");
    uint64_t percent, hundredths = 0;
    if (!cg_span_take_suffix(&lost, "%!") || !cg_span_take_u64(&lost, &percent)) {
        faults->has_lost_chunks = true;
        return true;
    }
    if (cg_span_take(&lost, ".") || cg_span_take(&lost, ","))
        cg_span_take_u64(&lost, &hundredths);
    faults->lost_share = fmin(((double)percent + (double)hundredths / 100) / 100, 0.9999);
    return true;
}

static void count_lost_samples(const cg_perf_faults *faults, cg_reading *reading)
{
    cg_health *health = &reading->profile->health;
    double implied = (double)health->samples * faults->lost_share / (1 - faults->lost_share);
    health->lost_samples = CG_MAX(faults->lost_in_records, (uint64_t)ceil(implied));
    if (cg_health_has_loss(health))
        cg_reading_warn(reading, 0, "perf lost %s%% of the samples, so costs are too low",
                        cg_amount_fixed(cg_health_lost_percent(health), 0).text);
    else if (faults->has_lost_chunks && !health->lost_samples)
        cg_reading_warn_cut(reading, 0,
                            "perf lost samples, so costs are too low; pass perf.data, or use 'perf "
                            "script --show-lost-events', to see how many");
}

bool cg_perf_is_entry(cg_span name)
{
    static const char *const entries[] = {"main",  "start",  "start_thread", "thread_start",
                                          "clone", "clone3", "start_context"};
    cg_span_take(&name, "__GI_");
    while (cg_span_take(&name, "_"))
        continue;
    for (size_t i = 0; i < CG_COUNT(entries); i++) {
        if (cg_span_is(name, entries[i]))
            return true;
    }
    return cg_span_starts(name, "libc_start_") || cg_span_starts(name, "dl_start") ||
           cg_span_starts(name, "runtime.");
}

static bool is_nameless(const cg_master *master)
{
    return master->name[0] == '[' && cg_span_starts(cg_span_of(master->name), "[unknown");
}

/* An address in no object: mostly whatever a register held that was no frame pointer. */
static bool is_garbage(const cg_master *master)
{
    return !master->module && is_nameless(master);
}

static bool is_kernel(const cg_master *master)
{
    return master->module &&
           (strstr(master->module, "kernel.kallsyms") || strstr(master->module, "vmlinux"));
}

/* What the outer end of a stack says, down to some frame. */
typedef enum {
    IN_ROOT,   /* nothing but a root that may be a thread's, though it has yet to call anything */
    PLAUSIBLE, /* such a root, and its callees */
    SUSPECT,   /* the root is garbage, or a function that other stacks have a caller for */
    WHOLE
} verdict;

/* By master. Whoever is garbage proves nothing. */
static bool *find_called(const cg_profile *profile)
{
    bool *is_called = CG_NEW(bool, profile->masters.count);
    const cg_copy *copies = profile->copies.items;
    for (size_t i = 0; i < profile->copies.count; i++) {
        if (copies[i].parent == CG_NONE || is_called[copies[i].master])
            continue;
        cg_id caller = copies[copies[i].parent].master;
        is_called[copies[i].master] =
            caller != copies[i].master && !is_garbage(&profile->masters.items[caller]);
    }
    return is_called;
}

/* An entry may lie below a few frames of the runtime, or of garbage. */
static verdict judge_copy(const cg_profile *profile, const cg_copy *copy, const uint8_t *verdicts,
                          const bool *is_called)
{
    enum { DEEPEST_ENTRY = 4 };
    const cg_master *master = &profile->masters.items[copy->master];
    if (copy->parent != CG_NONE && verdicts[copy->parent] == WHOLE)
        return WHOLE;
    if (copy->depth <= DEEPEST_ENTRY && copy->kind == CG_EDGE_CALL &&
        cg_perf_is_entry(cg_span_of(master->name)))
        return WHOLE;
    if (copy->parent != CG_NONE && verdicts[copy->parent] != IN_ROOT)
        return verdicts[copy->parent];
    if (copy->parent != CG_NONE)
        return is_kernel(master) || copy->kind != CG_EDGE_CALL ? IN_ROOT : PLAUSIBLE;
    if (is_kernel(master))
        return WHOLE;
    if (is_nameless(master))
        return is_garbage(master) ? SUSPECT : IN_ROOT;
    return is_called[copy->master] ? SUSPECT : IN_ROOT;
}

static void count_stacks(const cg_perf_faults *faults, cg_id copy, uint64_t samples, verdict found,
                         cg_health *health)
{
    uint64_t chains = samples - cg_column_value(&faults->endings[CG_PERF_NO_CHAIN], copy);
    health->stacks += chains;
    if (found == WHOLE)
        return;
    uint64_t too_deep = cg_column_value(&faults->endings[CG_PERF_AT_LIMIT], copy);
    uint64_t too_large = cg_column_value(&faults->endings[CG_PERF_RAN_OUT], copy);
    health->too_deep += too_deep;
    health->too_large += too_large;
    if (found != PLAUSIBLE)
        health->broken += chains - too_deep - too_large;
}

void cg_perf_faults_judge(const cg_perf_faults *faults, cg_reading *reading)
{
    cg_profile *profile = reading->profile;
    const cg_metric *cost = &profile->metrics.items[profile->default_metric];
    const cg_metric *samples = &profile->metrics.items[cg_profile_find_metric(profile, "samples")];
    cg_health *health = &profile->health;
    *health = (cg_health){.samples = samples->total, .remedies = &remedies};
    bool *is_called = find_called(profile);
    uint8_t *verdicts = CG_NEW(uint8_t, profile->copies.count);
    for (cg_id id = 0; id < profile->copies.count; id++) {
        const cg_copy *copy = &profile->copies.items[id];
        verdicts[id] = (uint8_t)judge_copy(profile, copy, verdicts, is_called);
        uint64_t count = cg_column_value(&samples->self, id);
        if (!count)
            continue;
        count_stacks(faults, id, count, verdicts[id], health);
        health->cost += cg_column_value(&cost->self, id);
        if (is_nameless(&profile->masters.items[copy->master]))
            health->nameless_cost += cg_column_value(&cost->self, id);
    }
    free(verdicts);
    free(is_called);
    count_lost_samples(faults, reading);
}
