/* An mlmon file. It is read and checked whole before any of it is added, so that -tolerant can skip
 * it. */
#include "formats/mlton/mlton.h"

#include <inttypes.h>

enum { MLTON_TICK_NS = 10000000 }; /* MLton's timer ticks 100 times a second */

typedef struct {
    const char *name, *unit;
    bool is_sampled;
} profile_kind;

static const profile_kind kinds[] = {
    {"time", "ticks", true}, {"alloc", "bytes", false}, {"count", "count", false}};

enum { CUR, STACK, GC, COUNTERS };
typedef uint64_t counter_row[COUNTERS];

typedef struct {
    const profile_kind *kind;
    bool has_stacks;
    uint32_t magic;
    uint64_t totals[2]; /* outside and inside the collector */
    counter_row *of_copy, *of_master;
} mlmon;

static bool read_kind_and_style(cg_reading *reading, mlmon *run)
{
    const cg_profile *profile = reading->profile;
    bool follows_others = profile->metrics.count && profile->runs;
    cg_span line;
    if (!cg_mlton_take_line(reading, "time, alloc or count", &line))
        return false;
    for (size_t i = 0; i < CG_COUNT(kinds); i++)
        run->kind = cg_span_is(cg_span_trim(line), kinds[i].name) ? &kinds[i] : run->kind;
    if (!run->kind)
        return cg_reading_expected(reading, "time, alloc or count", line);
    if (follows_others && strcmp(run->kind->name, profile->metrics.items[0].name) != 0)
        return cg_reading_fail(reading, "expected %s, as in the files before it, found %s",
                               profile->metrics.items[0].name, run->kind->name);

    if (!cg_mlton_take_line(reading, "current or stack", &line))
        return false;
    line = cg_span_trim(line);
    run->has_stacks = cg_span_is(line, "stack");
    if (!run->has_stacks && !cg_span_is(line, "current"))
        return cg_reading_expected(reading, "current or stack", line);
    if (follows_others && run->has_stacks != profile->has_gc)
        return cg_reading_fail(reading, "expected %s, as in the files before it, found %.*s",
                               profile->has_gc ? "stack" : "current", CG_SHOW(line));
    return true;
}

bool cg_mlton_is_counters(cg_span head)
{
    return cg_span_starts(head, "MLton prof");
}

static bool read_header(cg_reading *reading, mlmon *run)
{
    cg_span line;
    if (!cg_mlton_take_line(reading, "an mlmon file", &line))
        return false;
    if (!cg_span_is(cg_span_trim(line), "MLton prof"))
        return cg_reading_expected(reading, "'MLton prof', as mlmon files begin", line);
    return read_kind_and_style(reading, run) && cg_mlton_take_magic(reading, &run->magic) &&
           cg_mlton_take_numbers(reading, "two totals", run->totals, 2);
}

bool cg_mlton_peek_signature(cg_reading *reading, cg_mlton_signature *signature)
{
    cg_reading ahead = *reading;
    ahead.input = cg_input_open_bytes(reading->input->name, cg_input_head(reading->input));
    mlmon run = {0};
    bool ok = read_header(&ahead, &run) &&
              cg_mlton_take_numbers(&ahead, "the number of counters", &signature->copies, 1);
    signature->magic = run.magic;
    cg_input_close(ahead.input);
    return cg_input_check(reading->input, reading->err) && ok;
}

static bool check_magic(cg_reading *reading, const mlmon *run)
{
    return run->magic == reading->profile->build_id ||
           cg_fail(reading->err, reading->input->name, CG_MLTON_MAGIC_LINE,
                   "written by another program: expected the magic number 0x%08" PRIx32
                   ", found 0x%08" PRIx32,
                   reading->profile->build_id, run->magic);
}

static bool read_rows(cg_reading *reading, const mlmon *run, counter_row *rows, size_t count)
{
    uint64_t claimed;
    if (!cg_mlton_take_numbers(reading, "the number of counters", &claimed, 1))
        return false;
    if (claimed != count)
        return cg_reading_fail(reading,
                               "written by another program: expected %zu counters, found %" PRIu64,
                               count, claimed);
    for (size_t i = 0; i < count; i++) {
        if (!cg_mlton_take_numbers(reading, run->has_stacks ? "three counters" : "one counter",
                                   rows[i], run->has_stacks ? COUNTERS : 1))
            return false;
    }
    return true;
}

/* Checks that no sum overflows and, if `apply` is set, also adds the counters. */
static bool add_rows(cg_column *const columns[COUNTERS], counter_row *rows, size_t count,
                     bool apply)
{
    for (cg_id i = 0; i < count; i++) {
        for (size_t which = 0; which < COUNTERS; which++) {
            if (rows[i][which] > UINT64_MAX - cg_column_value(columns[which], i))
                return false;
            if (apply)
                cg_column_add(columns[which], i, rows[i][which]);
        }
    }
    return true;
}

static bool add_counters(cg_profile *profile, const mlmon *run, bool apply)
{
    cg_metric *metric = &profile->metrics.items[0];
    cg_column *const of_copy[] = {&metric->self, &metric->stack, &metric->gc};
    cg_column *const of_master[] = {&metric->master_self, &metric->master_stack,
                                    &metric->master_gc};
    cg_cost total;
    if (__builtin_add_overflow(run->totals[0], run->totals[1], &total) ||
        __builtin_add_overflow(total, metric->total, &total))
        return false;
    if (apply) {
        metric->total = total;
        metric->gc_total += run->totals[1];
        metric->name = run->kind->name;
        metric->unit = run->kind->unit;
        metric->tick_ns = strcmp(metric->unit, "ticks") == 0 ? MLTON_TICK_NS : 0;
        metric->samples = run->kind->is_sampled ? 0 : CG_NONE;
        profile->has_gc = run->has_stacks;
        profile->stack_rule = run->has_stacks ? CG_STACK_RECORDED : CG_STACK_NONE;
        profile->runs++;
    }
    return add_rows(of_copy, run->of_copy, profile->copies.count, apply) &&
           add_rows(of_master, run->of_master, profile->masters.count, apply);
}

bool cg_mlton_read_counters(cg_reading *reading)
{
    cg_profile *profile = reading->profile;
    mlmon run = {.of_copy = CG_NEW(counter_row, profile->copies.count),
                 .of_master = CG_NEW(counter_row, profile->masters.count)};
    bool ok = read_header(reading, &run) && check_magic(reading, &run) &&
              read_rows(reading, &run, run.of_copy, profile->copies.count) &&
              read_rows(reading, &run, run.of_master, profile->masters.count);
    /* Text after the counters is ignored, but compressed data is checked at its end. */
    for (cg_span rest; ok && cg_input_chunk(reading->input, &rest);)
        continue;
    ok = ok && cg_input_check(reading->input, reading->err);
    if (ok && !add_counters(profile, &run, false))
        ok = cg_fail(reading->err, reading->input->name, 0, CG_COST_OVERFLOW);
    ok = ok && add_counters(profile, &run, true);
    free(run.of_copy);
    free(run.of_master);
    return ok;
}
