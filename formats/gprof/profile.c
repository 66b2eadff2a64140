/* From the printed call graph to masters, arcs and metrics. */
#include "formats/gprof/report.h"
#include "formats/gprof/share.h"
#include "formats/names/scattered.h"
#include "formats/names/symbol.h"

enum { TIME, SAMPLES }; /* the metrics; the second only if the report gives a period */

/* Where one of the report's functions is in the profile. */
typedef struct {
    cg_id copy;
    uint32_t line; /* under gprof -l, the one that this stands for */
    bool is_piece;
    uint64_t variant;
    uint64_t listed_calls; /* those of its callers' lines */
} placement;

typedef struct {
    cg_reading *reading;
    const cg_gprof_report *report;
    placement *placed; /* by function */
    bool underscored;  /* the linker put one before each C name */
    bool by_line;      /* gprof -l: the report's functions are lines */
    cg_buffer scratch;
} builder;

static int by_name_then_calls(const void *context, cg_id a, cg_id b)
{
    const cg_gprof_function *x = (const cg_gprof_function *)context + a;
    const cg_gprof_function *y = (const cg_gprof_function *)context + b;
    if (x->name != y->name)
        return CG_COMPARE(x->name, y->name);
    return x->file != y->file ? CG_COMPARE(x->file, y->file) : CG_COMPARE(y->calls, x->calls);
}

/* Tells functions of the same name apart by their numbers of calls. Those are exact, so the result
 * is the same in every run, while gprof's own indexes depend on the sampled time. */
static void number_namesakes(builder *build)
{
    const cg_gprof_function *functions = build->report->functions.items;
    size_t count = build->report->functions.count;
    cg_id *order = cg_ids_in_order(count, by_name_then_calls, functions);
    for (size_t i = 1; i < count; i++) {
        const cg_gprof_function *previous = &functions[order[i - 1]], *next = &functions[order[i]];
        if (previous->name == next->name && previous->file == next->file)
            build->placed[order[i]].variant = build->placed[order[i - 1]].variant + 1;
    }
    free(order);
}

/* "name (file:line @ address)" from gprof -l, or "name (file:line)". Returns the name alone. */
static cg_span take_position(cg_function *function)
{
    cg_span text = function->name, name, position, file, digits, address;
    uint64_t line;
    if (!cg_span_take_suffix(&text, ")") || !cg_span_cut_last(text, " (", &name, &position))
        return function->name;
    cg_span_cut(position, " @ ", &position, &address);
    if (!cg_span_cut_last(position, ":", &file, &digits) || !cg_span_to_u64(digits, &line))
        return function->name;
    function->file = file;
    function->line = line <= UINT32_MAX ? (uint32_t)line : 0;
    return name;
}

static cg_span without_linker_prefix(const builder *build, cg_span name)
{
    if (!build->report->is_bsd || name.length < 2 || cg_span_take(&name, "."))
        return name;
    if (build->underscored && !cg_span_find(name, "::") && !cg_span_find(name, "("))
        cg_span_take(&name, "_");
    return name;
}

static void place(builder *build, cg_id id)
{
    const cg_gprof_function *printed = &build->report->functions.items[id];
    placement *placed = &build->placed[id];
    cg_function function = {.name = cg_pool_span(&build->report->texts, printed->name),
                            .file = cg_pool_span(&build->report->texts, printed->file),
                            .variant = placed->variant};
    cg_span name = take_position(&function);
    placed->line = function.line;
    if (!build->reading->options->raw_names) {
        cg_symbol symbol = cg_symbol_tidy(without_linker_prefix(build, name), &build->scratch);
        function.name = symbol.name;
        placed->is_piece = symbol.is_piece;
    } else if (name.length < function.name.length) {
        function.stem = name;
    }
    placed->copy = cg_profile_copy(build->reading->profile, CG_NONE,
                                   cg_reading_master(build->reading, function), (cg_span){0});
}

static cg_cost samples_in(const builder *build, cg_cost time)
{
    cg_cost period = build->report->period;
    return time / period + (time % period >= period - period / 2);
}

/* CG_NONE unless lines are both known and wanted. */
static cg_id site_at(const builder *build, const placement *from, cg_id callee)
{
    if (!build->by_line || !build->reading->options->want_lines)
        return CG_NONE;
    return cg_profile_site(build->reading->profile,
                           (cg_site){from->copy, callee, NULL, from->line});
}

static bool charge(builder *build, cg_id id)
{
    const cg_gprof_function *function = &build->report->functions.items[id];
    cg_profile *profile = build->reading->profile;
    cg_id copy = build->placed[id].copy;
    if (function->is_left_out)
        cg_column_mark(&profile->metrics.items[TIME].self, copy, CG_MARK_UNKNOWN);
    cg_id site = site_at(build, &build->placed[id], CG_NONE);
    for (cg_id metric = 0; metric < profile->metrics.count; metric++) {
        cg_cost cost = metric == TIME ? function->self : samples_in(build, function->self);
        if (!cg_profile_charge(profile, metric, copy, cost) ||
            (site != CG_NONE && !cg_column_add(&profile->metrics.items[metric].site, site, cost)))
            return false;
    }
    return true;
}

static bool add_arc(builder *build, const cg_gprof_arc *printed)
{
    cg_profile *profile = build->reading->profile;
    placement *from = &build->placed[printed->from], *to = &build->placed[printed->to];
    to->listed_calls = cg_cost_saturating_add(to->listed_calls, printed->calls);
    if (from != to && from->copy == to->copy && to->is_piece)
        return true;
    cg_id arc = cg_profile_arc(profile, from->copy, to->copy, CG_EDGE_CALL);
    for (cg_id metric = 0; metric < profile->metrics.count; metric++) {
        cg_column *column = &profile->metrics.items[metric].arc;
        cg_column_mark(column, arc, printed->has_time ? CG_MARK_ESTIMATE : CG_MARK_UNKNOWN);
        if (!cg_column_add(column, arc,
                           metric == TIME ? printed->time : samples_in(build, printed->time)))
            return false;
    }
    cg_id site = site_at(build, from, to->copy);
    return cg_column_add(&profile->arc_calls, arc, printed->calls) &&
           (site == CG_NONE || cg_column_add(&profile->site_calls, site, printed->calls)) &&
           cg_column_add(&profile->copy_calls, to->copy, printed->calls);
}

/* A function may have more calls than its callers' lines show. If neither gives a count, it was not
 * compiled for profiling, or was called only from code that was not. */
static bool complete_calls(builder *build)
{
    cg_profile *profile = build->reading->profile;
    for (cg_id id = 0; id < build->report->functions.count; id++) {
        uint64_t calls = build->report->functions.items[id].calls;
        const placement *placed = &build->placed[id];
        if (!cg_column_add(&profile->copy_calls, placed->copy,
                           calls - CG_MIN(calls, placed->listed_calls)))
            return false;
    }
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        if (!cg_column_value(&profile->copy_calls, copy))
            cg_column_mark(&profile->copy_calls, copy, CG_MARK_UNKNOWN);
    }
    return true;
}

static void add_metrics(builder *build)
{
    cg_profile *profile = build->reading->profile;
    cg_span unit = cg_span_of(build->report->unit);
    cg_profile_metric(profile, unit, unit);
    cg_metric_make_fractional(&profile->metrics.items[TIME]);
    if (!build->report->period)
        return;
    cg_profile_metric(profile, cg_span_of("samples"), cg_span_of("count"));
    profile->metrics.items[SAMPLES].hidden = true;
    profile->metrics.items[SAMPLES].samples = profile->metrics.items[TIME].samples = SAMPLES;
}

bool cg_gprof_report_to_profile(cg_reading *reading, const cg_gprof_report *report)
{
    builder build = {
        .reading = reading, .report = report, .placed = CG_NEW(placement, report->functions.count)};
    for (size_t i = 0; i < report->texts.strings.count; i++)
        build.underscored |= cg_span_is(report->texts.strings.items[i], "_main");
    for (size_t i = 0; i < report->functions.count; i++)
        build.by_line |=
            cg_gprof_names_a_line(cg_pool_span(&report->texts, report->functions.items[i].name));
    reading->profile->stack_rule = CG_STACK_GUESSED;
    cg_profile_caveat(reading->profile, "gprof shares a function's time among its callers by call "
                                        "count, so stack costs can be far off.");
    add_metrics(&build);
    number_namesakes(&build);
    bool fits = true;
    for (cg_id id = 0; fits && id < report->functions.count; id++) {
        place(&build, id);
        fits = charge(&build, id);
    }
    for (size_t i = 0; fits && i < report->arcs.count; i++)
        fits = add_arc(&build, &report->arcs.items[i]);
    fits = fits && complete_calls(&build);
    /* gprof -l passes on to a caller only the time of the line that it called. */
    if (fits && build.by_line) {
        cg_join_scattered_functions(reading, NULL);
        cg_gprof_share_costs(reading->profile);
    }
    free(build.placed);
    cg_buffer_free(&build.scratch);
    return fits || cg_fail(reading->err, reading->input->name, 0, CG_COST_OVERFLOW);
}
