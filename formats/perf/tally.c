#include "formats/perf/tally.h"

#include "formats/perf/inlined.h"

cg_perf_tally cg_perf_tally_start(cg_reading *reading)
{
    return (cg_perf_tally){.reading = reading,
                           .stack.namer.reading = reading,
                           .samples.reading = reading,
                           .events.reading = reading,
                           .waits = cg_perf_waits_new(reading)};
}

void cg_perf_tally_free(cg_perf_tally *tally)
{
    cg_perf_stack_free(&tally->stack);
    cg_samples_free(&tally->samples);
    cg_perf_events_free(&tally->events);
    cg_perf_programs_free(&tally->programs);
    cg_perf_problems_free(&tally->problems);
    cg_perf_waits_free(tally->waits);
}

bool cg_perf_tally_add(cg_perf_tally *tally, cg_perf_charge charge, cg_id thread,
                       cg_perf_ending ending)
{
    const cg_pool *names = &tally->programs.names;
    cg_samples_task(&tally->samples,
                    (cg_task){cg_pool_span(names, thread), cg_pool_span(names, charge.program)});
    if (!cg_perf_stack_finish(&tally->stack, &tally->samples))
        return false;
    cg_id leaf = cg_samples_leaf(&tally->samples);
    if (ending != CG_PERF_UNWOUND && leaf != CG_NONE)
        cg_column_add(&tally->problems.endings[ending], leaf, 1);
    return cg_perf_events_charge(&tally->events, charge, &tally->samples, leaf);
}

bool cg_perf_tally_finish(cg_perf_tally *tally, cg_perf_builds builds)
{
    cg_reading *reading = tally->reading;
    if (!tally->events.sample_count)
        return cg_fail(reading->err, reading->input->name, 0,
                       "this perf profile has no samples; record for longer or more often, as in "
                       "'perf record -g -F 999 PROGRAM'");
    cg_column program_cost = {0};
    if (!cg_perf_events_finish(&tally->events, &program_cost) ||
        !cg_perf_waits_finish(tally->waits, &tally->events, &program_cost)) {
        cg_column_free(&program_cost);
        return false;
    }
    cg_perf_problems_report(&tally->problems, reading);
    if (reading->options->want_files)
        cg_perf_locate(reading, &tally->stack.occurrences, &tally->stack.texts, builds);
    if (!reading->options->raw_names)
        cg_perf_restore_modules(reading->profile);
    cg_perf_mark_bare_library_members(reading->profile);
    cg_perf_programs_describe(&tally->programs, reading, &program_cost);
    cg_column_free(&program_cost);
    return true;
}
