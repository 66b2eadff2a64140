/* The recording is divided into steps of a round length. The page gets the cost that each context
 * has in each step, which is called a cell. A span of time is a run of whole steps, so the script
 * only adds up cells, and gets what -time gives for the same bounds. */
#include "render/html/timeline.h"

#include "render/html/packed.h"

enum {
    SHORTEST_STEP_NS = 1000,
    FEWEST_STEPS = 20,
    SAMPLES_IN_A_STEP = 4, /* with fewer, the strips would show the rhythm of the sampling */
    MOST_CELLS = 300000,   /* past this, steps are made longer */
    TOLERANCE = 1000       /* the cells may be off by one part in this many of the cost */
};

typedef struct {
    cg_id context; /* twice its number, plus 1 if the cost is that of a callee that is not kept */
    cg_id line_record, step;
    cg_cost cost;
} cell;

typedef struct {
    const cg_view *view;
    const cg_id *context_of_copy, *line_record_of_copy;
    cg_period selected; /* by -time */
    uint64_t last_ns, step_ns;
} timeline;

typedef struct {
    const cg_metric *metric;
    CG_ARRAY(cell) cells;
} side;

/* ---- Steps */

/* The next in the series 1, 2, 5, 10, 20 and so on. */
static uint64_t next_round_number(uint64_t number)
{
    uint64_t digit = number;
    while (digit >= 10)
        digit /= 10;
    return digit == 2 ? number / 2 * 5 : number * 2;
}

static cg_id step_at(const timeline *work, uint64_t ns)
{
    ns = CG_MIN(CG_MAX(ns, work->selected.from_ns), work->last_ns);
    return (cg_id)(ns / work->step_ns - work->selected.from_ns / work->step_ns);
}

/* Where a step starts. The outermost bounds are those of -time, which need not be round. */
static uint64_t bound_ns(const timeline *work, cg_id step)
{
    uint64_t ns;
    if (__builtin_mul_overflow(work->selected.from_ns / work->step_ns + step, work->step_ns, &ns))
        ns = UINT64_MAX;
    return CG_MIN(CG_MAX(ns, work->selected.from_ns), work->selected.until_ns);
}

static size_t most_steps_for(const cg_times *times)
{
    for (size_t i = 0; i < times->costs.count; i++) {
        cg_period period = times->costs.items[i].period;
        if (period.until_ns > period.from_ns)
            return CG_MOST_TIME_STEPS;
    }
    size_t steps = times->costs.count / SAMPLES_IN_A_STEP;
    return CG_MIN(CG_MAX(steps, FEWEST_STEPS), CG_MOST_TIME_STEPS);
}

/* All the metrics get the same steps, so that a span stays when the user chooses another. */
static void choose_steps(timeline *work)
{
    const cg_graph *graph = work->view->graph;
    size_t metrics = graph->profile->metrics.count, most_steps = FEWEST_STEPS;
    work->step_ns = SHORTEST_STEP_NS;
    for (size_t i = 0; i < metrics + (graph->comparison != NULL); i++) {
        const cg_times *times =
            i < metrics ? &graph->profile->metrics.items[i].times : &graph->comparison->base->times;
        if (!times->costs.count)
            continue;
        work->selected = times->selected;
        work->last_ns = CG_MAX(work->last_ns, cg_times_last_ns(times));
        work->step_ns = CG_MAX(work->step_ns, times->resolution_ns);
        most_steps = CG_MAX(most_steps, most_steps_for(times));
    }
    while ((work->last_ns - work->selected.from_ns) / work->step_ns >= most_steps)
        work->step_ns = next_round_number(work->step_ns);
}

/* ---- Cells */

static int compare_cells(const void *first, const void *second)
{
    const cell *a = first, *b = second;
    int order =
        CG_COMPARE(cg_pair(a->context, a->line_record), cg_pair(b->context, b->line_record));
    return order ? order : CG_COMPARE(a->step, b->step);
}

/* Several copies can have one context, so their cells are added up. */
static void sort_and_merge(side *costs)
{
    cell *cells = costs->cells.items;
    size_t kept = 0;
    cg_sort(cells, costs->cells.count, sizeof *cells, compare_cells);
    for (size_t i = 0; i < costs->cells.count; i++) {
        if (kept && compare_cells(&cells[kept - 1], &cells[i]) == 0)
            cells[kept - 1].cost += cells[i].cost;
        else
            cells[kept++] = cells[i];
    }
    costs->cells.count = kept;
}

static cell empty_cell(const timeline *work, cg_id copy, cg_id step)
{
    bool is_kept = work->view->kept[work->view->graph->node_of[copy]];
    cg_id line_record = work->line_record_of_copy ? work->line_record_of_copy[copy] : CG_NONE;
    return (cell){2 * work->context_of_copy[copy] + !is_kept,
                  line_record == CG_NONE ? 0 : line_record, step, 0};
}

/* Gives up, and returns false, once there are more than `most`. */
static bool find_cells(const timeline *work, side *costs, size_t most)
{
    const cg_times *times = &costs->metric->times;
    cg_numbering copy_and_step = {0};
    costs->cells.count = 0;
    for (size_t i = 0; i < times->costs.count && costs->cells.count <= most; i++) {
        cg_timed_cost timed = times->costs.items[i];
        cg_id last = step_at(work, cg_period_last_ns(timed.period));
        for (cg_id step = step_at(work, timed.period.from_ns); step <= last; step++) {
            cg_period span = {bound_ns(work, step), bound_ns(work, step + 1)};
            cg_cost part = cg_period_share(timed.period, timed.cost, span);
            if (!part)
                continue;
            cg_id at = cg_numbering_add(&copy_and_step, cg_pair(timed.copy, step));
            if (at >= costs->cells.count)
                CG_PUSH(costs->cells, empty_cell(work, timed.copy, step));
            costs->cells.items[at].cost += part;
        }
    }
    cg_numbering_free(&copy_and_step);
    if (costs->cells.count > most)
        return false;
    sort_and_merge(costs);
    return true;
}

static void find_few_enough_cells(timeline *work, side *sides, size_t count)
{
    for (;; work->step_ns = next_round_number(work->step_ns)) {
        bool can_lengthen = step_at(work, work->last_ns) >= 2 * FEWEST_STEPS, fits = true;
        for (size_t i = 0; fits && i < count; i++)
            fits = find_cells(work, &sides[i], can_lengthen ? MOST_CELLS / count : SIZE_MAX);
        if (fits)
            return;
    }
}

/* The cells can differ from the self costs if some samples have no time, or by rounding if the
 * costs were converted to another unit. Returns false if they differ by too much. */
static bool check_sum(const timeline *work, const side *costs, bool *is_estimate)
{
    cg_cost timed = 0, all = 0;
    for (size_t i = 0; i < costs->cells.count; i++)
        timed += costs->cells.items[i].cost;
    for (cg_id copy = 0; copy < work->view->graph->profile->copies.count; copy++)
        all += cg_column_value(&costs->metric->self, copy);
    *is_estimate |= timed != all;
    return CG_MAX(timed, all) - CG_MIN(timed, all) <= all / TOLERANCE;
}

/* ---- Writing */

/* Samples often have one weight, so costs are written as multiples of "unit". */
static void add_cells(cg_json_text *json, const char *key, const side *costs)
{
    cg_cost unit = 0;
    for (size_t i = 0; i < costs->cells.count; i++)
        unit = cg_cost_common_divisor(costs->cells.items[i].cost, unit);
    cg_buffer packed = {0};
    cell previous = {0};
    for (size_t i = 0; i < costs->cells.count; i++) {
        cell next = costs->cells.items[i];
        cg_pack_number(&packed, next.context - previous.context);
        cg_pack_step(&packed, previous.line_record, next.line_record);
        cg_pack_step(&packed, previous.step, next.step);
        cg_pack_number(&packed, next.cost / unit);
        previous = next;
    }
    cg_json_open_line(json, "", key, '{');
    cg_json_add_count(json, "unit", unit);
    cg_json_add_count(json, "count", costs->cells.count);
    cg_json_add_text(json, "packed", cg_buffer_text(&packed));
    cg_json_close(json, '}');
    cg_buffer_free(&packed);
}

/* In seconds, spelled as -time takes them. */
static void add_bounds(cg_json_text *json, const timeline *work)
{
    const cg_scale billionths = {.fractional = true, .factor = 1};
    cg_json_open(json, "bounds", '[');
    for (cg_id step = 0; step <= step_at(work, work->last_ns) + 1; step++)
        cg_json_add_text(json, NULL, cg_amount_exact(bound_ns(work, step), billionths).text);
    cg_json_close(json, ']');
}

void cg_html_add_timeline(cg_json_text *json, const cg_view *view, const cg_id *context_of_copy,
                          const cg_id *line_record_of_copy)
{
    const cg_graph *graph = view->graph;
    side sides[] = {{.metric = &graph->profile->metrics.items[graph->metric]},
                    {.metric = graph->comparison ? graph->comparison->base : NULL}};
    size_t count = graph->comparison ? 2 : 1;
    timeline work = {view, context_of_copy, line_record_of_copy, .selected = {0, UINT64_MAX}};
    choose_steps(&work);
    find_few_enough_cells(&work, sides, count);
    bool is_estimate = false;
    bool is_usable =
        step_at(&work, work.last_ns) > 0 && (sides[0].cells.count || sides[1].cells.count);
    for (size_t i = 0; is_usable && i < count; i++)
        is_usable = check_sum(&work, &sides[i], &is_estimate);
    if (is_usable) {
        cg_json_open_line(json, "", "times", '{');
        cg_json_add_flag(json, "isEstimate", is_estimate);
        add_bounds(json, &work);
        for (size_t i = 0; i < count; i++)
            add_cells(json, i ? "base" : "now", &sides[i]);
        cg_json_close(json, '}');
    }
    free(sides[0].cells.items);
    free(sides[1].cells.items);
}
