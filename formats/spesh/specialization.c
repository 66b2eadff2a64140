/* One specialization in a spesh log: dumps of its code, remarks on them, and the JIT's report. */
#include <inttypes.h>

#include "formats/spesh/log.h"

void cg_spesh_specialization_open(cg_spesh_log *log)
{
    cg_spesh_specialization *old = &log->specialization;
    *old = (cg_spesh_specialization){.frame = CG_NONE,
                                     .index = log->specializations_begun++,
                                     .inlined = old->inlined,
                                     .bails = old->bails,
                                     .refusals = old->refusals,
                                     .fatal_op = CG_NONE,
                                     .jit = SPESH_JIT_UNKNOWN};
    old->inlined.count = old->bails.count = old->refusals.count = 0;
}

static cg_span last_word(cg_span text)
{
    cg_span before;
    cg_span_cut_last(text, " ", &before, &text);
    return text;
}

/* What stands between `open` and the next `close`; empty if they are not there. */
static cg_span enclosed(cg_span text, const char *open, const char *close)
{
    cg_span before, inside;
    if (cg_span_cut(text, open, &before, &text) && cg_span_cut(text, close, &inside, &text))
        return inside;
    return (cg_span){0};
}

static void read_fatal_bail(cg_spesh_log *log, cg_span comment, cg_span instruction)
{
    cg_spesh_specialization *open = &log->specialization;
    cg_span op = enclosed(comment, "<", ">");
    if (!op.length && open->fatal_op != CG_NONE)
        return;
    if (!op.length)
        op = cg_span_take_word(&instruction);
    open->fatal_op_is_next = !op.length;
    if (op.length)
        open->fatal_op = cg_pool_add(&log->words, op);
}

static void read_comment(cg_spesh_log *log, cg_span comment, cg_span instruction)
{
    cg_spesh_specialization *open = &log->specialization;
    cg_span before;
    if (cg_span_starts(comment, "["))
        cg_span_cut(comment, "] ", &before, &comment);
    if (cg_span_take(&comment, "expr bail: ")) {
        cg_span op = enclosed(comment, "(ins=", ")");
        CG_PUSH(open->bails, cg_pool_add(&log->words, op.length ? op : last_word(comment)));
    } else if (cg_span_starts(comment, "JIT: bailed completely") ||
               cg_span_starts(comment, "BAIL: ")) {
        read_fatal_bail(log, comment, instruction);
    } else if (cg_span_starts(comment, "bailed argument spesh")) {
        open->argument_bails++;
    } else if (cg_span_starts(comment, "could not inline '")) {
        cg_span_cut_last(comment, ") candidate ", &before, &comment);
        cg_span_cut(comment, ": ", &before, &comment);
        CG_PUSH(open->refusals, cg_pool_add(&log->words, comment));
    }
}

/* A comment has a line to itself before its instruction, or follows the last operand. */
static void read_optimized_code(cg_spesh_log *log, cg_span line, bool has_literal)
{
    cg_spesh_specialization *open = &log->specialization;
    cg_span instruction = cg_span_trim(line), comment;
    if (cg_span_starts(line, "  ") && cg_span_take(&instruction, "# ")) {
        read_comment(log, instruction, (cg_span){0});
        return;
    }
    if (open->fatal_op_is_next && instruction.length && instruction.data[0] != '[') {
        cg_span operands = instruction;
        open->fatal_op = cg_pool_add(&log->words, cg_span_take_word(&operands));
        open->fatal_op_is_next = false;
    }
    if (has_literal ? cg_span_cut_last(instruction, ")  # ", &instruction, &comment)
                    : cg_span_cut(instruction, "  # ", &instruction, &comment))
        read_comment(log, comment, instruction);
}

/* A literal is printed as lits(...) with nothing escaped, so it may break the line and go on with
 * any text. It is taken to last until its parentheses balance, or else until its block ends. */
bool cg_spesh_code_line(cg_spesh_log *log, cg_span line)
{
    cg_spesh_specialization *open = &log->specialization;
    if (cg_span_starts(line, "    Successors:"))
        open->literal_depth = 0;
    bool quoted = open->literal_depth;
    if (!quoted && !cg_span_starts(line, " "))
        return false;
    const char *literal = quoted ? line.data : cg_span_find(line, "lits(");
    for (const char *at = literal; at && at < cg_span_end(line); at++) {
        if (*at == '(')
            open->literal_depth++;
        else if (*at == ')' && open->literal_depth)
            open->literal_depth--;
    }
    if (open->part == SPESH_AFTER)
        read_optimized_code(log, line, literal);
    return true;
}

static void set_text(cg_spesh_log *log, const char *key, cg_span text)
{
    cg_spesh_set_text(log, key, log->specialization.copy, text);
}

static void describe_plan(cg_spesh_log *log)
{
    static const char *const kinds[] = {[SPESH_OBSERVED_PLANS] = "observed",
                                        [SPESH_DERIVED_PLANS] = "derived",
                                        [SPESH_CERTAIN_PLANS] = "certain"};
    const cg_spesh_specialization *done = &log->specialization;
    if (done->index >= log->plans.count || log->plans.items[done->index].frame != done->frame)
        return;
    const cg_spesh_plan *plan = &log->plans.items[done->index];
    set_text(log, "plan", cg_span_of(kinds[plan->kind]));
    set_text(log, "callsite", cg_span_of(plan->callsite));
    set_text(log, "arg_types", cg_span_of(plan->types));
    if (plan->has_depth)
        cg_spesh_set_number(log, "max_depth", done->copy, plan->max_depth);
}

static int compare_words(const void *words, cg_id a, cg_id b)
{
    return strcmp(cg_pool_text(words, a), cg_pool_text(words, b));
}

/* Lists the distinct words in an attribute, and counts each in a table if `add` is given. */
static void tally_words(cg_spesh_log *log, cg_id_list *words, const char *key, bool with_counts,
                        void (*add)(cg_spesh_log *, cg_span, cg_cost))
{
    cg_buffer list = {0};
    cg_ids_sort(words->items, words->count, compare_words, &log->words);
    for (size_t first = 0, end = 0; first < words->count; first = end) {
        while (end < words->count && words->items[end] == words->items[first])
            end++;
        cg_span word = log->words.strings.items[words->items[first]];
        if (add)
            add(log, word, end - first);
        cg_buffer_add_text(&list, first ? "; " : "");
        cg_buffer_add(&list, word);
        if (with_counts)
            cg_buffer_format(&list, " %zu", end - first);
    }
    set_text(log, key, cg_buffer_span(&list));
    cg_buffer_free(&list);
}

static void add_inlines(cg_spesh_log *log)
{
    const cg_spesh_specialization *done = &log->specialization;
    cg_id_list names = {0};
    for (size_t i = 0; i < done->inlined.count; i++) {
        cg_id callee = cg_spesh_frame_copy(log, done->inlined.items[i]);
        cg_profile_arc(log->profile, done->copy, callee, CG_EDGE_INLINE);
        cg_id master = log->profile->copies.items[callee].master;
        const char *name = log->profile->masters.items[master].name;
        CG_PUSH(names, cg_pool_add(&log->words, cg_span_of(name)));
    }
    tally_words(log, &names, "inlined", true, NULL);
    free(names.items);
    cg_spesh_count(log, SPESH_INLINES, done->inlined.count);
    cg_spesh_set_number(log, "inlines", done->copy, done->inlined.count);
}

static void add_sizes(cg_spesh_log *log)
{
    const cg_spesh_specialization *done = &log->specialization;
    cg_spesh_charge(log, SPESH_FRAME_BYTES, done->copy, done->bytes);
    cg_spesh_count(log, SPESH_BYTES_BEFORE, done->bytes_before);
    cg_spesh_count(log, SPESH_BYTES_INLINED, done->bytes_inlined);
    if (!done->bytes) { /* logs before 2018 give no sizes */
        cg_column_mark(&log->profile->metrics.items[SPESH_FRAME_BYTES].self, done->copy,
                       CG_MARK_UNKNOWN);
        return;
    }
    cg_spesh_set_number(log, "bytes_before", done->copy, done->bytes_before);
    cg_spesh_set_number(log, "bytes_inlined", done->copy, done->bytes_inlined);
}

static void add_specialization(cg_spesh_log *log, cg_cost us)
{
    cg_spesh_specialization *done = &log->specialization;
    cg_id interpreted = cg_spesh_frame_copy(log, done->frame);
    cg_buffer_truncate(&log->scratch, 0);
    cg_buffer_format(&log->scratch, "specialization %" PRIu64,
                     log->frames.items[done->frame].specializations++);
    done->copy =
        cg_profile_copy(log->profile, CG_NONE, log->profile->copies.items[interpreted].master,
                        cg_buffer_span(&log->scratch));
    cg_spesh_charge(log, SPESH_SPECIALIZATIONS, done->copy, 1);
    cg_spesh_charge(log, SPESH_TIME, done->copy, us);
    cg_spesh_charge(log, SPESH_BAILS, done->copy, done->bails.count);
    cg_spesh_count(log, SPESH_FINISHED, 1);
    cg_spesh_count(log, SPESH_SPECIALIZING_US, us);
    cg_spesh_count(log, SPESH_ARGUMENT_BAILS, done->argument_bails);
    if (log->round)
        cg_spesh_set_number(log, "round", done->copy, log->round);
    describe_plan(log);
    add_sizes(log);
    add_inlines(log);
    tally_words(log, &done->bails, "bail_ops", true, cg_spesh_tables_add_bail);
    tally_words(log, &done->refusals, "inline_refused", false, cg_spesh_tables_add_refusal);
}

static bool read_time(cg_spesh_log *log, cg_span text)
{
    cg_span rest = text;
    uint64_t us, total_us = 0;
    if (!cg_spesh_take_number(&rest, &us, "us") ||
        (cg_span_take(&rest, " (total ") && !cg_spesh_take_number(&rest, &total_us, "us)")))
        return cg_spesh_malformed(log, "a time in us", text);
    if (log->specialization.frame == CG_NONE)
        return cg_reading_fail(log->reading, "expected 'Spesh of' to name the specialized frame, "
                                             "found 'Specialization took'");
    log->specialization.other_us = total_us - CG_MIN(us, total_us);
    add_specialization(log, us);
    log->record = SPESH_IN_JIT_RESULT;
    return true;
}

static bool read_frame_size(cg_spesh_log *log, cg_span text)
{
    cg_spesh_specialization *open = &log->specialization;
    cg_span rest = text;
    uint64_t bytes, inlined = 0;
    if (!cg_spesh_take_number(&rest, &bytes, " byte") ||
        (cg_span_take(&rest, "s (") && !cg_spesh_take_number(&rest, &inlined, " from inlined")))
        return cg_spesh_malformed(log, "a size in bytes", text);
    if (open->part == SPESH_BEFORE) {
        open->bytes_before = bytes;
    } else if (open->part == SPESH_AFTER) {
        open->bytes = bytes;
        open->bytes_inlined = inlined;
    }
    return true;
}

static bool read_dumped_frame(cg_spesh_log *log, cg_span identity)
{
    cg_spesh_specialization *open = &log->specialization;
    cg_id frame = cg_spesh_frame_named(log, identity);
    if (frame == CG_NONE)
        return cg_spesh_malformed(log, SPESH_IDENTITY, identity);
    if (open->part == SPESH_INLINING)
        CG_PUSH(open->inlined, frame);
    else if (open->frame == CG_NONE)
        open->frame = frame;
    return true;
}

bool cg_spesh_specialization_line(cg_spesh_log *log, cg_span line)
{
    if (cg_span_take(&line, "Spesh of "))
        return read_dumped_frame(log, line);
    if (cg_span_take(&line, "Frame size: "))
        return read_frame_size(log, line);
    if (cg_span_take(&line, "Specialization took "))
        return read_time(log, line);
    if (cg_span_is(line, "Inlining graph"))
        log->specialization.part = SPESH_INLINING;
    else if (cg_span_is(line, "After:"))
        log->specialization.part = SPESH_AFTER;
    return true;
}

bool cg_spesh_jit_result_line(cg_spesh_log *log, cg_span line)
{
    cg_spesh_specialization *done = &log->specialization;
    cg_span rest = line;
    uint64_t number;
    if (cg_span_take(&rest, "JIT was ")) {
        bool failed = cg_span_take(&rest, "not ");
        if (!cg_span_take(&rest, "successful and compilation took ") ||
            !cg_spesh_take_number(&rest, &number, "us"))
            return cg_spesh_malformed(log, "the JIT's result and time", line);
        done->jit = failed ? SPESH_JIT_FAILED : SPESH_JIT_OK;
        done->other_us -= CG_MIN(number, done->other_us);
        cg_spesh_charge(log, SPESH_JIT_TIME, done->copy, number);
        cg_spesh_count(log, SPESH_JIT_US, number);
    } else if (cg_span_take(&rest, "    Bytecode size: ")) {
        if (!cg_spesh_take_number(&rest, &number, " byte"))
            return cg_spesh_malformed(log, "a size in bytes", cg_span_trim(line));
        cg_spesh_charge(log, SPESH_JIT_BYTES, done->copy, number);
    }
    return true;
}

static void blame_op(cg_spesh_log *log, const cg_spesh_frame *frame)
{
    cg_id fatal_op = log->specialization.fatal_op;
    cg_span op = cg_span_of(cg_pool_text(&log->words, fatal_op));
    cg_spesh_tables_add_jit_failure(log, op.length ? op : cg_span_of("(unknown)"));
    set_text(log, "jit_bail", op);
    if (frame->jit != SPESH_JIT_FAILED)
        cg_spesh_set_text(log, "jit_bail", frame->interpreted, op);
}

void cg_spesh_jit_result_close(cg_spesh_log *log, bool whole)
{
    cg_spesh_specialization *done = &log->specialization;
    cg_spesh_frame *frame = &log->frames.items[done->frame];
    cg_metric *metrics = log->profile->metrics.items;
    if (done->jit == SPESH_JIT_UNKNOWN && whole)
        done->jit = SPESH_JIT_OFF;
    if (done->jit == SPESH_JIT_UNKNOWN)
        cg_column_mark(&metrics[SPESH_JIT_TIME].self, done->copy, CG_MARK_UNKNOWN);
    if ((done->jit == SPESH_JIT_UNKNOWN || done->jit == SPESH_JIT_OK) &&
        !cg_column_value(&metrics[SPESH_JIT_BYTES].self, done->copy))
        cg_column_mark(&metrics[SPESH_JIT_BYTES].self, done->copy, CG_MARK_UNKNOWN);
    if (done->jit == SPESH_JIT_FAILED)
        blame_op(log, frame);
    cg_spesh_count(log, SPESH_JIT_SUCCESSES, done->jit == SPESH_JIT_OK);
    cg_spesh_count(log, SPESH_OTHER_US, done->other_us);
    cg_spesh_set_jit(log, done->copy, done->jit);
    frame->jit = CG_MAX(frame->jit, done->jit);
}
