/* tcmalloc's heap profiles. Each line has the objects and bytes in use, and [ever allocated]:
 *
 *     heap profile:  24096: 28868608 [ 69366: 121581568] @ heapprofile
 *      20000: 20480000 [ 20000: 20480000] @ 0x55d77170d27a 0x55d77170d0ae
 *
 *     MAPPED_LIBRARIES:
 *
 * The first line ends in heapprofile if HEAPPROFILE recorded every allocation, in heap_v2/PERIOD
 * for MallocExtension::GetHeapSample, and in growth for GetHeapGrowthStacks. The last two only
 * repeat the first figures in the brackets. */
#include "formats/dump/heap.h"

#include "formats/gperftools/gperftools.h"

#define EXPECTED_ROW "a row such as '1: 64 [1: 64] @ 0x401a2b'"

/* Removes the counts and the @ after them. */
static bool take_counts(cg_span *line, cg_heap_counts *counts)
{
    return cg_heap_take_counts(line, counts) && cg_span_is(cg_span_take_word(line), "@");
}

static bool parse_header(cg_span line, cg_heap_counts *totals, cg_heap_kind *kind)
{
    if (!cg_span_take(&line, "heap profile:") || !take_counts(&line, totals))
        return false;
    cg_span type = cg_span_take_word(&line);
    *kind = (cg_heap_kind){.has_allocated = cg_span_is(type, "heapprofile"),
                           .is_growth = cg_span_starts(type, "growth")};
    if (cg_span_take(&type, "heap_v2/") || cg_span_take(&type, "heapz_v2/"))
        return cg_span_to_u64(type, &kind->period);
    return kind->has_allocated || kind->is_growth;
}

/* If sampling is off, a warning on lines that start with % may precede the header. */
static bool is_before_header(cg_span line)
{
    return !cg_span_trim(line).length || cg_span_starts(line, "%warn");
}

bool cg_gperftools_is_heap(cg_span head)
{
    cg_span line = {0};
    while (head.length && is_before_header(line))
        line = cg_span_take_line(&head);
    return parse_header(line, &(cg_heap_counts){0}, &(cg_heap_kind){0});
}

static bool read_header(cg_reading *reading, cg_heap_counts *totals, cg_heap_kind *kind)
{
    cg_span line = {0};
    while (is_before_header(line) && cg_input_line(reading->input, &line))
        continue;
    if (!parse_header(line, totals, kind))
        return cg_reading_expected(
            reading, "'heap profile:', its totals, and heapprofile, heap_v2 or growth", line);
    if (!kind->has_allocated && !kind->is_growth && !kind->period)
        return cg_reading_fail(reading, "the heap was not sampled; run the program with "
                                        "TCMALLOC_SAMPLE_PARAMETER=524288");
    cg_heap_add_metrics(reading, *kind);
    return true;
}

/* Raises a metric's total to that in the header, and returns the percentage that stacks cover. */
static double complete_total(cg_profile *profile, const char *name, cg_cost stated)
{
    cg_metric *metric = &profile->metrics.items[cg_profile_find_metric(profile, name)];
    cg_cost listed = metric->total;
    metric->total = CG_MAX(listed, stated);
    return listed < stated ? cg_percent(listed, stated) : 100;
}

/* The profiler writes into a buffer of 1 MiB, and leaves out the stacks that do not fit. Those are
 * the ones with the least in use. */
static void allow_for_missing_stacks(cg_reading *reading, cg_heap_counts totals)
{
    cg_profile *profile = reading->profile;
    complete_total(profile, "inuse_objects", totals.in_use.objects);
    complete_total(profile, "alloc_objects", totals.allocated.objects);
    double in_use = complete_total(profile, "inuse_space", totals.in_use.bytes);
    double allocated = complete_total(profile, "alloc_space", totals.allocated.bytes);
    if (CG_MIN(in_use, allocated) < 99)
        cg_reading_warn(reading, 0,
                        "the stacks that the profiler wrote cover only %.0f%% of the bytes in use, "
                        "and %.0f%% of those allocated",
                        in_use, allocated);
}

/* The limit is fixed when gperftools is built. As for other formats, a stack weighs as much as its
 * default metric. */
static void count_cut_stack(const cg_dump *dump, cg_heap_counts counts)
{
    enum { MOST_FRAMES = 32 };
    static const cg_remedies remedies = {
        .too_deep = "gperftools keeps only 32 frames; jemalloc and heaptrack keep more"};
    bool is_cut = dump->stacks.count - dump->stack_start == MOST_FRAMES;
    cg_health_add(&dump->samples.reading->profile->health,
                  &(cg_health){.stacks = counts.in_use.bytes,
                               .too_deep = is_cut ? counts.in_use.bytes : 0,
                               .remedies = &remedies});
}

static bool read_row(cg_dump *dump, cg_heap_kind kind, cg_span line)
{
    cg_reading *reading = dump->samples.reading;
    cg_span addresses = line;
    cg_heap_counts counts;
    cg_dump_costs costs;
    if (reading->input->unterminated || !take_counts(&addresses, &counts))
        return cg_reading_bad_row(reading, EXPECTED_ROW, line);
    if (!cg_heap_read_stack(dump, addresses) || !cg_heap_costs(reading, kind, counts, &costs))
        return false;
    if (kind.has_allocated)
        count_cut_stack(dump, counts);
    return cg_dump_charge(dump, (cg_span){0}, costs);
}

bool cg_gperftools_read_heap(cg_dump *dump)
{
    cg_reading *reading = dump->samples.reading;
    cg_heap_counts totals;
    cg_heap_kind kind;
    if (!read_header(reading, &totals, &kind))
        return false;
    for (cg_span line; cg_input_line(reading->input, &line) && !cg_heap_is_map_heading(line);) {
        if (cg_span_trim(line).length && !read_row(dump, kind, line))
            return false;
    }
    if (kind.has_allocated)
        allow_for_missing_stacks(reading, totals);
    return true;
}
