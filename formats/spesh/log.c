#include "formats/spesh/log.h"

void cg_spesh_log_free(cg_spesh_log *log)
{
    for (size_t i = 0; i < log->frames.count; i++)
        free(log->frames.items[i].latest.calls.items);
    free(log->frames.items);
    free(log->plans.items);
    free(log->snapshot.calls.items);
    free(log->specialization.inlined.items);
    free(log->specialization.bails.items);
    free(log->specialization.refusals.items);
    cg_pool_free(&log->identities);
    cg_pool_free(&log->callees);
    cg_pool_free(&log->words);
    cg_numbering_free(&log->calls);
    cg_column_free(&log->call_counts);
    cg_buffer_free(&log->callsite);
    cg_buffer_free(&log->types);
    cg_buffer_free(&log->scratch);
}

bool cg_spesh_malformed(cg_spesh_log *log, const char *expected, cg_span line)
{
    cg_reading *reading = log->reading;
    if (!reading->input->unterminated)
        return cg_reading_expected(reading, expected, line);
    if (log->record == SPESH_IN_NOTHING)
        cg_reading_warn_cut(reading, reading->input->line, "the log is cut off in this line");
    return true;
}
