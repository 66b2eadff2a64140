/* What a spesh log offers besides its graph: metrics, attributes and summary tables. */
#include <inttypes.h>

#include "formats/spesh/log.h"

static const struct {
    const char *name, *unit;
} metrics[SPESH_METRICS] = {[SPESH_HITS] = {"hits", "count"},
                            [SPESH_OSR_HITS] = {"osr_hits", "count"},
                            [SPESH_SPECIALIZATIONS] = {"specializations", "count"},
                            [SPESH_TIME] = {"spesh_time", "us"},
                            [SPESH_JIT_TIME] = {"jit_time", "us"},
                            [SPESH_FRAME_BYTES] = {"frame_bytes", "bytes"},
                            [SPESH_JIT_BYTES] = {"jit_bytes", "bytes"},
                            [SPESH_BAILS] = {"bails", "count"}};

/* -columns and (attr) know all of these, even in a log that sets only some. */
static const char *const keys[] = {"cuid",          "jit",       "jit_bail",       "plan",
                                   "round",         "callsite",  "arg_types",      "max_depth",
                                   "bail_ops",      "inlines",   "inline_refused", "bytes_before",
                                   "bytes_inlined", "snapshots", "guard_nodes"};

static const cg_summary_layout overview = {.name = "overview",
                                           .title = "What the specializer did",
                                           .key = "item",
                                           .order = CG_ROWS_AS_ADDED,
                                           .columns = {{.name = "count"}}};

static const struct {
    cg_spesh_tally tally;
    const char *label;
} overview_rows[] = {{SPESH_ROUNDS, "rounds"},
                     {SPESH_FRAMES, "frames"},
                     {SPESH_CUIDS, "different cuids"},
                     {SPESH_SNAPSHOTS, "snapshots"},
                     {SPESH_RESETS, "resets of statistics"},
                     {SPESH_INVOCATIONS, "logged calls"},
                     {SPESH_PLANNED, "plans"},
                     {SPESH_OBSERVED_PLANS, "observed plans"},
                     {SPESH_DERIVED_PLANS, "derived plans"},
                     {SPESH_CERTAIN_PLANS, "certain plans"},
                     {SPESH_FINISHED, "specializations"},
                     {SPESH_UNFINISHED, "specializations cut off"},
                     {SPESH_GUARD_TREES, "guard trees"},
                     {SPESH_JIT_SUCCESSES, "JIT successes"},
                     {SPESH_JIT_FAILURES, "JIT failures"},
                     {SPESH_EXPR_BAILS, "expression JIT bails"},
                     {SPESH_BAIL_OPS, "different ops in bails"},
                     {SPESH_ARGUMENT_BAILS, "argument bails"},
                     {SPESH_INLINES, "inlines"},
                     {SPESH_REFUSALS, "refused inlines"},
                     {SPESH_BYTES_BEFORE, "frame bytes before"},
                     {SPESH_BYTES_INLINED, "frame bytes inlined"}};

static const cg_summary_layout phases = {.name = "phases",
                                         .title = "The specializer's time by phase",
                                         .key = "phase",
                                         .order = CG_ROWS_AS_ADDED,
                                         .columns = {{.name = "time", .unit = "us"}}};

static const char *const phase_names[] = {[SPESH_WAITING_US] = "waiting (idle)",
                                          [SPESH_STATISTICS_US] = "statistics",
                                          [SPESH_PLANNING_US] = "planning",
                                          [SPESH_SPECIALIZING_US] = "specializing",
                                          [SPESH_JIT_US] = "JIT",
                                          [SPESH_OTHER_US] = "other"};

static const cg_summary_layout rounds = {
    .name = "rounds",
    .title = "Time and work by round",
    .key = "round",
    .order = CG_ROWS_BY_KEY,
    .columns = {[SPESH_WAITING_US] = {.name = "waiting", .unit = "us"},
                [SPESH_STATISTICS_US] = {.name = "statistics", .unit = "us"},
                [SPESH_PLANNING_US] = {.name = "planning", .unit = "us"},
                [SPESH_SPECIALIZING_US] = {.name = "specializing", .unit = "us"},
                [SPESH_JIT_US] = {.name = "jit", .unit = "us"},
                [SPESH_OTHER_US] = {.name = "other", .unit = "us"},
                [SPESH_UPDATES] = {.name = "frames"},
                [SPESH_PLANNED] = {.name = "plans"},
                [SPESH_OBSERVED_PLANS] = {.name = "observed"},
                [SPESH_DERIVED_PLANS] = {.name = "derived"},
                [SPESH_CERTAIN_PLANS] = {.name = "certain"},
                [SPESH_FINISHED] = {.name = "done"},
                [SPESH_GUARD_TREES] = {.name = "guards"},
                [SPESH_EXPR_BAILS] = {.name = "bails"},
                [SPESH_BAIL_OPS] = {.name = "ops"}}};

static const cg_summary_layout jit_failures = {.name = "jit-failures",
                                               .title = "Ops that stopped the JIT",
                                               .key = "op",
                                               .columns = {{.name = "specializations"}}};

static const cg_summary_layout bails = {.name = "bails",
                                        .title = "Expression JIT bails by op",
                                        .key = "op",
                                        .columns = {{.name = "bails"}}};

static const cg_summary_layout round_bails = {.name = "round-bails",
                                              .title = "Expression JIT bails by round and op",
                                              .key = "round: op",
                                              .columns = {{.name = "bails"}}};

static const cg_summary_layout refusals = {.name = "refused-inlines",
                                           .title = "Refused inlines by reason",
                                           .key = "reason",
                                           .columns = {{.name = "sites"}}};

static const cg_summary_layout cuids = {
    .name = "cuids",
    .title = "Frames by cuid",
    .key = "cuid",
    .columns = {
        {.name = "frames"}, {.name = "hits"}, {.name = "snapshots"}, {.name = "specializations"}}};

void cg_spesh_tables_start(cg_spesh_log *log)
{
    static const cg_summary_layout *const layouts[] = {
        &overview, &jit_failures, &bails, &refusals, &phases, &rounds, &round_bails, &cuids};
    for (size_t i = 0; i < CG_COUNT(metrics); i++)
        cg_profile_metric(log->profile, cg_span_of(metrics[i].name), cg_span_of(metrics[i].unit));
    for (size_t i = 0; i < CG_COUNT(keys); i++)
        cg_profile_attribute(log->profile, keys[i]);
    for (size_t i = 0; i < CG_COUNT(layouts); i++)
        cg_profile_summary(log->profile, layouts[i]);
    cg_profile_caveat(log->profile, "Hits and calls are not call counts: MoarVM logs only "
                                    "unspecialized code, up to 1,000 entries a frame.");
    cg_profile_caveat(log->profile,
                      "Times are the specializer's own; the log has none of the program's.");
}

/* Adds to a row's first `count` cells, and says whether the row is new. */
static bool add_row(cg_spesh_log *log, const cg_summary_layout *layout, cg_span key,
                    const cg_cost *values, size_t count)
{
    const cg_pool *rows = &cg_profile_summary(log->profile, layout)->keys;
    size_t old_count = rows->strings.count;
    log->overflowed |= !cg_reading_add_row(log->reading, layout, key, values, count);
    return rows->strings.count > old_count;
}

/* The number as text, in `scratch`. */
static cg_span number_text(cg_spesh_log *log, uint64_t number)
{
    cg_buffer_truncate(&log->scratch, 0);
    cg_buffer_format(&log->scratch, "%" PRIu64, number);
    return cg_buffer_span(&log->scratch);
}

void cg_spesh_set_text(cg_spesh_log *log, const char *key, cg_id copy, cg_span text)
{
    cg_profile_set_copy_attribute(log->profile, cg_profile_attribute(log->profile, key), copy,
                                  text);
}

void cg_spesh_set_number(cg_spesh_log *log, const char *key, cg_id copy, uint64_t number)
{
    cg_spesh_set_text(log, key, copy, number_text(log, number));
}

void cg_spesh_set_jit(cg_spesh_log *log, cg_id copy, cg_spesh_jit jit)
{
    static const char *const names[] = {[SPESH_JIT_NEVER] = "never",
                                        [SPESH_JIT_OFF] = "off",
                                        [SPESH_JIT_OK] = "ok",
                                        [SPESH_JIT_FAILED] = "failed"};
    cg_spesh_set_text(log, "jit", copy, cg_span_of(names[jit]));
}

void cg_spesh_tables_add_bail(cg_spesh_log *log, cg_span op, cg_cost count)
{
    cg_spesh_count(log, SPESH_EXPR_BAILS, count);
    log->tallies[SPESH_BAIL_OPS] += add_row(log, &bails, op, &count, 1);
    number_text(log, log->round);
    cg_buffer_add_text(&log->scratch, ": ");
    cg_buffer_add(&log->scratch, op);
    log->round_tallies[SPESH_BAIL_OPS] +=
        add_row(log, &round_bails, cg_buffer_span(&log->scratch), &count, 1);
}

void cg_spesh_tables_add_jit_failure(cg_spesh_log *log, cg_span op)
{
    cg_spesh_count(log, SPESH_JIT_FAILURES, 1);
    add_row(log, &jit_failures, op, &(cg_cost){1}, 1);
}

void cg_spesh_tables_add_refusal(cg_spesh_log *log, cg_span reason, cg_cost count)
{
    cg_spesh_count(log, SPESH_REFUSALS, count);
    add_row(log, &refusals, reason, &count, 1);
}

void cg_spesh_tables_add_frame(cg_spesh_log *log, const cg_spesh_frame *frame)
{
    const cg_column *hits = &log->profile->metrics.items[SPESH_HITS].self;
    cg_cost values[] = {1, cg_column_value(hits, frame->interpreted), frame->snapshots,
                        frame->specializations};
    cg_spesh_count(log, SPESH_FRAMES, 1);
    cg_spesh_count(log, SPESH_CUIDS, add_row(log, &cuids, frame->cuid, values, CG_COUNT(values)));
}

void cg_spesh_tables_end_round(cg_spesh_log *log)
{
    if (log->round || log->round_tallies[SPESH_FINISHED])
        add_row(log, &rounds, number_text(log, log->round), log->round_tallies,
                SPESH_ROUND_TALLIES);
    memset(log->round_tallies, 0, sizeof log->round_tallies);
}

void cg_spesh_tables_finish(cg_spesh_log *log)
{
    for (size_t i = 0; i < CG_COUNT(overview_rows); i++)
        add_row(log, &overview, cg_span_of(overview_rows[i].label),
                &log->tallies[overview_rows[i].tally], 1);
    for (size_t i = 0; i < CG_COUNT(phase_names); i++)
        add_row(log, &phases, cg_span_of(phase_names[i]), &log->tallies[i], 1);
}
