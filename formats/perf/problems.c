#include "formats/perf/problems.h"

#include <math.h>

#include "cg/base/amount.h"
#include "formats/completeness.h"

#define FEWER_LOST "record with a larger -m or a lower -F"
#define SYMBOLS "install debug symbols, and do not strip"
#define JIT_FRAME_POINTERS                                                                         \
    "--call-graph dwarf stops at JIT code; record with -g, and a runtime that keeps frame "        \
    "pointers"

static const cg_remedies remedies = {
    .lost = FEWER_LOST,
    .too_deep = "at 127 frames; record with --call-graph dwarf and pass perf.data",
    .too_large = "record with --call-graph dwarf,65528",
    .broken = "some code has no frame pointers; record with --call-graph dwarf",
    .nameless = SYMBOLS,
};

/* The map that a JIT compiler writes for perf has no tables to unwind by. */
static const cg_remedies jit_remedies = {
    .lost = FEWER_LOST,
    .too_deep = "at 127 frames; raise sysctl kernel.perf_event_max_stack and pass perf.data",
    .too_large = JIT_FRAME_POINTERS,
    .broken = JIT_FRAME_POINTERS,
    .nameless = SYMBOLS,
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

static const cg_remedies *choose_remedies(const cg_profile *profile)
{
    for (size_t i = 0; i < profile->masters.count; i++) {
        if (cg_master_is_jit_code(&profile->masters.items[i]))
            return &jit_remedies;
    }
    return &remedies;
}

static void count_stacks(const cg_perf_problems *problems, cg_id copy, uint64_t samples,
                         cg_completeness found, cg_health *health)
{
    uint64_t chains = samples - cg_column_value(&problems->endings[CG_PERF_NO_CHAIN], copy);
    health->stacks += chains;
    if (found == CG_STACK_WHOLE)
        return;
    uint64_t too_deep = cg_column_value(&problems->endings[CG_PERF_AT_LIMIT], copy);
    uint64_t too_large = cg_column_value(&problems->endings[CG_PERF_RAN_OUT], copy);
    health->too_deep += too_deep;
    health->too_large += too_large;
    if (found != CG_STACK_PLAUSIBLE)
        health->broken += chains - too_deep - too_large;
}

void cg_perf_problems_report(const cg_perf_problems *problems, cg_reading *reading)
{
    cg_profile *profile = reading->profile;
    const cg_metric *samples = &profile->metrics.items[cg_profile_find_metric(profile, "samples")];
    cg_health *health = &profile->health;
    *health = (cg_health){.samples = samples->total, .remedies = choose_remedies(profile)};
    uint8_t *completeness_of = cg_completeness_by_copy(profile);
    for (cg_id id = 0; id < profile->copies.count; id++) {
        uint64_t count = cg_column_value(&samples->self, id);
        if (count)
            count_stacks(problems, id, count, completeness_of[id], health);
    }
    free(completeness_of);
    count_lost_samples(problems, reading);
}
