/* formats/spesh/log.h: what the parts of the reader of MoarVM's specializer log share.
 *
 * A log is a series of rounds, each of records: snapshots of a frame's statistics, plans,
 * specializations and guard trees. A record counts only once it is whole.
 *
 * spesh.c calls specialization.c, frames.c, tables.c and log.c; each calls only those after it. */
#ifndef CG_SPESH_LOG_H
#define CG_SPESH_LOG_H

#include "formats/reader.h"

/* The profile's metrics, in the order of their ids. */
enum {
    SPESH_HITS,
    SPESH_OSR_HITS,
    SPESH_SPECIALIZATIONS,
    SPESH_TIME,
    SPESH_JIT_TIME,
    SPESH_FRAME_BYTES,
    SPESH_JIT_BYTES,
    SPESH_BAILS,
    SPESH_METRICS
};

/* The counters for the whole log. Those before SPESH_ROUND_TALLIES are also kept for each round. */
typedef enum {
    SPESH_WAITING_US,
    SPESH_STATISTICS_US,
    SPESH_PLANNING_US,
    SPESH_SPECIALIZING_US,
    SPESH_JIT_US,
    SPESH_OTHER_US,
    SPESH_UPDATES,
    SPESH_PLANNED,
    SPESH_OBSERVED_PLANS,
    SPESH_DERIVED_PLANS,
    SPESH_CERTAIN_PLANS,
    SPESH_FINISHED,
    SPESH_GUARD_TREES,
    SPESH_EXPR_BAILS,
    SPESH_BAIL_OPS,
    SPESH_ROUND_TALLIES,
    SPESH_ROUNDS = SPESH_ROUND_TALLIES,
    SPESH_FRAMES,
    SPESH_CUIDS,
    SPESH_SNAPSHOTS,
    SPESH_RESETS,
    SPESH_INVOCATIONS,
    SPESH_UNFINISHED,
    SPESH_JIT_SUCCESSES,
    SPESH_JIT_FAILURES,
    SPESH_ARGUMENT_BAILS,
    SPESH_INLINES,
    SPESH_REFUSALS,
    SPESH_BYTES_BEFORE,
    SPESH_BYTES_INLINED,
    SPESH_TALLIES
} cg_spesh_tally;

/* The JIT's result for a specialization. A frame reports the highest value among its own. */
typedef enum {
    SPESH_JIT_NEVER,
    SPESH_JIT_UNKNOWN, /* the log stops before it says */
    SPESH_JIT_OFF,
    SPESH_JIT_OK,
    SPESH_JIT_FAILED
} cg_spesh_jit;

typedef struct {
    cg_id callee; /* in `callees` */
    cg_cost count;
} cg_spesh_call;

typedef struct {
    cg_cost hits, osr_hits;
    uint64_t round;
    CG_ARRAY(cg_spesh_call) calls;
} cg_spesh_snapshot;

typedef struct {
    cg_span name, cuid, file; /* parts of its text in `identities` */
    uint32_t line;
    cg_id interpreted;        /* its copy; CG_NONE until a whole record names the frame */
    cg_spesh_snapshot latest; /* not yet charged: a later one may include it */
    uint64_t snapshots, specializations, guard_nodes;
    cg_spesh_jit jit;
} cg_spesh_frame;

typedef struct {
    cg_id frame;
    cg_spesh_tally kind;
    const char *callsite, *types; /* the profile's texts, or NULL */
    uint64_t max_depth;
    bool has_depth;
} cg_spesh_plan;

typedef struct {
    enum { SPESH_BEFORE, SPESH_INLINING, SPESH_AFTER } part;
    cg_id frame, copy;
    size_t index;         /* within its round, and so of its plan */
    size_t literal_depth; /* parentheses open since a string literal began */
    cg_cost bytes_before, bytes, bytes_inlined, argument_bails;
    cg_cost other_us;           /* of its total time, what is not yet accounted for */
    cg_id_list inlined;         /* frames, one for each call site */
    cg_id_list bails, refusals; /* ops and reasons, in `words` */
    cg_id fatal_op;             /* in `words`, or CG_NONE */
    bool fatal_op_is_next;      /* the next instruction is the one that stopped the JIT */
    cg_spesh_jit jit;
} cg_spesh_specialization;

typedef enum {
    SPESH_IN_NOTHING,
    SPESH_IN_SNAPSHOT,
    SPESH_IN_PLAN,
    SPESH_IN_SPECIALIZATION,
    SPESH_IN_JIT_RESULT, /* of a specialization that was already added */
    SPESH_IN_GUARD_TREE
} cg_spesh_record;

typedef struct {
    cg_reading *reading;
    cg_profile *profile;

    cg_pool identities; /* "'name' (cuid: 1, file: a.raku:2)"; the ids are those of `frames` */
    CG_ARRAY(cg_spesh_frame) frames;
    cg_pool callees;    /* "name' (cuid", which is all that a call says of its target */
    cg_numbering calls; /* pairs of a frame and a callee */
    cg_column call_counts;
    cg_pool words; /* ops, reasons, names and files */

    uint64_t round;     /* from 1; 0 in a fragment before its first */
    cg_cost waiting_us; /* how long the specializer waited before the next round */
    cg_cost tallies[SPESH_TALLIES], round_tallies[SPESH_ROUND_TALLIES];
    CG_ARRAY(cg_spesh_plan) plans; /* of this round */
    size_t specializations_begun;  /* in this round */

    cg_spesh_record record; /* the one that is open, with its first line and its frame */
    uint64_t record_line;
    cg_id frame;
    cg_spesh_snapshot snapshot;
    cg_spesh_plan plan;
    cg_spesh_specialization specialization;
    uint64_t guard_nodes;
    cg_buffer callsite, types, scratch;
    bool overflowed; /* a sum did not fit, which ends the reading */
    bool has_nul_bytes;
} cg_spesh_log;

static inline void cg_spesh_add(cg_spesh_log *log, cg_cost *sum, cg_cost value)
{
    log->overflowed |= __builtin_add_overflow(*sum, value, sum);
}

static inline void cg_spesh_count(cg_spesh_log *log, cg_spesh_tally tally, cg_cost value)
{
    cg_spesh_add(log, &log->tallies[tally], value);
    if (tally < SPESH_ROUND_TALLIES)
        cg_spesh_add(log, &log->round_tallies[tally], value);
}

static inline void cg_spesh_charge(cg_spesh_log *log, cg_id metric, cg_id copy, cg_cost cost)
{
    log->overflowed |= !cg_profile_charge(log->profile, metric, copy, cost);
}

/* Removes a number and the text that must follow it. */
static inline bool cg_spesh_take_number(cg_span *text, uint64_t *value, const char *then)
{
    return cg_span_take_u64(text, value) && cg_span_take(text, then);
}

#define SPESH_IDENTITY "a frame, as in 'name' (cuid: 1, file: a.raku:2)"

void cg_spesh_log_free(cg_spesh_log *log);

/* Reports a malformed line as an error, unless it is the last line of a truncated log. */
bool cg_spesh_malformed(cg_spesh_log *log, const char *expected, cg_span line);

/* frames.c: frames, their statistics and the calls between them. */

/* The frame that "'name' (cuid: 1, file: a.raku:2)" stands for; CG_NONE for any other text. */
cg_id cg_spesh_frame_named(cg_spesh_log *log, cg_span identity);
/* The frame's interpreted copy, which is added to the profile if it is new. */
cg_id cg_spesh_frame_copy(cg_spesh_log *log, cg_id frame);
bool cg_spesh_snapshot_line(cg_spesh_log *log, cg_span line);
void cg_spesh_snapshot_close(cg_spesh_log *log);
/* At the end of the log: charges the last snapshots, and resolves the calls. */
void cg_spesh_frames_finish(cg_spesh_log *log);

/* specialization.c */

void cg_spesh_specialization_open(cg_spesh_log *log);
/* Reads a line of dumped code. Returns false if the line is not code but part of the log's
 * structure. */
bool cg_spesh_code_line(cg_spesh_log *log, cg_span line);
bool cg_spesh_specialization_line(cg_spesh_log *log, cg_span line);
bool cg_spesh_jit_result_line(cg_spesh_log *log, cg_span line);
void cg_spesh_jit_result_close(cg_spesh_log *log, bool whole);

/* tables.c: the profile's metrics, attributes and summary tables. */

void cg_spesh_tables_start(cg_spesh_log *log);
void cg_spesh_tables_add_bail(cg_spesh_log *log, cg_span op, cg_cost count);
void cg_spesh_tables_add_jit_failure(cg_spesh_log *log, cg_span op);
void cg_spesh_tables_add_refusal(cg_spesh_log *log, cg_span reason, cg_cost count);
void cg_spesh_tables_add_frame(cg_spesh_log *log, const cg_spesh_frame *frame);
void cg_spesh_tables_end_round(cg_spesh_log *log);
void cg_spesh_tables_finish(cg_spesh_log *log);
void cg_spesh_set_text(cg_spesh_log *log, const char *key, cg_id copy, cg_span text);
void cg_spesh_set_number(cg_spesh_log *log, const char *key, cg_id copy, uint64_t number);
void cg_spesh_set_jit(cg_spesh_log *log, cg_id copy, cg_spesh_jit jit);

#endif
