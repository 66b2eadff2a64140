/* The frames of a spesh log, their statistics and the calls between them. */
#include <inttypes.h>

#include "formats/spesh/log.h"

/* MoarVM discards a frame's statistics after six rounds in which they were not updated. */
enum { ROUNDS_TO_RESET = 7 };

static bool parse_identity(cg_span text, cg_spesh_frame *frame)
{
    cg_span rest, digits;
    uint64_t line;
    if (!cg_span_take(&text, "'") || !cg_span_take_suffix(&text, ")") ||
        !cg_span_cut_last(text, "' (cuid: ", &frame->name, &rest) ||
        !cg_span_cut(rest, ", file: ", &frame->cuid, &rest) ||
        !cg_span_cut_last(rest, ":", &frame->file, &digits))
        return false;
    bool unknown = cg_span_take(&digits, "-");
    if (!cg_span_to_u64(digits, &line))
        return false;
    frame->line = unknown || line > UINT32_MAX ? 0 : (uint32_t)line;
    return true;
}

cg_id cg_spesh_frame_named(cg_spesh_log *log, cg_span identity)
{
    cg_spesh_frame frame = {.interpreted = CG_NONE};
    cg_id id = cg_pool_find(&log->identities, identity);
    if (id != CG_NONE || !parse_identity(identity, &frame))
        return id;
    id = cg_pool_add(&log->identities, identity);
    parse_identity(log->identities.strings.items[id],
                   &frame); /* again, to point into the pool's copy */
    CG_PUSH(log->frames, frame);
    return id;
}

/* Recognises the files of Rakudo and NQP that the general rules in formats/names/ do not. */
static bool is_runtime(cg_span file)
{
    return cg_span_starts(file, "src/vm/moar/") || cg_span_find(file, "/nqp/lib/") ||
           cg_span_find(file, "/perl6/lib/") || cg_span_find(file, "/perl6/runtime/");
}

/* Blocks have no name, and a file may have hundreds, so each is named after its position. */
static void name_block(cg_spesh_log *log, cg_function *block)
{
    block->name = cg_span_of("<anon>");
    if (log->reading->options->raw_names || !block->line)
        return;
    cg_buffer_truncate(&log->scratch, 0);
    cg_buffer_add_text(&log->scratch, "<anon> ");
    cg_buffer_add(&log->scratch, cg_span_base_name(block->file));
    cg_buffer_format(&log->scratch, ":%" PRIu32, block->line);
    block->stem = block->name;
    block->name = cg_buffer_span(&log->scratch);
}

static cg_id add_copy(cg_spesh_log *log, const cg_spesh_frame *frame, bool library)
{
    cg_function function = {.name = frame->name,
                            .file = frame->file,
                            .line = frame->line,
                            .variant = cg_hash_mix(cg_hash_bytes(frame->cuid), frame->line),
                            .library = library};
    if (!function.name.length)
        name_block(log, &function);
    cg_id master = cg_reading_master(log->reading, function);
    cg_reading_describe(log->reading, master, "cuid", frame->cuid);
    return cg_profile_copy(log->profile, CG_NONE, master, cg_span_of("interpreted"));
}

cg_id cg_spesh_frame_copy(cg_spesh_log *log, cg_id frame)
{
    cg_spesh_frame *named = &log->frames.items[frame];
    if (named->interpreted == CG_NONE)
        named->interpreted = add_copy(log, named, is_runtime(named->file));
    return named->interpreted;
}

/* "12 x static frame 'name' (cuid) (caller is outer: 12)" */
static bool read_call(cg_spesh_log *log, cg_span line)
{
    const char *quote = memchr(line.data, '\'', line.length);
    if (!quote)
        return true;
    cg_span count = cg_span_between(line.data, quote), outer;
    cg_span callee = cg_span_between(quote + 1, cg_span_end(line));
    if (!cg_span_take_suffix(&count, " x static frame "))
        return true;
    cg_spesh_call call;
    if (!cg_span_to_u64(cg_span_trim(count), &call.count) ||
        !cg_span_cut_last(callee, ") (caller is outer: ", &callee, &outer) ||
        !cg_span_find_last(callee, "' ("))
        return cg_spesh_malformed(log, "a call, as in 3 x static frame 'name' (1) (caller is ...)",
                                  cg_span_trim(line));
    call.callee = cg_pool_add(&log->callees, callee);
    CG_PUSH(log->snapshot.calls, call);
    return true;
}

bool cg_spesh_snapshot_line(cg_spesh_log *log, cg_span line)
{
    if (cg_span_starts(line, " "))
        return read_call(log, line);
    bool ok = true;
    if (cg_span_take(&line, "Total hits: "))
        ok = cg_span_to_u64(line, &log->snapshot.hits);
    else if (cg_span_take(&line, "OSR hits: "))
        ok = cg_span_to_u64(line, &log->snapshot.osr_hits);
    return ok || cg_spesh_malformed(log, "a number of hits", line);
}

static void charge_latest_snapshot(cg_spesh_log *log, cg_id frame)
{
    const cg_spesh_snapshot *latest = &log->frames.items[frame].latest;
    cg_id copy = cg_spesh_frame_copy(log, frame);
    cg_spesh_charge(log, SPESH_HITS, copy, latest->hits);
    cg_spesh_charge(log, SPESH_OSR_HITS, copy, latest->osr_hits);
    for (size_t i = 0; i < latest->calls.count; i++) {
        cg_spesh_call call = latest->calls.items[i];
        cg_id pair = cg_numbering_add(&log->calls, cg_pair(frame, call.callee));
        log->overflowed |= !cg_column_add(&log->call_counts, pair, call.count);
        cg_spesh_count(log, SPESH_INVOCATIONS, call.count);
    }
}

/* Snapshots are running totals, so each replaces the one before, unless a reset came between. */
void cg_spesh_snapshot_close(cg_spesh_log *log)
{
    cg_spesh_frame *frame = &log->frames.items[log->frame];
    cg_spesh_frame_copy(log, log->frame);
    bool was_reset = log->round - frame->latest.round >= ROUNDS_TO_RESET ||
                     log->snapshot.hits < frame->latest.hits;
    if (frame->snapshots && was_reset) {
        charge_latest_snapshot(log, log->frame);
        cg_spesh_count(log, SPESH_RESETS, 1);
    }
    cg_spesh_snapshot *latest = &frame->latest;
    latest->hits = log->snapshot.hits;
    latest->osr_hits = log->snapshot.osr_hits;
    latest->round = log->round;
    latest->calls.count = 0;
    for (size_t i = 0; i < log->snapshot.calls.count; i++)
        CG_PUSH(latest->calls, log->snapshot.calls.items[i]);
    frame->snapshots++;
    cg_spesh_count(log, SPESH_SNAPSHOTS, 1);
}

/* A call names its target only by name and cuid, and a cuid is unique only within a compilation
 * unit. Each frame is therefore indexed twice: with CG_NONE for any file, and with its own file,
 * which decides when several frames match. */
typedef struct {
    cg_numbering keys;
    cg_id_list copies; /* by key; CG_NONE if several frames match it */
    /* By callee. A callee with no known frame counts as the runtime's unless user code calls it. */
    bool *called_by_user;
} callee_index;

static void index_under(callee_index *targets, cg_id callee, cg_id file, cg_id copy)
{
    cg_id key = cg_numbering_add(&targets->keys, cg_pair(callee, file));
    if (key < targets->copies.count)
        targets->copies.items[key] = CG_NONE;
    else
        CG_PUSH(targets->copies, copy);
}

static cg_id look_up(callee_index *targets, cg_id callee, cg_id file)
{
    cg_id key = cg_numbering_find(&targets->keys, cg_pair(callee, file));
    return key < targets->copies.count ? targets->copies.items[key] : CG_NONE;
}

static void index_frame(cg_spesh_log *log, callee_index *targets, const cg_spesh_frame *frame)
{
    cg_buffer_truncate(&log->scratch, 0);
    cg_buffer_add(&log->scratch, frame->name);
    cg_buffer_add_text(&log->scratch, "' (");
    cg_buffer_add(&log->scratch, frame->cuid);
    cg_id callee = cg_pool_find(&log->callees, cg_buffer_span(&log->scratch));
    if (callee == CG_NONE)
        return;
    index_under(targets, callee, CG_NONE, frame->interpreted);
    index_under(targets, callee, cg_pool_add(&log->words, frame->file), frame->interpreted);
}

static cg_id resolve(cg_spesh_log *log, callee_index *targets, cg_span caller_file, cg_id callee)
{
    cg_id copy = look_up(targets, callee, CG_NONE);
    if (copy == CG_NONE)
        copy = look_up(targets, callee, cg_pool_add(&log->words, caller_file));
    if (copy != CG_NONE)
        return copy;
    cg_spesh_frame placeholder = {0};
    cg_span_cut_last(log->callees.strings.items[callee], "' (", &placeholder.name,
                     &placeholder.cuid);
    return add_copy(log, &placeholder, !targets->called_by_user[callee]);
}

static bool *callees_of_the_user(const cg_spesh_log *log)
{
    bool *called = CG_NEW(bool, log->callees.strings.count);
    for (cg_id pair = 0; pair < log->calls.keys.count; pair++) {
        uint64_t ends = log->calls.keys.items[pair];
        cg_id master = log->profile->copies.items[log->frames.items[ends >> 32].interpreted].master;
        called[(cg_id)ends] |= !log->profile->masters.items[master].library;
    }
    return called;
}

static void add_calls(cg_spesh_log *log, callee_index *targets)
{
    cg_profile *profile = log->profile;
    for (cg_id pair = 0; pair < log->calls.keys.count; pair++) {
        uint64_t ends = log->calls.keys.items[pair];
        const cg_spesh_frame *caller = &log->frames.items[ends >> 32];
        cg_id callee = resolve(log, targets, caller->file, (cg_id)ends);
        cg_id arc = cg_profile_arc(profile, caller->interpreted, callee, CG_EDGE_CALL);
        cg_cost count = cg_column_value(&log->call_counts, pair);
        log->overflowed |= !cg_column_add(&profile->arc_calls, arc, count);
    }
}

static void describe_frame(cg_spesh_log *log, const cg_spesh_frame *frame)
{
    cg_spesh_set_jit(log, frame->interpreted, frame->jit);
    cg_spesh_set_number(log, "snapshots", frame->interpreted, frame->snapshots);
    if (frame->guard_nodes)
        cg_spesh_set_number(log, "guard_nodes", frame->interpreted, frame->guard_nodes);
    cg_spesh_tables_add_frame(log, frame);
}

void cg_spesh_frames_finish(cg_spesh_log *log)
{
    callee_index targets = {0};
    for (cg_id id = 0; id < log->frames.count; id++) {
        const cg_spesh_frame *frame = &log->frames.items[id];
        if (frame->interpreted == CG_NONE)
            continue;
        charge_latest_snapshot(log, id);
        describe_frame(log, frame);
        index_frame(log, &targets, frame);
    }
    targets.called_by_user = callees_of_the_user(log);
    add_calls(log, &targets);
    free(targets.called_by_user);
    cg_numbering_free(&targets.keys);
    free(targets.copies.items);
}
