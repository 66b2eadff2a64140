#include "formats/stacks/health.h"

#include "cg/names/kind.h"
#include "formats/completeness.h"

/* The default limits on a stack's frames. DTrace's depends on the system. */
enum { BPF_LIMIT = 127, DTRACE_LIMIT = 20, DTRACE_HIGHER_LIMIT = 100 };

#define FRAME_POINTERS "compile all code with -fno-omit-frame-pointer"
#define SYMBOLS "do not strip, and end the recording before the program exits"

static const cg_remedies dtrace_remedies = {
    .lost = "record with a larger -x aggsize",
    .too_deep = "record with -x ustackframes=500 -x stackframes=500",
    .broken = FRAME_POINTERS,
    .nameless = SYMBOLS,
};
static const cg_remedies bpf_remedies = {
    .lost = "record with larger maps",
    .too_deep = "at 127 frames; record with perf record --call-graph dwarf",
    .broken = FRAME_POINTERS,
    .nameless = SYMBOLS,
};

void cg_stacks_health_add(cg_stacks_health *found, cg_id leaf, size_t length, cg_cost cost)
{
    /* bcc does not show where the kernel's frames end, so its stacks can exceed the limit. */
    if (!found->is_dtrace)
        length = CG_MIN(length, BPF_LIMIT);
    if (length > found->longest) {
        found->longest = length;
        cg_column_free(&found->at_longest);
        found->at_longest = (cg_column){0};
    }
    if (length == found->longest && leaf != CG_NONE)
        cg_column_add(&found->at_longest, leaf, cost);
}

void cg_stacks_health_read_message(cg_stacks_health *found, cg_span line)
{
    uint64_t count;
    if (cg_span_take(&line, "dtrace: ") && cg_span_take_u64(&line, &count) &&
        cg_span_starts(line, " aggregation drop"))
        found->drops = cg_cost_saturating_add(found->drops, count);
}

static bool has_reached_limit(const cg_stacks_health *found)
{
    if (found->is_dtrace)
        return found->longest == DTRACE_LIMIT || found->longest == DTRACE_HIGHER_LIMIT;
    return found->longest == BPF_LIMIT;
}

void cg_stacks_health_report(const cg_stacks_health *found, cg_profile *profile)
{
    const cg_metric *metric = &profile->metrics.items[0];
    cg_health *health = &profile->health;
    *health = (cg_health){.samples = metric->total,
                          .lost_samples = found->drops,
                          .remedies = found->is_dtrace ? &dtrace_remedies : &bpf_remedies};
    uint8_t *completeness = cg_completeness_by_copy(profile);
    for (cg_id id = 0; id < profile->copies.count; id++) {
        cg_cost cost = cg_column_value(&metric->self, id);
        const char *name = profile->masters.items[profile->copies.items[id].master].name;
        bool is_nameless = cg_name_is_unknown(name);
        health->stacks += cost;
        if (completeness[id] == CG_STACK_WHOLE)
            continue;
        cg_cost cut = has_reached_limit(found) ? cg_column_value(&found->at_longest, id) : 0;
        health->too_deep += cut;
        /* These tools print code without symbols just as they print garbage. */
        if (completeness[id] == CG_STACK_SUSPECT && !is_nameless)
            health->broken += cost - CG_MIN(cost, cut);
    }
    free(completeness);
}
