#include "cli/pipeline.h"

#include "cg/choose/chooser.h"
#include "cg/compare/causes.h"
#include "cg/graph/clusters.h"
#include "cg/profile/line_table.h"
#include "cg/profile/master.h"
#include "cg/profile/remap.h"
#include "cg/profile/shape.h"
#include "cli/margin.h"
#include "cli/metric_advice.h"
#include "cli/os/child.h"
#include "cli/os/cleanup.h"
#include "cli/os/huge_pages.h"
#include "cli/verdict.h"
#include "predicates/lookup.h"

typedef struct {
    cg_request *request;
    const cg_options *options;
    cg_notes *notes;
    cg_error *err;
    cg_profile *profile; /* with a base, the sum of `runs` */
    cg_id metric;        /* CG_NONE for the one that was chosen as the profile was loaded */
    cg_runs runs;
    cg_profile *exported;          /* what exports write, if that is not `profile` */
    cg_buffer health, base_health; /* caveats of the profile */
    cg_graph *graph;
    cg_verdict verdict;
    cg_view *selection, *limited; /* the second only if -max-nodes dropped nodes */
} pipeline;

static bool has_destination(const pipeline *run, bool is_export)
{
    for (size_t i = 0; i < run->request->destinations.count; i++) {
        if (run->request->destinations.items[i].writer->is_export == is_export)
            return true;
    }
    return false;
}

static bool load_side(pipeline *run, cg_side side, const cg_arguments *paths)
{
    return cg_load_side(&run->runs, side, paths->items, paths->count, &run->request->load,
                        run->notes, run->err);
}

static bool load_comparison(pipeline *run)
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

static bool load(pipeline *run)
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
static bool report_health(pipeline *run)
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

static void shorten_names(const pipeline *run, cg_profile *profile)
{
    if (!run->options->long_name)
        cg_profile_shorten_names(profile);
}

static bool is_comparison(const pipeline *run, const cg_profile *profile)
{
    return run->runs.sum && profile == run->runs.sum;
}

static cg_graph *make_graph(pipeline *run, const cg_profile *profile, const bool *split,
                            const char *group)
{
    cg_id metric = run->metric == CG_NONE ? profile->default_metric : run->metric;
    cg_graph_options options = {metric, split, group, run->request->asks_about_files,
                                .joins_thread_pools = !run->options->names};
    cg_graph *graph = cg_graph_new(profile, &options, run->err);
    if (!graph)
        return NULL;
    graph->has_stated_owner = run->request->own != NULL;
    if (is_comparison(run, profile))
        cg_compare_measure(graph, &run->runs,
                           (cg_compare_options){run->options->normalize, !run->options->noise});
    return graph;
}

static bool check_shaping(const pipeline *run)
{
    const cg_request *request = run->request;
    if (run->profile->family == CG_FAMILY_STACKS)
        return true;
    if (request->focus || request->ignore)
        return cg_fail_usage(run->err,
                             "%s needs whole stacks, and %s profiles have none; select with %s",
                             request->focus ? "-focus" : "-ignore", run->profile->format,
                             request->focus ? "-keep '(or (from E) (to E))'" : "-keep '(not E)'");
    return cg_can_fold(run->profile) ||
           cg_fail_usage(
               run->err,
               "-fold needs stacks, or calls with costs, and this %s profile has neither; "
               "hide functions with -keep '(not E)'",
               run->profile->format);
}

static void apply_shaping(pipeline *run, cg_profile *profile, const cg_shaping *shaping)
{
    if (is_comparison(run, profile))
        cg_runs_shape(&run->runs, shaping);
    else
        cg_shape(profile, shaping);
}

/* -own replaces the readers' guesses about which functions are library code. */
static bool mark_own_code(pipeline *run, cg_profile *profile)
{
    if (!run->request->own)
        return true;
    cg_graph *graph = make_graph(run, profile, NULL, NULL);
    bool *is_own = cg_predicate_select_copies(run->request->own, graph, NULL, run->notes, run->err);
    cg_graph_free(graph);
    if (!is_own)
        return false;
    cg_profile_set_own_code(profile, is_own);
    free(is_own);
    return true;
}

static bool shape_profile(pipeline *run, cg_profile *profile)
{
    shorten_names(run, profile);
    if (!mark_own_code(run, profile))
        return false;
    static const char *const options[] = {"-focus", "-ignore", "-fold"};
    cg_predicate *predicates[] = {run->request->focus, run->request->ignore, run->request->fold};
    if (!predicates[0] && !predicates[1] && !predicates[2] && !run->options->relative)
        return true;
    cg_graph *unshaped = check_shaping(run) ? make_graph(run, profile, NULL, NULL) : NULL;
    bool *sets[CG_COUNT(predicates)] = {0}, ok = unshaped != NULL;
    for (size_t i = 0; ok && i < CG_COUNT(predicates); i++)
        ok = !predicates[i] || (sets[i] = cg_predicate_select_copies(
                                    predicates[i], unshaped, options[i], run->notes, run->err));
    cg_graph_free(unshaped);
    cg_shaping shaping = {sets[0], sets[1], sets[2], .relative = run->options->relative};
    if (ok)
        apply_shaping(run, profile, &shaping);
    if (ok && !profile->copies.count && (predicates[0] || predicates[1]))
        cg_warn(run->notes, "no sample is left after -focus and -ignore");
    if (ok && is_comparison(run, profile) &&
        (!run->runs.base.total || !profile->metrics.items[profile->default_metric].total))
        ok = cg_fail(run->err, NULL, 0,
                     "-relative: no sample is left of the %s, so there is nothing to compare",
                     run->runs.base.total ? "new profile" : "base");
    for (size_t i = 0; i < CG_COUNT(sets); i++)
        free(sets[i]);
    return ok;
}

static bool needs_base(const cg_predicate *predicate)
{
    return cg_predicate_traits_of(predicate).comparing_operator != NULL;
}

/* Exports hold only the new runs. Filter them separately, unless a filter such as (grew) needs the
 * base. */
static bool shape(pipeline *run)
{
    const cg_request *request = run->request;
    if (!run->runs.sum || !has_destination(run, true))
        return shape_profile(run, run->profile);
    if (!needs_base(request->focus) && !needs_base(request->ignore) && !needs_base(request->fold) &&
        !needs_base(request->own)) {
        run->exported = cg_runs_merge_new(&run->runs);
        return shape_profile(run, run->exported) && shape_profile(run, run->profile);
    }
    if (!shape_profile(run, run->profile))
        return false;
    run->exported = cg_runs_merge_new(&run->runs);
    shorten_names(run, run->exported);
    return true;
}

static bool groups_by_line(const pipeline *run)
{
    return cg_span_is(cg_span_of(run->options->group), "line");
}

/* With -group line every output shows costs by line, so the caveat about those applies to all. */
static void promote_line_caveat(cg_profile *profile)
{
    if (profile->line_caveat)
        cg_profile_caveat(profile, profile->line_caveat);
    profile->line_caveat = NULL;
}

/* Caller/callee profiles have no copy for each line, so create those before -group line. */
static bool make_line_copies(pipeline *run)
{
    cg_profile *profile = run->profile;
    if (!groups_by_line(run))
        return true;
    promote_line_caveat(profile);
    if (cg_profile_is_tree(profile) || !cg_profile_has_lines(profile))
        return true;
    if (!run->exported && has_destination(run, true))
        run->exported = cg_remapped(profile, (cg_remap_plan){0});
    apply_shaping(run, profile, &(cg_shaping){.by_line = true});
    return true;
}

static void explain_groups(const pipeline *run)
{
    const cg_graph *graph = run->graph;
    if (graph->nodes.count == 1 && strcmp(graph->nodes.items[0].name, "(unknown)") == 0)
        cg_note(run->notes, "nothing in this profile has a %s; -info lists its attributes",
                run->options->group);
    else if (groups_by_line(run) && !cg_profile_has_lines(run->profile))
        cg_warn(run->notes,
                "-group line: this profile does not say which lines ran, so each %s's whole cost "
                "is on its first line",
                run->profile->noun);
}

static bool mark_split(pipeline *run, cg_pattern *pattern, bool *split)
{
    cg_name_query query = {cg_pattern_text(pattern), pattern, false};
    cg_name_matches found = cg_lookup_functions(query, run->profile, NULL);
    for (size_t i = 0; i < run->profile->masters.count; i++)
        split[i] |= found.masters[i];
    free(found.masters);
    if (!cg_pattern_check(pattern, run->err))
        return false;
    if (!found.count) {
        cg_buffer hint = {0};
        cg_lookup_add_hint(&hint, query.text, run->profile, true);
        cg_warn(run->notes, "\"%.200s\" matches no %s%s", query.text, run->profile->noun,
                cg_buffer_text(&hint));
        cg_buffer_free(&hint);
    }
    return true;
}

static bool split_or_group(pipeline *run)
{
    size_t patterns = run->request->splits.count;
    bool *split = patterns ? CG_NEW(bool, run->profile->masters.count) : NULL, ok = true;
    for (size_t i = 0; ok && i < patterns; i++)
        ok = mark_split(run, run->request->splits.items[i], split);
    run->graph = ok ? make_graph(run, run->profile, split, run->options->group) : NULL;
    free(split);
    if (run->graph && run->options->group)
        explain_groups(run);
    return run->graph != NULL;
}

static bool apply_gate(pipeline *run, cg_buffer *report)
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

/* The view of the nodes that the predicate selects, or of all nodes if it is NULL. Returns NULL on
 * failure. */
static cg_view *view_of(const pipeline *run, cg_predicate *predicate)
{
    if (!predicate)
        return cg_view_new(run->graph, NULL);
    bool *kept = cg_predicate_select_nodes(predicate, run->graph, run->notes, run->err);
    cg_view *view = kept ? cg_view_new(run->graph, kept) : NULL;
    free(kept);
    return view;
}

static bool select_nodes(pipeline *run)
{
    run->graph->has_only_direct_edges = run->options->edges;
    run->selection = view_of(run, run->request->keep);
    if (run->selection && !run->selection->nodes.count && run->graph->nodes.count)
        cg_note(run->notes, "-%s selects none of the %zu %ss",
                run->options->keep_is_threshold ? "thresh" : "keep", run->graph->nodes.count,
                run->graph->noun);
    if (run->options->sort && !run->graph->has_stack)
        cg_warn(run->notes, "-sort stack: there are no stack costs here, so rows go by self cost");
    return run->selection != NULL;
}

static bool find_clusters(pipeline *run)
{
    const char *text = run->options->cluster;
    if (!text)
        return true;
    cg_key key;
    if (!cg_key_parse(&key, text, run->profile, "-cluster", run->err))
        return false;
    cg_graph *groups = make_graph(run, run->profile, NULL, text);
    if (!groups)
        return false;
    run->graph->clusters = cg_clusters_new(run->graph, key, groups);
    bool has_any = false;
    for (cg_id node = 0; node < run->graph->nodes.count; node++)
        has_any |= cg_cluster_of(run->graph, node) != CG_NONE;
    if (!has_any)
        cg_note(run->notes, "-cluster: no %s belongs to exactly one %.80s, so nothing is framed",
                run->graph->noun, text);
    return true;
}

/* If nothing that is shown is highlighted, nothing recedes either. */
static bool find_highlighted(pipeline *run)
{
    if (!run->request->highlight)
        return true;
    bool *marks =
        cg_predicate_select_nodes(run->request->highlight, run->graph, run->notes, run->err);
    if (!marks)
        return false;
    for (size_t i = 0; i < run->selection->nodes.count; i++) {
        if (marks[run->selection->nodes.items[i]]) {
            run->graph->is_highlighted = marks;
            return true;
        }
    }
    cg_note(run->notes, "-highlight selects none of the %zu %ss", run->selection->nodes.count,
            run->graph->noun);
    free(marks);
    return true;
}

static bool apply_max_nodes(pipeline *run)
{
    size_t most = run->options->max_nodes, selected = run->selection->nodes.count;
    if (!most || most >= selected || !has_destination(run, false))
        return true;
    run->limited = cg_choose_nodes(run->selection, most);
    cg_note(run->notes, "-max-nodes: showing %zu of %zu %ss, holding %.0f%% of self cost",
            run->limited->nodes.count, selected, run->graph->noun,
            cg_percent(cg_view_self_cost(run->limited), run->graph->total));
    return true;
}

static bool find_edges(pipeline *run)
{
    bool is_needed = run->graph->comparison && run->profile->traits.has_no_costs;
    for (size_t i = 0; i < run->request->destinations.count; i++)
        is_needed |= run->request->destinations.items[i].writer->needs_edges;
    if (!is_needed)
        return true;
    cg_real_host.progress("finding edges", 0, 0);
    if (!run->limited)
        return cg_view_project(run->selection, run->err);
    /* The full selection is projected only to count the omitted edges. If it has too many for that,
     * go on: such a graph is what -max-nodes is for. */
    cg_error ignored;
    cg_view_project(run->selection, &ignored);
    for (size_t i = 0; i < run->selection->edges.count; i++) {
        const cg_edge *edge = &run->selection->edges.items[i];
        run->limited->omitted_edges +=
            !run->limited->kept[edge->from] || !run->limited->kept[edge->to];
    }
    return cg_view_project(run->limited, run->err);
}

static bool make_views(pipeline *run)
{
    return select_nodes(run) && find_clusters(run) && find_highlighted(run) &&
           apply_max_nodes(run) && find_edges(run);
}

static const cg_view *shown_view(const pipeline *run)
{
    return run->limited ? run->limited : run->selection;
}

/* Releases the views and their graph. */
static void free_views(pipeline *run)
{
    cg_view_free(run->limited);
    cg_view_free(run->selection);
    if (run->graph && run->graph->comparison)
        cg_causes_free(&run->graph->comparison->causes);
    if (run->graph) {
        cg_clusters_free(run->graph->clusters);
        free(run->graph->is_highlighted);
    }
    cg_graph_free(run->graph);
    run->limited = run->selection = NULL;
    run->graph = NULL;
}

/* The profile has been shaped already, so the shaping must not depend on the metric. */
static bool can_change_metric(const pipeline *run)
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
    pipeline *other = context;
    free_views(other);
    other->metric = metric;
    return split_or_group(other) && make_views(other) ? shown_view(other) : NULL;
}

enum { FILES, STREAMS, STANDARD_OUTPUT, PHASES };

static int phase_of(const cg_destination *destination)
{
    return !destination->path ? STANDARD_OUTPUT : destination->is_stream ? STREAMS : FILES;
}

/* Regular files are written first, under temporary names, because they can be discarded. Standard
 * output comes last, so that it stays empty after a failure. The files get their names only when
 * everything has succeeded. */
static bool write_outputs(pipeline *run)
{
    cg_request *request = run->request;
    request->style.numbers &= !run->profile->traits.has_no_costs;
    cg_buffer picture = {0};
    const cg_view *view = shown_view(run);
    cg_writing writing = {view,       &request->style, &cg_real_host,
                          run->notes, run->err,        .picture = &picture};
    writing.verdict = request->fail_if ? &run->verdict : NULL;
    cg_notes dropped = {0};
    cg_error ignored = {0};
    pipeline other = {request, run->options, &dropped, &ignored, .profile = run->profile};
    if (can_change_metric(run))
        writing.other_metrics = (cg_other_metrics){view_of_metric, &other};
    cg_graph *new_side = run->exported ? make_graph(run, run->exported, NULL, NULL) : NULL;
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
    free_views(&other);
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
    pipeline run = {.request = request,
                    .options = request->options,
                    .notes = notes,
                    .err = err,
                    .metric = CG_NONE,
                    .runs.host = &cg_real_host};
    cg_huge_pages_prepare();
    bool ok = load(&run) && shape(&run) && make_line_copies(&run) && report_health(&run) &&
              split_or_group(&run) && apply_gate(&run, verdict) && make_views(&run) &&
              write_outputs(&run);
    free_views(&run);
    free(run.verdict.selected);
    cg_profile_free(run.exported);
    cg_profile_free(run.runs.sum ? NULL : run.profile);
    cg_runs_free(&run.runs);
    cg_buffer_free(&run.health);
    cg_buffer_free(&run.base_health);
    return ok;
}
