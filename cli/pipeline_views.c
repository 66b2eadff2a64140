#include "cli/pipeline_views.h"

#include "cg/choose/chooser.h"
#include "cg/compare/causes.h"
#include "cg/graph/clusters.h"
#include "cg/profile/line_table.h"
#include "cli/os/child.h"
#include "predicates/lookup.h"

static void explain_groups(const cg_pipeline *run)
{
    const cg_graph *graph = run->graph;
    if (graph->nodes.count == 1 && strcmp(graph->nodes.items[0].name, "(unknown)") == 0)
        cg_note(run->notes, "nothing in this profile has a %s; -info lists its attributes",
                run->options->group);
    else if (cg_pipeline_groups_by_line(run) && !cg_profile_has_lines(run->profile))
        cg_warn(run->notes,
                "-group line: this profile does not say which lines ran, so each %s's whole cost "
                "is on its first line",
                run->profile->noun);
}

static bool mark_split(cg_pipeline *run, cg_pattern *pattern, bool *split)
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

bool cg_pipeline_make_graph(cg_pipeline *run)
{
    size_t patterns = run->request->splits.count;
    bool *split = patterns ? CG_NEW(bool, run->profile->masters.count) : NULL, ok = true;
    for (size_t i = 0; ok && i < patterns; i++)
        ok = mark_split(run, run->request->splits.items[i], split);
    run->graph = ok ? cg_pipeline_graph_of(run, run->profile, split, run->options->group) : NULL;
    free(split);
    if (run->graph && run->options->group)
        explain_groups(run);
    return run->graph != NULL;
}

/* The view of the nodes that the predicate selects, or of all nodes if it is NULL. Returns NULL on
 * failure. */
static cg_view *view_of(const cg_pipeline *run, cg_predicate *predicate)
{
    if (!predicate)
        return cg_view_new(run->graph, NULL);
    bool *kept = cg_predicate_select_nodes(predicate, run->graph, run->notes, run->err);
    cg_view *view = kept ? cg_view_new(run->graph, kept) : NULL;
    free(kept);
    return view;
}

static bool select_nodes(cg_pipeline *run)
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

static bool find_clusters(cg_pipeline *run)
{
    const char *text = run->options->cluster;
    if (!text)
        return true;
    cg_key key;
    if (!cg_key_parse(&key, text, run->profile, "-cluster", run->err))
        return false;
    cg_graph *groups = cg_pipeline_graph_of(run, run->profile, NULL, text);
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
static bool find_highlighted(cg_pipeline *run)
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

static bool apply_max_nodes(cg_pipeline *run)
{
    size_t most = run->options->max_nodes, selected = run->selection->nodes.count;
    if (!most || most >= selected || !cg_pipeline_has_destination(run, false))
        return true;
    run->limited = cg_choose_nodes(run->selection, most);
    cg_note(run->notes, "-max-nodes: showing %zu of %zu %ss, holding %.0f%% of self cost",
            run->limited->nodes.count, selected, run->graph->noun,
            cg_percent(cg_view_self_cost(run->limited), run->graph->total));
    return true;
}

static bool find_edges(cg_pipeline *run)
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

bool cg_pipeline_make_views(cg_pipeline *run)
{
    return select_nodes(run) && find_clusters(run) && find_highlighted(run) &&
           apply_max_nodes(run) && find_edges(run);
}

const cg_view *cg_pipeline_shown_view(const cg_pipeline *run)
{
    return run->limited ? run->limited : run->selection;
}

void cg_pipeline_free_views(cg_pipeline *run)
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
