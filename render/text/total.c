#include "render/text/total.h"

#include "cg/base/text.h"
#include "cg/compare/compare.h"

enum { LONGEST_NAME_BYTES = 48 };

typedef enum { COUNT, TIME, MEMORY, OTHER } quantity;

/* The words that follow an amount, for metrics whose names are not plain English. */
static const struct {
    const char *metric;
    quantity quantity;
    const char *words;
} phrases[] = {
    {"cpu", TIME, "of CPU time"},
    {"cpu-clock", TIME, "of CPU time"},
    {"cpu_time", TIME, "of CPU time"},
    {"task-clock", TIME, "of CPU time"},
    {"time_clean", TIME, "of CPU time"},
    {"wall", TIME, "of wall-clock time"},
    {"duration", TIME, "of elapsed time"},
    {"time", TIME, "in total"},
    {"Time", TIME, "in total"},
    {"off_cpu", TIME, "off the CPU"},
    {"wait", TIME, "off the CPU"},
    {"delay", TIME, "spent waiting"},
    {"lock", TIME, "spent waiting for locks"},
    {"park", TIME, "spent parked"},
    {"native_lock", TIME, "spent waiting for native locks"},
    {"async_duration", TIME, "in asynchronous spans"},
    {"alloc", MEMORY, "allocated"},
    {"alloc_space", MEMORY, "allocated"},
    {"allocated", MEMORY, "allocated"},
    {"freed", MEMORY, "freed"},
    {"inuse_space", MEMORY, "in use"},
    {"Memory", MEMORY, "of memory"},
    {"peak_bytes", MEMORY, "in use at the peak"},
    {"peak", MEMORY, "in use at the peak"},
    {"leaked", MEMORY, "leaked"},
    {"end_bytes", MEMORY, "in use at the end"},
    {"read_bytes", MEMORY, "read"},
    {"written_bytes", MEMORY, "written"},
    {"alloc_objects", COUNT, "objects allocated"},
    {"alloc_samples", COUNT, "sampled allocations"},
    {"inuse_objects", COUNT, "objects in use"},
    {"temporary", COUNT, "temporary allocations"},
    {"wall_samples", COUNT, "wall-clock samples"},
    {"native_samples", COUNT, "samples of native code"},
    {"Ir", COUNT, "instructions"},
    {"count", COUNT, "in total"},
    {"none", COUNT, "in total"},
};

static quantity quantity_of(const char *unit_name, cg_scale scale)
{
    const cg_unit *unit = cg_unit_find(cg_span_of(unit_name));
    if (!unit)
        return cg_unit_is_count(unit_name) ? COUNT : OTHER;
    if (unit->dimension == CG_DIMENSION_TIME || scale.tick_ns)
        return TIME;
    return unit->dimension == CG_DIMENSION_MEMORY ? MEMORY : OTHER;
}

static const char *find_phrase(cg_span metric, quantity measured)
{
    for (size_t i = 0; i < CG_COUNT(phrases); i++) {
        if (phrases[i].quantity == measured && cg_span_is(metric, phrases[i].metric))
            return phrases[i].words;
    }
    return NULL;
}

/* Appends what follows the amount and its unit: " of CPU time", " samples", or nothing if the
 * metric is only named after its unit. */
static void add_subject(cg_buffer *out, const cg_graph *graph, cg_scale scale)
{
    quantity measured = quantity_of(graph->unit, scale);
    cg_span name = cg_span_of(graph->metric_name), event, suffix;
    if (measured != COUNT) /* Xdebug repeats the unit in the name: "Time_(10ns)". */
        cg_span_cut(name, "_(", &name, &suffix);
    /* MLton and GHC, whose ticks have a known length, both count CPU time with them. */
    const char *phrase = scale.tick_ns ? "of CPU time" : find_phrase(name, measured);
    cg_span shown = cg_text_head(name, LONGEST_NAME_BYTES);
    if (phrase)
        cg_buffer_format(out, " %s", phrase);
    else if (cg_span_cut(name, ":", &event, &suffix) && (phrase = find_phrase(event, measured)))
        cg_buffer_format(out, " %s (%.*s)", phrase, CG_SHOW(shown)); /* perf's "cpu-clock:u" */
    else if (measured == COUNT)
        cg_buffer_format(out, " %.*s", CG_SHOW(shown));
    else if (!cg_span_is(name, graph->unit) && !cg_unit_find(name))
        cg_buffer_format(out, " of %.*s", CG_SHOW(shown));
}

static void add_exact_amount(cg_buffer *out, cg_cost cost, cg_scale scale, const char *unit)
{
    cg_buffer_add_text(out, cg_amount_grouped(cost, scale).text);
    bool starts_with_digit = *unit >= '0' && *unit <= '9';
    if (!cg_unit_is_count(unit))
        cg_buffer_format(out, starts_with_digit ? " x %s" : " %s", unit);
}

void cg_total_add(cg_buffer *out, const cg_graph *graph, cg_cost cost, cg_scale scale, bool exact)
{
    /* cg_amount_readable leaves the unit off a zero. */
    if (exact || !cost)
        add_exact_amount(out, cost, scale, graph->unit);
    else
        cg_buffer_add_text(out, cg_amount_readable(cost, scale, graph->unit).text);
    add_subject(out, graph, scale);
}

static void add_run_count(cg_buffer *out, size_t runs)
{
    if (runs > 1)
        cg_buffer_format(out, " (mean of %zu runs)", runs);
}

void cg_total_add_both_sides(cg_buffer *out, const cg_graph *graph)
{
    const cg_comparison *comparison = graph->comparison;
    cg_total_add(out, graph, comparison->base_total, comparison->scale, false);
    cg_buffer_add_text(out, comparison->normalized ? " before, normalized" : " before");
    add_run_count(out, comparison->base_runs);
    cg_buffer_format(out, ", %s after",
                     cg_amount_readable(graph->total, graph->scale, graph->unit).text);
    add_run_count(out, comparison->new_runs);
}
