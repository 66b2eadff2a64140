/* jemalloc's heap dumps, as "HEAP PROFILE FORMAT" in its manual describes them:
 *
 *     heap_v2/524288                the mean number of bytes between samples
 *       t*: 105: 45993 [0: 0]       sampled objects and bytes in use, and [ever allocated]
 *       t0: 105: 45993 [0: 0] name  the same for one thread
 *     @ 0x7f5399ca2630 0x559da05cb33e
 *       t*: 50: 12800 [0: 0]        the part of that stack
 *       t0: 50: 12800 [0: 0]
 *
 *     MAPPED_LIBRARIES: */
#include "formats/dump/heap.h"

#define SIGNATURE "heap_v2/"
#define EXPECTED_COUNTS "counts such as 't*: 1: 64 [0: 0]'"

typedef struct {
    cg_id thread; /* in `thread_numbers` */
    cg_dump_costs costs;
} thread_part;

typedef struct {
    cg_reading *reading;
    cg_dump dump;
    cg_heap_kind kind;
    cg_pool thread_numbers;
    CG_ARRAY(const char *) thread_names; /* by id in `thread_numbers`; the profile owns them */
    bool has_stack, has_costs;
    cg_dump_costs costs;         /* of the current stack */
    CG_ARRAY(thread_part) parts; /* each thread's, if the command needs threads */
} jemalloc_reader;

/* "t3: 50: 12800 [0: 0] name". The thread is "*" for the sum of all. */
static bool parse_counts(cg_span line, cg_span *thread, cg_heap_counts *counts, cg_span *name)
{
    if (!cg_span_take(&line, "t") || !cg_span_cut(line, ":", thread, &line) ||
        !cg_heap_take_counts(&line, counts))
        return false;
    *name = cg_span_trim(line);
    return true;
}

/* Each thread's counts are scaled separately, so their sum is not quite the stack's. They only
 * decide how the stack's costs are shared, so that the totals do not depend on threads. */
static void share_among_threads(jemalloc_reader *reader, size_t metric)
{
    cg_cost weight = 0, *left = &reader->costs.of[metric];
    for (size_t i = 0; i < reader->parts.count; i++)
        weight = cg_cost_saturating_add(weight, reader->parts.items[i].costs.of[metric]);
    for (size_t i = 0; weight && i < reader->parts.count; i++) {
        cg_cost *cost = &reader->parts.items[i].costs.of[metric];
        cg_cost own_weight = CG_MIN(*cost, weight);
        *cost = own_weight == weight ? *left : cg_cost_share(*left, own_weight, weight);
        *left -= *cost;
        weight -= own_weight;
    }
}

static bool end_stack(jemalloc_reader *reader)
{
    bool ok = true;
    for (size_t metric = 0; metric < CG_DUMP_MAX_METRICS; metric++)
        share_among_threads(reader, metric);
    for (size_t i = 0; ok && i < reader->parts.count; i++) {
        const thread_part *part = &reader->parts.items[i];
        ok = cg_dump_charge(&reader->dump, cg_span_of(reader->thread_names.items[part->thread]),
                            part->costs);
    }
    ok = ok && cg_dump_charge(&reader->dump, (cg_span){0}, reader->costs);
    reader->costs = (cg_dump_costs){0};
    reader->parts.count = 0;
    reader->has_costs = false;
    return ok;
}

/* Only the lines before the first stack have names. */
static cg_id find_thread(jemalloc_reader *reader, cg_span number, cg_span name)
{
    cg_id id = cg_pool_add(&reader->thread_numbers, number);
    if (id == reader->thread_names.count)
        CG_PUSH(reader->thread_names,
                cg_profile_text(reader->reading->profile, cg_name_or_number(name, number)));
    return id;
}

static bool read_counts(jemalloc_reader *reader, cg_span line)
{
    cg_reading *reading = reader->reading;
    cg_span thread, name;
    cg_heap_counts counts;
    if (!parse_counts(line, &thread, &counts, &name))
        return cg_reading_expected(reading, "a stack, or " EXPECTED_COUNTS, line);
    bool is_sum = cg_span_is(thread, "*");
    if (is_sum && (reader->has_costs || !reader->has_stack))
        return cg_reading_expected(reading, "a stack before these counts", line);
    if (is_sum) {
        reader->has_costs = true;
        return cg_heap_costs(reading, reader->kind, counts, &reader->costs);
    }
    if (reader->has_stack && !reader->has_costs)
        return cg_reading_expected(reading, EXPECTED_COUNTS, line);
    if (!reading->options->want_threads)
        return true;
    thread_part part = {.thread = find_thread(reader, thread, name)};
    if (!cg_heap_costs(reading, reader->kind, counts, &part.costs))
        return false;
    if (reader->has_stack)
        CG_PUSH(reader->parts, part);
    return true;
}

static bool read_stack(jemalloc_reader *reader, cg_span line)
{
    if (reader->has_stack && !reader->has_costs)
        return cg_reading_expected(reader->reading, EXPECTED_COUNTS, line);
    reader->has_stack = true;
    return end_stack(reader) && cg_heap_read_stack(&reader->dump, cg_span_from(line, 1));
}

static bool read_stacks(jemalloc_reader *reader)
{
    cg_input *input = reader->reading->input;
    bool ok = true;
    for (cg_span line; ok && cg_input_line(input, &line) && !cg_heap_is_map_heading(line);) {
        line = cg_span_trim(line);
        if (input->unterminated)
            ok = cg_reading_bad_row(reader->reading, EXPECTED_COUNTS, line);
        else if (line.length)
            ok = line.data[0] == '@' ? read_stack(reader, line) : read_counts(reader, line);
    }
    return ok && end_stack(reader);
}

static cg_span next_line(cg_input *input)
{
    cg_span line = {0};
    while (!line.length && cg_input_line(input, &line))
        line = cg_span_trim(line);
    return line;
}

/* What was ever allocated is counted only with prof_accum:true. */
static bool read_header(jemalloc_reader *reader)
{
    cg_reading *reading = reader->reading;
    cg_span line = next_line(reading->input), period = line, thread, name;
    if (!cg_span_take(&period, SIGNATURE) || !cg_span_to_u64(period, &reader->kind.period))
        return cg_reading_expected(reading, "'" SIGNATURE "' and a sampling period", line);
    cg_heap_counts totals;
    line = next_line(reading->input);
    if (!parse_counts(line, &thread, &totals, &name) || !cg_span_is(thread, "*"))
        return cg_reading_expected(reading, EXPECTED_COUNTS, line);
    reader->kind.has_allocated = totals.allocated.bytes > 0;
    cg_heap_add_metrics(reading, reader->kind);
    return true;
}

static bool read_jemalloc(cg_reading *reading)
{
    jemalloc_reader reader = {.reading = reading, .dump = cg_dump_new(reading)};
    bool ok = read_header(&reader) && read_stacks(&reader) && cg_dump_finish(&reader.dump, true);
    cg_dump_free(&reader.dump);
    cg_pool_free(&reader.thread_numbers);
    free(reader.thread_names.items);
    free(reader.parts.items);
    return ok;
}

static bool sniff(cg_span head)
{
    return cg_span_starts(cg_span_trim(head), SIGNATURE);
}

const cg_format cg_jemalloc_format = {.name = "jemalloc",
                                      .description = "jemalloc's heap dumps",
                                      .family = CG_FAMILY_STACKS,
                                      .is_log = true,
                                      .sniff = sniff,
                                      .read = read_jemalloc};
