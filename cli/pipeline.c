#include "cli/pipeline.h"

#include "cg/compare/causes.h"
#include "cli/margin.h"
#include "cli/metric_advice.h"
#include "cli/os/child.h"
#include "cli/os/cleanup.h"
#include "cli/os/huge_pages.h"
#include "cli/pipeline_shaping.h"
#include "cli/pipeline_views.h"
#include "cli/verdict.h"
#include "formats/dump/series.h"

static bool compares_one_process(const cg_request *request)
{
    const cg_arguments *sides[] = {&request->inputs, &request->bases};
    for (size_t side = 0; side < CG_COUNT(sides); side++) {
        for (size_t i = 0; i < sides[side]->count; i++) {
            if (!cg_are_dumps_of_one_process(request->inputs.items[0], sides[side]->items[i]))
                return false;
        }
    }
    return true;
}

static bool load_side(cg_pipeline *run, cg_side side, const cg_arguments *paths)
{
    cg_load_options options = run->request->load;
    options.is_one_build = compares_one_process(run->request);
    return cg_load_side(&run->runs, side, paths->items, paths->count, &options, run->notes,
                        run->err);
}

static bool load_comparison(cg_pipeline *run)
{
    if (!load_side(run, CG_SIDE_NEW, &run->request->inputs))
        return false;
    if (!load_side(run, CG_SIDE_BASE, &run->request->bases)) {
        run->err->usage = false; /* a base without the metric is bad input */
        return false;
    }
    bool ok = cg_runs_unite(&run->runs, run->err);
    if (!ok)
        cg_error_prefix(run->err, "cannot compare with the base");
    run->profile = ok ? run->runs.sum : NULL;
    return run->profile != NULL;
}

static bool load(cg_pipeline *run)
{
    if (run->options->bases.count)
        return load_comparison(run);
    const cg_arguments *inputs = &run->request->inputs;
    run->profile = cg_load(inputs->items, inputs->count, &run->request->load, run->notes, run->err);
    if (!run->profile)
        return false;
    /* A gate keeps its metric: a heap with nothing in use must not fail for what it allocated. */
    bool is_default = !run->request->load.metric;
    cg_avoid_empty_metric(run->profile, is_default && !run->request->fail_if, run->notes);
    if (is_default)
        cg_point_out_waiting(run->profile, run->notes);
    return true;
}

static void add_health_caveat(cg_profile *profile, cg_buffer *line, const char *side,
                              const cg_health *health)
{
    cg_buffer_add_text(line, side);
    cg_health_describe(line, health);
    if (line->length > strlen(side))
        cg_profile_caveat(profile, line->data);
}

/* Adds the caveats about lost samples and broken stacks. This comes after loading, because their
 * percentages are of all the inputs together. */
static bool report_health(cg_pipeline *run)
{
    if (!run->request->style.numbers)
        return true;
    cg_health base = {0};
    for (size_t i = 0; i < run->runs.each.count; i++) {
        if (run->runs.each.items[i].side == CG_SIDE_BASE)
            cg_health_add(&base, &run->runs.each.items[i].profile->health);
    }
    add_health_caveat(run->profile, &run->base_health, "Before: ", &base);
    add_health_caveat(run->profile, &run->health, run->runs.sum ? "After: " : "",
                      &run->profile->health);
    return true;
}

static bool apply_gate(cg_pipeline *run, cg_buffer *report)
{
    if (run->graph->comparison)
        run->graph->comparison->causes = cg_causes_find(run->graph, NULL);
    if (!run->request->fail_if)
        return true;
    if (!cg_verdict_reach(&run->verdict, run->request, run->graph, &run->runs, run->notes,
                          run->err))
        return false;
    cg_verdict_report(report, &run->verdict, run->graph, &run->request->style, run->notes);
    return true;
}

/* The profile has been shaped already, so the shaping must not depend on the metric. */
static bool can_change_metric(const cg_pipeline *run)
{
    const cg_request *request = run->request;
    const cg_predicate *shapers[] = {request->focus, request->ignore, request->fold, request->own};
    for (size_t i = 0; i < CG_COUNT(shapers); i++) {
        if (cg_predicate_traits_of(shapers[i]).reads_costs)
            return false;
    }
    return !run->runs.sum && (!request->fold || cg_profile_is_tree(run->profile));
}

/* `context` is a second pipeline that borrows the profile. Its notes are dropped, since they would
 * read as notes on the metric that the user asked for. */
static const cg_view *view_of_metric(void *context, cg_id metric)
{
    cg_pipeline *other = context;
    cg_pipeline_free_views(other);
    other->metric = metric;
    return cg_pipeline_make_graph(other) && cg_pipeline_make_views(other)
               ? cg_pipeline_shown_view(other)
               : NULL;
}

enum { FILES, STREAMS, STANDARD_OUTPUT, PHASES };

static int phase_of(const cg_destination *destination)
{
    return !destination->path ? STANDARD_OUTPUT : destination->is_stream ? STREAMS : FILES;
}

/* Regular files are written first, under temporary names, because they can be discarded. Standard
 * output comes last, so that it stays empty after a failure. The files get their names only when
 * everything has succeeded. */
static bool write_outputs(cg_pipeline *run)
{
    cg_request *request = run->request;
    request->style.numbers &= !run->profile->traits.has_no_costs;
    cg_buffer picture = {0};
    const cg_view *view = cg_pipeline_shown_view(run);
    cg_writing writing = {view,       &request->style, &cg_real_host,
                          run->notes, run->err,        .picture = &picture};
    writing.verdict = request->fail_if ? &run->verdict : NULL;
    cg_notes dropped = {0};
    cg_error ignored = {0};
    cg_pipeline other = {request, run->options, &dropped, &ignored, .profile = run->profile};
    if (can_change_metric(run))
        writing.other_metrics = (cg_other_metrics){view_of_metric, &other};
    cg_graph *new_side =
        run->exported ? cg_pipeline_graph_of(run, run->exported, NULL, NULL) : NULL;
    cg_writing exporting = writing;
    cg_view whole = {.graph = new_side};
    exporting.view = new_side ? &whole : writing.view;
    bool ok = true;
    for (int phase = 0; phase < PHASES; phase++) {
        for (size_t i = 0; ok && i < request->destinations.count; i++) {
            cg_destination *destination = &request->destinations.items[i];
            if (phase_of(destination) == phase)
                ok = cg_margin_write(request, destination,
                                     destination->writer->is_export ? &exporting : &writing);
        }
    }
    cg_pipeline_free_views(&other);
    cg_notes_free(&dropped);
    cg_graph_free(new_side);
    cg_buffer_free(&picture);
    cg_cleanup_hold_signals();
    for (size_t i = 0; ok && i < request->destinations.count; i++)
        ok = cg_destination_commit(&request->destinations.items[i], run->err);
    cg_cleanup_resume_signals();
    return ok;
}

bool cg_pipeline_run(cg_request *request, cg_buffer *verdict, cg_notes *notes, cg_error *err)
{
    cg_pipeline run = {.request = request,
                       .options = request->options,
                       .notes = notes,
                       .err = err,
                       .metric = CG_NONE,
                       .runs.host = &cg_real_host};
    cg_huge_pages_prepare();
    bool ok = load(&run) && cg_pipeline_shape(&run) && report_health(&run) &&
              cg_pipeline_make_graph(&run) && apply_gate(&run, verdict) &&
              cg_pipeline_make_views(&run) && write_outputs(&run);
    cg_pipeline_free_views(&run);
    free(run.verdict.selected);
    cg_profile_free(run.exported);
    cg_profile_free(run.runs.sum ? NULL : run.profile);
    cg_runs_free(&run.runs);
    cg_buffer_free(&run.health);
    cg_buffer_free(&run.base_health);
    return ok;
}
