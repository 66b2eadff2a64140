/* What is known of a callgrind profile only when all of it is read. */
#include "formats/callgrind/callgrind.h"

/* The file counts calls by arc alone, so those of a function that no arc reaches are unknown. */
static bool count_calls(cg_reading *reading)
{
    cg_profile *profile = reading->profile;
    if (!profile->arc_calls.values)
        return true;
    bool *called = CG_NEW(bool, profile->masters.count);
    bool ok = true;
    for (cg_id arc = 0; ok && arc < profile->arcs.count; arc++) {
        cg_id callee = profile->arcs.items[arc].to;
        called[profile->copies.items[callee].master] = true;
        ok = cg_column_add_cell(&profile->copy_calls, callee, &profile->arc_calls, arc);
    }
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        if (!called[profile->copies.items[copy].master])
            cg_column_mark(&profile->copy_calls, copy, CG_MARK_UNKNOWN);
    }
    free(called);
    return ok || cg_fail(reading->err, reading->input->name, 0, CG_COST_OVERFLOW);
}

/* Takes away copies that nothing calls, until only cycles, and what they reach, can be left. */
static bool has_cycle(const cg_profile *profile)
{
    size_t copies = profile->copies.count, freed = 0;
    cg_id *first_arc = cg_ids_new(copies), *next_arc = cg_ids_new(profile->arcs.count);
    cg_id *callers = CG_NEW(cg_id, copies), *queue = CG_NEW(cg_id, copies);
    for (cg_id arc = 0; arc < profile->arcs.count; arc++) {
        next_arc[arc] = first_arc[profile->arcs.items[arc].from];
        first_arc[profile->arcs.items[arc].from] = arc;
        callers[profile->arcs.items[arc].to]++;
    }
    for (cg_id copy = 0; copy < copies; copy++) {
        if (!callers[copy])
            queue[freed++] = copy;
    }
    for (size_t done = 0; done < freed; done++) {
        for (cg_id arc = first_arc[queue[done]]; arc != CG_NONE; arc = next_arc[arc]) {
            if (!--callers[profile->arcs.items[arc].to])
                queue[freed++] = profile->arcs.items[arc].to;
        }
    }
    free(first_arc);
    free(next_arc);
    free(callers);
    free(queue);
    return freed < copies;
}

static cg_stack_rule stack_rule_of(const cg_callgrind *reader)
{
    const cg_profile *profile = reader->reading->profile;
    if (reader->dialect == CG_DIALECT_OWN)
        return profile->stack_rule;
    if (reader->dialect == CG_DIALECT_OTHER && !profile->arcs.count)
        return CG_STACK_NONE; /* Cachegrind records no calls */
    if (reader->dialect != CG_DIALECT_VALGRIND)
        return CG_STACK_ARCS;
    /* A cycle but no levels means --separate-recs=1. */
    return reader->separates_recursion || !has_cycle(profile) ? CG_STACK_OUTERMOST : CG_STACK_ARCS;
}

bool cg_callgrind_finish(cg_callgrind *reader)
{
    cg_profile *profile = reader->reading->profile;
    profile->stack_rule = stack_rule_of(reader);
    profile->runs = CG_MAX(reader->remarks.runs, 1);
    for (cg_id id = 0; id < profile->metrics.count; id++) {
        cg_metric *metric = &profile->metrics.items[id];
        metric->total = CG_MAX(metric->total, cg_column_value(&reader->remarks.totals, id));
        if (metric->samples >= profile->metrics.count)
            metric->samples = CG_NONE;
        /* Trailing costs may be left out: an event that no call had still gives arcs a weight. */
        if (profile->arcs.count && reader->dialect != CG_DIALECT_OWN)
            cg_column_add(&metric->arc, 0, 0);
    }
    return count_calls(reader->reading);
}
