#include "cli/pipeline_shaping.h"

#include "cg/profile/line_table.h"
#include "cg/profile/master.h"
#include "cg/profile/remap.h"
#include "cg/profile/shape.h"

static void shorten_names(const cg_pipeline *run, cg_profile *profile)
{
    if (!run->options->long_name)
        cg_profile_shorten_names(profile);
}

static bool check_shaping(const cg_pipeline *run)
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

static void apply_shaping(cg_pipeline *run, cg_profile *profile, const cg_shaping *shaping)
{
    if (cg_pipeline_compares(run, profile))
        cg_runs_shape(&run->runs, shaping);
    else
        cg_shape(profile, shaping);
}

/* -own replaces the readers' guesses about which functions are library code. */
static bool mark_own_code(cg_pipeline *run, cg_profile *profile)
{
    if (!run->request->own)
        return true;
    cg_graph *graph = cg_pipeline_graph_of(run, profile, NULL, NULL);
    bool *is_own = cg_predicate_select_copies(run->request->own, graph, NULL, run->notes, run->err);
    cg_graph_free(graph);
    if (!is_own)
        return false;
    cg_profile_set_own_code(profile, is_own);
    free(is_own);
    return true;
}

static bool shape_profile(cg_pipeline *run, cg_profile *profile)
{
    shorten_names(run, profile);
    if (!mark_own_code(run, profile))
        return false;
    static const char *const options[] = {"-focus", "-ignore", "-fold"};
    cg_predicate *predicates[] = {run->request->focus, run->request->ignore, run->request->fold};
    if (!predicates[0] && !predicates[1] && !predicates[2] && !run->options->relative)
        return true;
    cg_graph *unshaped = check_shaping(run) ? cg_pipeline_graph_of(run, profile, NULL, NULL) : NULL;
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
    if (ok && cg_pipeline_compares(run, profile) &&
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
static bool shape(cg_pipeline *run)
{
    const cg_request *request = run->request;
    if (!run->runs.sum || !cg_pipeline_has_destination(run, true))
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

/* With -group line every output shows costs by line, so the caveat about those applies to all. */
static void promote_line_caveat(cg_profile *profile)
{
    if (profile->line_caveat)
        cg_profile_caveat(profile, profile->line_caveat);
    profile->line_caveat = NULL;
}

/* Caller/callee profiles have no copy for each line, so create those before -group line. */
static bool make_line_copies(cg_pipeline *run)
{
    cg_profile *profile = run->profile;
    if (!cg_pipeline_groups_by_line(run))
        return true;
    promote_line_caveat(profile);
    if (cg_profile_is_tree(profile) || !cg_profile_has_lines(profile))
        return true;
    if (!run->exported && cg_pipeline_has_destination(run, true))
        run->exported = cg_remapped(profile, (cg_remap_plan){0});
    apply_shaping(run, profile, &(cg_shaping){.by_line = true});
    return true;
}

bool cg_pipeline_shape(cg_pipeline *run)
{
    return shape(run) && make_line_copies(run);
}
