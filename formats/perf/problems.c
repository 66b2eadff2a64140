#include "formats/perf/problems.h"

#include <math.h>

#include "cg/base/amount.h"
#include "cg/names/kind.h"
#include "formats/names/frame.h"

static const cg_remedies remedies = {
    .lost = "record with a larger -m or a lower -F",
    .too_deep = "at 127 frames; record with --call-graph dwarf and pass perf.data",
    .too_large = "record with --call-graph dwarf,65528",
    .broken = "some code has no frame pointers; record with --call-graph dwarf",
    .nameless = "install debug symbols, and do not strip",
};

void cg_perf_problems_free(cg_perf_problems *problems)
{
    for (size_t i = 0; i < CG_PERF_ENDINGS; i++)
        cg_column_free(&problems->endings[i]);
}

void cg_perf_problems_read_record(cg_perf_problems *problems, cg_span record)
{
    uint64_t lost;
    if (cg_span_take(&record, "PERF_RECORD_LOST lost ") && cg_span_take_u64(&record, &lost))
        problems->lost_in_records = cg_cost_saturating_add(problems->lost_in_records, lost);
}

/* "Processed 622 samples and lost 5.79%!", or "Processed 1347 events and lost 1 chunks!" */
bool cg_perf_problems_read_message(cg_perf_problems *problems, cg_span line)
{
    cg_span processed, lost;
    line = cg_span_trim(line);
    if (!cg_span_starts(line, "Processed ") || !cg_span_cut(line, " and lost ", &processed, &lost))
        return cg_span_is(line, "Check IO/CPU overload!");
    uint64_t percent, hundredths = 0;
    if (!cg_span_take_suffix(&lost, "%!") || !cg_span_take_u64(&lost, &percent)) {
        problems->has_lost_chunks = true;
        return true;
    }
    if (cg_span_take(&lost, ".") || cg_span_take(&lost, ","))
        cg_span_take_u64(&lost, &hundredths);
    problems->lost_share = fmin(((double)percent + (double)hundredths / 100) / 100, 0.9999);
    return true;
}

static void count_lost_samples(const cg_perf_problems *problems, cg_reading *reading)
{
    cg_health *health = &reading->profile->health;
    double implied = (double)health->samples * problems->lost_share / (1 - problems->lost_share);
    health->lost_samples = CG_MAX(problems->lost_in_records, (uint64_t)ceil(implied));
    if (cg_health_has_loss(health))
        cg_reading_warn(reading, 0, "perf lost %s%% of the samples, so costs are too low",
                        cg_amount_fixed(cg_health_lost_percent(health), 0).text);
    else if (problems->has_lost_chunks && !health->lost_samples)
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
    return cg_name_is_unknown(master->name);
}

/* An address outside every object. Usually the unwinder took some other value for a frame pointer.
 */
static bool is_garbage(const cg_master *master)
{
    return !master->module && is_nameless(master);
}

static bool is_kernel(const cg_master *master)
{
    return master->module &&
           (strstr(master->module, "kernel.kallsyms") || strstr(master->module, "vmlinux"));
}

/* Whether a stack seems to be complete, judged from its root down to some frame. */
typedef enum {
    IN_ROOT,   /* so far only a root that could be the start of a thread */
    PLAUSIBLE, /* such a root, and functions that it called */
    SUSPECT,   /* the root is garbage, or has a caller in other stacks */
    WHOLE
} completeness;

/* By master: whether some stack shows a caller for it. A garbage frame does not count as a caller.
 */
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

/* A stack is whole if it has a known entry point such as main near its root. A few frames of the
 * runtime, or of garbage, may come before that. */
static completeness completeness_at(const cg_profile *profile, const cg_copy *copy,
                                    const uint8_t *completeness_of, const bool *is_called)
{
    enum { DEEPEST_ENTRY = 4 };
    const cg_master *master = &profile->masters.items[copy->master];
    if (copy->parent != CG_NONE && completeness_of[copy->parent] == WHOLE)
        return WHOLE;
    if (copy->depth <= DEEPEST_ENTRY && copy->kind == CG_EDGE_CALL &&
        cg_perf_is_entry(cg_span_of(master->name)))
        return WHOLE;
    if (copy->parent != CG_NONE && completeness_of[copy->parent] != IN_ROOT)
        return completeness_of[copy->parent];
    if (copy->parent != CG_NONE)
        return is_kernel(master) || copy->kind != CG_EDGE_CALL ? IN_ROOT : PLAUSIBLE;
    if (is_kernel(master))
        return WHOLE;
    if (is_nameless(master))
        return is_garbage(master) ? SUSPECT : IN_ROOT;
    return is_called[copy->master] ? SUSPECT : IN_ROOT;
}

static void count_stacks(const cg_perf_problems *problems, cg_id copy, uint64_t samples,
                         completeness found, cg_health *health)
{
    uint64_t chains = samples - cg_column_value(&problems->endings[CG_PERF_NO_CHAIN], copy);
    health->stacks += chains;
    if (found == WHOLE)
        return;
    uint64_t too_deep = cg_column_value(&problems->endings[CG_PERF_AT_LIMIT], copy);
    uint64_t too_large = cg_column_value(&problems->endings[CG_PERF_RAN_OUT], copy);
    health->too_deep += too_deep;
    health->too_large += too_large;
    if (found != PLAUSIBLE)
        health->broken += chains - too_deep - too_large;
}

void cg_perf_problems_report(const cg_perf_problems *problems, cg_reading *reading)
{
    cg_profile *profile = reading->profile;
    const cg_metric *cost = &profile->metrics.items[profile->default_metric];
    const cg_metric *samples = &profile->metrics.items[cg_profile_find_metric(profile, "samples")];
    cg_health *health = &profile->health;
    *health = (cg_health){.samples = samples->total, .remedies = &remedies};
    bool *is_called = find_called(profile);
    uint8_t *completeness_of = CG_NEW(uint8_t, profile->copies.count);
    for (cg_id id = 0; id < profile->copies.count; id++) {
        const cg_copy *copy = &profile->copies.items[id];
        completeness_of[id] = (uint8_t)completeness_at(profile, copy, completeness_of, is_called);
        uint64_t count = cg_column_value(&samples->self, id);
        if (!count)
            continue;
        count_stacks(problems, id, count, completeness_of[id], health);
        health->cost += cg_column_value(&cost->self, id);
        if (is_nameless(&profile->masters.items[copy->master]))
            health->nameless_cost += cg_column_value(&cost->self, id);
    }
    free(completeness_of);
    free(is_called);
    count_lost_samples(problems, reading);
}
