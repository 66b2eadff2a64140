/* The steps that must wait until the whole callgrind file has been read. */
#include "cg/profile/links.h"
#include "formats/callgrind/callgrind.h"
#include "formats/names/scattered.h"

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
        cg_column_mark(&profile->copy_calls, callee, cg_column_marks(&profile->arc_calls, arc));
        ok = cg_column_add(&profile->copy_calls, callee, cg_column_value(&profile->arc_calls, arc));
    }
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        if (!called[profile->copies.items[copy].master])
            cg_column_mark(&profile->copy_calls, copy, CG_MARK_UNKNOWN);
    }
    free(called);
    return ok || cg_fail(reading->err, reading->input->name, 0, CG_COST_OVERFLOW);
}

static bool has_cycle(const cg_profile *profile)
{
    cg_links calls = cg_links_of_copies(profile, CG_TO_CALLEES);
    cg_components components = cg_components_of(&calls);
    bool found = false;
    for (size_t i = 0; i < components.count; i++)
        found = found || components.is_cycle[i];
    cg_components_free(&components);
    cg_links_free(&calls);
    return found;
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
    /* If there is a cycle but no name has a recursion level, the run used --separate-recs=1. */
    return reader->separates_recursion || !has_cycle(profile) ? CG_STACK_OUTERMOST : CG_STACK_ARCS;
}

bool cg_callgrind_finish(cg_callgrind *reader)
{
    cg_profile *profile = reader->reading->profile;
    if (reader->stacks && cg_xdebug_finish(reader))
        return true;
    profile->stack_rule = stack_rule_of(reader);
    profile->runs = CG_MAX(reader->remarks.runs, 1);
    for (cg_id id = 0; id < profile->metrics.count; id++) {
        cg_metric *metric = &profile->metrics.items[id];
        metric->total = CG_MAX(metric->total, cg_column_value(&reader->remarks.totals, id));
        if (metric->samples >= profile->metrics.count)
            metric->samples = CG_NONE;
        /* A line may leave out trailing zeros. Create the column even if no call mentioned this
         * event, so that arcs weigh 0 and are not taken as unknown. */
        if (profile->arcs.count && reader->dialect != CG_DIALECT_OWN)
            cg_column_add(&metric->arc, 0, 0);
    }
    /* Cachegrind lists a function once for each file that its code came from. */
    if (reader->dialect == CG_DIALECT_OTHER && !profile->arcs.count)
        cg_join_scattered_functions(reader->reading, NULL);
    return count_calls(reader->reading);
}
