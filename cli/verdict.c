#include "cli/verdict.h"

#include "cg/compare/causes.h"
#include "cg/profile/sampling.h"
#include "predicates/gate.h"
#include "render/text/caption.h"
#include "render/text/heading.h"
#include "render/text/history.h"
#include "render/text/report.h"

typedef struct {
    const cg_request *request;
    const cg_graph *graph;
    cg_gate_traits traits;
    cg_notes *notes;
    cg_error *err;
} gate;

/* Reports a reason to distrust the gate: as a warning with -tolerant, and otherwise as an error,
 * returning false. */
static bool tolerate(const gate *work, const char *why, bool is_usage)
{
    if (work->request->options->tolerant) {
        cg_warn(work->notes, "-fail-if cannot be trusted: %s", why);
        return true;
    }
    cg_error_set(work->err, NULL, 0, "%s (-tolerant makes this a warning)", why);
    work->err->usage = is_usage;
    return false;
}

static bool check_recording(const gate *work, const cg_profile *profile, const char *which)
{
    char why[160];
    if (profile->is_cut)
        snprintf(why, sizeof why, "%s is cut short, so its costs are too low", which);
    else if (cg_health_has_loss(&profile->health))
        snprintf(why, sizeof why, "%s lost %.0f%% of its samples, so its costs are too low", which,
                 cg_health_lost_percent(&profile->health));
    else
        return true;
    return tolerate(work, why, false);
}

static double cost_per_run(const cg_profile *run)
{
    const cg_metric *metric = &run->metrics.items[run->default_metric];
    return (double)cg_amount_value(metric->total, cg_metric_scale(metric)) /
           (double)CG_MAX(run->runs, 1);
}

static int compare_doubles(const void *a, const void *b)
{
    return CG_COMPARE(*(const double *)a, *(const double *)b);
}

/* A run that ended early lowers the mean of its side, and makes the machine look so unsteady that
 * no change is significant. */
static bool check_lengths(const gate *work, const cg_runs *runs, cg_side side)
{
    const double least_share = 0.05; /* on a busy machine, honest runs can differ tenfold */
    const cg_comparison *comparison = work->graph->comparison;
    if (!comparison->is_measured || comparison->normalized || work->request->options->relative)
        return true;
    double *costs = CG_NEW(double, runs->each.count);
    size_t count = 0;
    for (size_t i = 0; i < runs->each.count; i++) {
        if (runs->each.items[i].side == side)
            costs[count++] = cost_per_run(runs->each.items[i].profile);
    }
    cg_sort(costs, count, sizeof *costs, compare_doubles);
    double least = costs[0], median = costs[count / 2];
    free(costs);
    if (least >= least_share * median)
        return true;
    char why[160];
    snprintf(why, sizeof why,
             "%s has only %.1f%% of the median cost of its side, so it may have ended early",
             side == CG_SIDE_BASE ? "a run of the base" : "a new run", 100 * least / median);
    return tolerate(work, why, false);
}

static bool check_recordings(const gate *work, const cg_runs *runs)
{
    if (!runs->each.count)
        return check_recording(work, work->graph->profile, "an input");
    for (size_t i = 0; i < runs->each.count; i++) {
        const cg_run *run = &runs->each.items[i];
        if (!check_recording(work, run->profile,
                             run->side == CG_SIDE_BASE ? "a run of the base" : "a new run"))
            return false;
    }
    return check_lengths(work, runs, CG_SIDE_BASE) && check_lengths(work, runs, CG_SIDE_NEW);
}

/* If the wrong file was given for one side, nothing may seem to have grown. */
static bool check_same_program(const gate *work)
{
    const cg_profile *profile = work->graph->profile;
    if (!work->graph->comparison || !work->traits.tests_change)
        return true;
    for (size_t i = 0; i < profile->masters.count; i++) {
        if (profile->masters.items[i].sides == CG_BOTH_SIDES)
            return true;
    }
    return tolerate(work, "the base and the new runs have no function in common", false);
}

/* A gate that forbids a function may well name one that is absent. A gate on the cost of an absent
 * function could never fail, so it is an error. */
static bool check_names(const gate *work)
{
    cg_buffer why = {0};
    bool ok = !work->graph->comparison || !work->traits.tests_figure ||
              !cg_predicate_absent_name(work->request->fail_if, work->graph, &why) ||
              tolerate(work, why.data, true);
    cg_buffer_free(&why);
    return ok;
}

/* A gate must not pass because nothing was recorded. An exact count of 0, such as no JIT bails, is
 * a real result; a sampled profile without samples is not. */
static bool check_samples(const gate *work)
{
    const cg_graph *graph = work->graph;
    const cg_profile *profile = graph->profile;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        if (cg_caption_has_cost(&graph->nodes.items[i]))
            return true;
    }
    bool needs_cost = work->traits.tests_figure &&
                      (graph->comparison || !profile->runs ||
                       cg_metric_is_measured(&profile->metrics.items[graph->metric]));
    if (graph->nodes.count && !needs_cost)
        return true;
    return cg_fail(work->err, NULL, 0, "no sample %s%s",
                   graph->total && !profile->filtered ? "has a stack" : "is left",
                   graph->comparison ? " in the new runs" : "");
}

static bool select_nodes(const gate *work, cg_verdict *verdict)
{
    cg_predicate *predicate = work->request->fail_if;
    verdict->selected = cg_predicate_select_nodes(predicate, work->graph, work->notes, work->err);
    for (size_t i = 0; verdict->selected && i < work->graph->nodes.count; i++)
        verdict->count += verdict->selected[i];
    verdict->selects_whole = cg_gate_selects_whole(predicate, work->graph);
    return verdict->selected != NULL;
}

bool cg_verdict_reach(cg_verdict *verdict, const cg_request *request, cg_graph *graph,
                      const cg_runs *runs, cg_notes *notes, cg_error *err)
{
    gate work = {request, graph, cg_gate_traits_of(request->fail_if), notes, err};
    *verdict = (cg_verdict){.expression = request->options->fail_if,
                            .tests_change = work.traits.tests_change,
                            .least_growth = work.traits.least_growth};
    if (!cg_gate_check_figures(request->fail_if, graph, err) || !check_recordings(&work, runs) ||
        (graph->nodes.count && !check_names(&work)) || !select_nodes(&work, verdict) ||
        (!verdict->count && !check_samples(&work)) ||
        (!cg_verdict_fails(verdict) && !check_same_program(&work))) {
        cg_error_prefix(err, "-fail-if cannot work");
        return false;
    }
    if (verdict->tests_change && cg_verdict_fails(verdict)) {
        cg_causes_free(&graph->comparison->causes);
        graph->comparison->causes = cg_causes_find(graph, verdict->selected);
    }
    return true;
}

/* Says what the total did when the gate passes. It is a warning if the total grew a lot, because
 * growth that is spread over many roots may not show in any one function. */
static void note_pass(const cg_report *report, cg_notes *notes)
{
    const double alarming_percent = 20;
    const cg_comparison *comparison = report->graph->comparison;
    bool is_alarming =
        comparison->significant_total && comparison->total_percent >= alarming_percent;
    cg_buffer text = {0};
    cg_buffer_format(&text, "-fail-if selects nothing%s the total changed by ",
                     is_alarming ? ", although" : ";");
    cg_heading_add_total_change(&text, report->graph, report->decimals);
    cg_buffer_add_text(&text, ". ");
    cg_report_add_limits(&text, report);
    cg_notes_add(notes, is_alarming, "%s", text.data);
    cg_buffer_free(&text);
}

static void note_renames(cg_report report, cg_notes *notes)
{
    report.names = cg_short_names_new(report.graph, CG_NAME_WIDTH);
    cg_buffer text = {0};
    cg_report_add_renames(&text, &report);
    cg_notes_add(notes, false, "%s", text.data);
    cg_buffer_free(&text);
    cg_short_names_free(&report.names);
}

void cg_verdict_report(cg_buffer *out, const cg_verdict *verdict, const cg_graph *graph,
                       const cg_style *style, cg_notes *notes)
{
    cg_report report = {graph, verdict, style->precision, .absolute = style->absolute,
                        .numbers = !graph->profile->traits.has_no_costs};
    bool compares_costs = graph->comparison && report.numbers;
    if (!cg_verdict_fails(verdict)) {
        if (compares_costs)
            note_pass(&report, notes);
        if (cg_history_has_renames(graph))
            note_renames(report, notes);
        return;
    }
    cg_buffer_add_text(out, "cgraph-prof: -fail-if ");
    cg_report_add_selection(out, &report);
    if (compares_costs)
        cg_buffer_format(out, ", with changes in %s", cg_heading_change_unit(graph));
    cg_buffer_add_text(out, ":\n");
    report.names = cg_short_names_new(graph, CG_NAME_WIDTH);
    cg_report_add_findings(out, &report);
    if (cg_history_has_renames(graph)) {
        cg_report_add_renames(out, &report);
        cg_buffer_add_char(out, '\n');
    }
    cg_short_names_free(&report.names);
    if (!compares_costs)
        return;
    cg_buffer_add_text(out, "The total changed by ");
    cg_heading_add_total_change(out, graph, report.decimals);
    cg_buffer_add_text(out, ".\n");
    cg_report_add_limits(out, &report);
    cg_buffer_add_char(out, '\n');
}
