/* MoarVM's specializer log (MVM_SPESH_LOG): its rounds, and where records begin and end. */
#include "formats/spesh/log.h"
#include "formats/spesh/scan.h"
#include "formats/spesh/verdict.h"

static bool has_line_with_cuid(cg_span text, const char *start)
{
    for (const char *at; (at = cg_span_find(text, start));) {
        bool starts_line = at == text.data || at[-1] == '\n';
        text = cg_span_between(at, cg_span_end(text));
        if (cg_span_find(cg_span_take_line(&text), "' (cuid: ") && starts_line)
            return true;
    }
    return false;
}

static bool sniff(cg_span head)
{
    cg_span rest = head;
    if (cg_span_is(cg_span_take_line(&rest), "Received Logs") && cg_span_starts(rest, "="))
        return true;
    return cg_span_find(head, "' (cuid: ") &&
           (has_line_with_cuid(head, "Latest statistics for '") ||
            has_line_with_cuid(head, "Specialization of '"));
}

static void abandon_record(cg_spesh_log *log)
{
    static const char *const losses[] = {
        [SPESH_IN_SNAPSHOT] = "these statistics are cut off, and are left out",
        [SPESH_IN_PLAN] = "this plan is cut off, and is left out",
        [SPESH_IN_SPECIALIZATION] = "this specialization is cut off, and is left out",
        [SPESH_IN_JIT_RESULT] = "this specialization is cut off in the report of the JIT",
        [SPESH_IN_GUARD_TREE] = "this guard tree is cut off, and is left out"};
    if (log->record == SPESH_IN_NOTHING)
        return;
    cg_reading_warn_cut(log->reading, log->record_line, "%s", losses[log->record]);
    if (log->record == SPESH_IN_SPECIALIZATION)
        cg_spesh_count(log, SPESH_UNFINISHED, 1);
    if (log->record == SPESH_IN_JIT_RESULT)
        cg_spesh_jit_result_close(log, false);
    log->record = SPESH_IN_NOTHING;
}

static void open_record(cg_spesh_log *log, cg_spesh_record record)
{
    abandon_record(log);
    log->record = record;
    log->record_line = log->reading->input->line;
}

static bool open_frame_record(cg_spesh_log *log, cg_spesh_record record, cg_span identity)
{
    cg_id frame = cg_spesh_frame_named(log, identity);
    if (frame == CG_NONE)
        return cg_spesh_malformed(log, SPESH_IDENTITY, identity);
    open_record(log, record);
    log->frame = frame;
    log->snapshot.hits = log->snapshot.osr_hits = log->guard_nodes = 0;
    log->snapshot.calls.count = 0;
    return true;
}

static bool open_plan(cg_spesh_log *log, cg_spesh_tally kind, cg_span identity)
{
    bool ok = open_frame_record(log, SPESH_IN_PLAN, identity);
    log->plan = (cg_spesh_plan){.frame = log->frame, .kind = kind};
    cg_buffer_truncate(&log->callsite, 0);
    cg_buffer_truncate(&log->types, 0);
    return ok;
}

static void add_listed(cg_buffer *list, const char *prefix, cg_span item)
{
    cg_buffer_add_text(list, list->length ? ", " : "");
    cg_buffer_add_text(list, prefix);
    cg_buffer_add(list, item);
}

static void read_plan_line(cg_spesh_log *log, cg_span line)
{
    cg_span before;
    if (cg_span_take(&line, "    Type ") && cg_span_cut(line, ": ", &before, &line))
        add_listed(&log->types, "", line);
    else if (cg_span_take(&line, "  - "))
        add_listed(&log->callsite, ":", line);
    else if (cg_span_take(&line, "Positional flags: "))
        add_listed(&log->callsite, "", line);
    else if (cg_span_starts(line, "Callsite ") && cg_span_ends(line, "(0 args, 0 pos)"))
        add_listed(&log->callsite, "", cg_span_of("no arguments"));
    else if (cg_span_take(&line, "The maximum stack depth is "))
        log->plan.has_depth = cg_spesh_take_number(&line, &log->plan.max_depth, ".");
}

static void close_plan(cg_spesh_log *log)
{
    log->plan.callsite = cg_profile_text(log->profile, cg_buffer_span(&log->callsite));
    log->plan.types = cg_profile_text(log->profile, cg_buffer_span(&log->types));
    CG_PUSH(log->plans, log->plan);
    cg_spesh_count(log, log->plan.kind, 1);
}

static void close_record(cg_spesh_log *log, cg_span rule)
{
    bool is_long_rule = cg_span_is(rule, "==========");
    bool is_short_rule = cg_span_is(rule, "========");
    if (log->record == SPESH_IN_SNAPSHOT && is_long_rule) {
        cg_spesh_snapshot_close(log);
    } else if (log->record == SPESH_IN_PLAN && is_long_rule) {
        close_plan(log);
    } else if (log->record == SPESH_IN_JIT_RESULT && is_short_rule) {
        cg_spesh_jit_result_close(log, true);
    } else if (log->record == SPESH_IN_GUARD_TREE && is_short_rule) {
        log->frames.items[log->frame].guard_nodes = log->guard_nodes;
        cg_spesh_count(log, SPESH_GUARD_TREES, 1);
    } else {
        return;
    }
    log->record = SPESH_IN_NOTHING;
}

static void start_round(cg_spesh_log *log)
{
    abandon_record(log);
    cg_spesh_tables_end_round(log);
    log->round++;
    log->plans.count = log->specializations_begun = 0;
    cg_spesh_count(log, SPESH_ROUNDS, 1);
    cg_spesh_count(log, SPESH_WAITING_US, log->waiting_us);
    log->waiting_us = 0;
}

/* "3 frames had their statistics updated in 12us", and the like for plans. */
static bool read_phase(cg_spesh_log *log, cg_span line, const char *words, cg_spesh_tally work,
                       cg_spesh_tally time)
{
    cg_span rest = line;
    uint64_t count, us;
    if (!cg_spesh_take_number(&rest, &count, words))
        return true;
    if (!cg_spesh_take_number(&rest, &us, "us"))
        return cg_spesh_malformed(log, "a time in us", line);
    cg_spesh_count(log, work, count);
    cg_spesh_count(log, time, us);
    return true;
}

static bool read_line_between_records(cg_spesh_log *log, cg_span line)
{
    cg_span rest = line;
    uint64_t us;
    if (cg_span_take(&rest, "Was waiting ")) {
        if (!cg_spesh_take_number(&rest, &us, "us"))
            return cg_spesh_malformed(log, "a time in us", line);
        cg_spesh_add(log, &log->waiting_us, us);
    } else if (cg_span_starts(line, "Total hits: ") ||
               cg_span_starts(line, "Specialization took ")) {
        cg_reading_warn(log->reading, log->reading->input->line,
                        "the start of this record is missing, so it is left out");
    }
    return read_phase(log, line, " frames had their statistics updated in ", SPESH_UPDATES,
                      SPESH_STATISTICS_US) &&
           read_phase(log, line, " specialization(s) will be produced (planned in ", SPESH_PLANNED,
                      SPESH_PLANNING_US);
}

static bool read_record_line(cg_spesh_log *log, cg_span line)
{
    uint64_t node;
    switch (log->record) {
    case SPESH_IN_SNAPSHOT:
        return cg_spesh_snapshot_line(log, line);
    case SPESH_IN_SPECIALIZATION:
        return cg_spesh_specialization_line(log, line);
    case SPESH_IN_JIT_RESULT:
        return cg_spesh_jit_result_line(log, line);
    case SPESH_IN_PLAN:
        read_plan_line(log, line);
        return true;
    case SPESH_IN_GUARD_TREE:
        log->guard_nodes += cg_spesh_take_number(&line, &node, ": ");
        return true;
    default:
        return read_line_between_records(log, line);
    }
}

static bool read_line(cg_spesh_log *log, cg_span line)
{
    if (log->record == SPESH_IN_SPECIALIZATION && cg_spesh_code_line(log, line))
        return true;
    if (!line.length || line.data[0] == ' ')
        return read_record_line(log, line);
    if (cg_span_take(&line, "Latest statistics for "))
        return open_frame_record(log, SPESH_IN_SNAPSHOT, line);
    if (cg_span_take(&line, "Latest guard tree for "))
        return open_frame_record(log, SPESH_IN_GUARD_TREE, line);
    if (cg_span_take(&line, "Observed type specialization of "))
        return open_plan(log, SPESH_OBSERVED_PLANS, line);
    if (cg_span_take(&line, "Derived type specialization of "))
        return open_plan(log, SPESH_DERIVED_PLANS, line);
    if (cg_span_take(&line, "Certain specialization of "))
        return open_plan(log, SPESH_CERTAIN_PLANS, line);
    if (cg_span_starts(line, "Specialization of '")) {
        open_record(log, SPESH_IN_SPECIALIZATION);
        cg_spesh_specialization_open(log);
    } else if (line.data[0] == '=') {
        close_record(log, line);
    } else if (cg_span_is(line, "Statistics Updated")) {
        start_round(log);
    } else if (cg_span_is(line, "Received Logs") || cg_span_is(line, "Specialization Plan")) {
        abandon_record(log);
    } else {
        return read_record_line(log, line);
    }
    return true;
}

static void skip_nul_bytes(cg_spesh_log *log)
{
    if (!log->has_nul_bytes)
        cg_reading_warn_cut(log->reading, log->reading->input->line + 1,
                            "NUL bytes: a child process overwrote part of the log; put %%d in "
                            "MVM_SPESH_LOG to give each process a file of its own");
    log->has_nul_bytes = true;
    abandon_record(log);
}

/* Plans and the JIT's report are short, and have indented lines that matter. */
static bool needs_every_line(const cg_spesh_log *log)
{
    if (log->record == SPESH_IN_SPECIALIZATION)
        return log->specialization.literal_depth || log->specialization.fatal_op_is_next;
    return log->record == SPESH_IN_PLAN || log->record == SPESH_IN_JIT_RESULT;
}

static bool read_lines(cg_spesh_log *log, cg_spesh_scanner *scanner)
{
    while (!log->overflowed) {
        cg_span line;
        cg_spesh_scanned scanned = cg_spesh_scan(scanner, needs_every_line(log), &line);
        if (scanned == CG_SPESH_END)
            return true;
        if (scanned == CG_SPESH_TOO_LONG)
            return cg_reading_fail(log->reading, "a line is longer than the limit of 64 MiB");
        if (scanned == CG_SPESH_NUL_BYTES)
            skip_nul_bytes(log);
        else if (!read_line(log, line))
            return false;
    }
    return cg_reading_fail(log->reading, CG_COST_OVERFLOW);
}

static bool finish(cg_spesh_log *log)
{
    if (log->record == SPESH_IN_NOTHING && log->specializations_begun < log->plans.count)
        cg_reading_warn_cut(log->reading, log->reading->input->line,
                            "the log is cut off before the last round's plans were carried out");
    abandon_record(log);
    if (!log->round && !log->profile->copies.count)
        return cg_reading_fail(log->reading,
                               "expected a round of a spesh log ('Statistics Updated'), found "
                               "none; the program may have ended before the specializer ran");
    cg_spesh_tables_end_round(log);
    cg_spesh_count(log, SPESH_WAITING_US, log->waiting_us);
    cg_spesh_frames_finish(log);
    cg_spesh_tables_finish(log);
    return !log->overflowed || cg_reading_fail(log->reading, CG_COST_OVERFLOW);
}

static bool read_spesh(cg_reading *reading)
{
    cg_spesh_log log = {.reading = reading, .profile = reading->profile};
    cg_spesh_scanner scanner = {.input = reading->input};
    reading->profile->stack_rule = CG_STACK_NONE;
    reading->profile->noun = "frame";
    cg_spesh_tables_start(&log);
    bool ok = read_lines(&log, &scanner) && finish(&log);
    cg_buffer_free(&scanner.partial);
    cg_spesh_log_free(&log);
    return ok;
}

const cg_format cg_spesh_format = {.name = "spesh",
                                   .description = "MoarVM's specializer log: MVM_SPESH_LOG",
                                   .family = CG_FAMILY_ARCS,
                                   .traits = {.is_mostly_start_up = true,
                                              .counts_events = true,
                                              .call_noun = "hit",
                                              .jit_key = "jit",
                                              .jit_obstacle_key = "jit_bail",
                                              .add_verdict = cg_spesh_add_verdict},
                                   .is_log = true,
                                   .sniff = sniff,
                                   .read = read_spesh};
