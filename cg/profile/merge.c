#include "cg/profile/merge.h"

#include "cg/base/text.h"
#include "cg/profile/remap.h"

static const char *family_name(const cg_profile *profile)
{
    static const char *const names[] = {[CG_FAMILY_STACKS] = "whole stacks",
                                        [CG_FAMILY_CONTAINMENT] = "a containment tree",
                                        [CG_FAMILY_ARCS] = "caller and callee pairs",
                                        [CG_FAMILY_STATIC] = "a static call graph"};
    return names[profile->family];
}

bool cg_profiles_agree(const cg_profile *first, const cg_profile *second, cg_error *err)
{
    const cg_metric *ours = &first->metrics.items[first->default_metric];
    const cg_metric *theirs = &second->metrics.items[second->default_metric];
    if (first->family != second->family)
        return cg_fail(err, NULL, 0, "expected %s (%s), found %s (%s)", family_name(first),
                       first->format, family_name(second), second->format);
    cg_id shared = cg_profile_find_metric(second, ours->name);
    if (shared != second->default_metric || strcmp(ours->unit, theirs->unit) != 0)
        return cg_fail(err, NULL, 0, "expected the metric %.80s (%.40s), found %.80s (%.40s)%s",
                       ours->name, ours->unit, theirs->name, theirs->unit,
                       shared != CG_NONE && shared != second->default_metric
                           ? "; choose one with -metric"
                           : "");
    if (ours->tick_ns && theirs->tick_ns && ours->tick_ns != theirs->tick_ns)
        return cg_fail(err, NULL, 0, "expected ticks of %s, found ticks of %s",
                       cg_amount_readable(ours->tick_ns, CG_SCALE_WHOLE, "ns").text,
                       cg_amount_readable(theirs->tick_ns, CG_SCALE_WHOLE, "ns").text);
    if (ours->trigger && theirs->trigger && strcmp(ours->trigger, theirs->trigger) != 0)
        return cg_fail(err, NULL, 0, "expected a sample %.80s, found one %.80s", ours->trigger,
                       theirs->trigger);
    if ((first->stack_rule == CG_STACK_NONE) != (second->stack_rule == CG_STACK_NONE))
        return cg_fail(err, NULL, 0, "one profile has stack costs and the other has none");
    return true;
}

/* By our metric: the run's of the same name and unit, or CG_NONE. */
static cg_id *match_metrics(const cg_profile *sum, const cg_profile *run)
{
    cg_id *match = cg_ids_new(sum->metrics.count);
    for (cg_id id = 0; id < sum->metrics.count; id++) {
        const cg_metric *ours = &sum->metrics.items[id];
        cg_id theirs = cg_profile_find_metric(run, ours->name);
        if (theirs != CG_NONE && strcmp(ours->unit, run->metrics.items[theirs].unit) == 0)
            match[id] = theirs;
    }
    return match;
}

/* Drops the metrics that the run lacks, since their sums would cover only some of the runs. */
static void keep_shared_metrics(cg_profile *sum, const cg_profile *run)
{
    cg_metric *metrics = sum->metrics.items;
    cg_id *match = match_metrics(sum, run), *new_ids = cg_ids_new(sum->metrics.count), kept = 0;
    for (cg_id id = 0; id < sum->metrics.count; id++)
        new_ids[id] = match[id] == CG_NONE ? CG_NONE : kept++;
    for (cg_id id = 0; id < sum->metrics.count; id++) {
        cg_metric ours = metrics[id];
        if (match[id] == CG_NONE) {
            cg_metric_free(&metrics[id]);
            continue;
        }
        const cg_metric *theirs = &run->metrics.items[match[id]];
        bool counts_alike = ours.samples != CG_NONE && match[ours.samples] == theirs->samples;
        ours.samples = counts_alike ? new_ids[ours.samples] : CG_NONE;
        ours.tick_ns = ours.tick_ns ? ours.tick_ns : theirs->tick_ns;
        ours.sample_size = CG_MAX(ours.sample_size, theirs->sample_size);
        ours.noise = CG_MAX(ours.noise, theirs->noise);
        ours.hidden |= theirs->hidden;
        metrics[new_ids[id]] = ours;
    }
    sum->default_metric = new_ids[sum->default_metric];
    sum->metrics.count = kept;
    free(new_ids);
    free(match);
}

static int compare_caveats(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int compare_summaries(const void *a, const void *b)
{
    return strcmp((*(cg_summary *const *)a)->layout->name, (*(cg_summary *const *)b)->layout->name);
}

/* If all runs list the same summaries, they stay in the reader's order. Otherwise they are sorted
 * by name, so that the order of the inputs does not matter. */
static void merge_lists_of_summaries(cg_profile *sum, const cg_profile *run)
{
    bool are_alike = sum->summaries.count == run->summaries.count || !sum->runs;
    for (size_t i = 0; i < run->summaries.count; i++) {
        cg_summary *ours = cg_profile_summary(sum, run->summaries.items[i]->layout);
        are_alike &= ours == sum->summaries.items[i];
    }
    if (!are_alike)
        cg_sort(sum->summaries.items, sum->summaries.count, sizeof(cg_summary *),
                compare_summaries);
}

void cg_merge_stack_rules(cg_profile *sum, const cg_profile *run)
{
    if (sum->stack_rule != run->stack_rule)
        sum->stack_rule = CG_MAX(CG_MAX(sum->stack_rule, run->stack_rule), CG_STACK_ARCS);
}

void cg_merge_descriptions(cg_profile *sum, const cg_profile *run)
{
    keep_shared_metrics(sum, run);
    merge_lists_of_summaries(sum, run);
    cg_merge_stack_rules(sum, run);
    for (size_t i = 0; i < run->caveats.count; i++)
        cg_profile_caveat(sum, run->caveats.items[i]);
    if (sum->runs)
        cg_sort(sum->caveats.items, sum->caveats.count, sizeof(const char *), compare_caveats);
    if (run->line_caveat)
        sum->line_caveat = run->line_caveat;
    sum->filtered |= run->filtered;
    sum->is_cut |= run->is_cut;
    if (strcmp(sum->format, run->format) != 0)
        sum->format = "mixed";
    if (strcmp(sum->noun, run->noun) != 0)
        sum->noun = "function";
    if (cg_text_compare(sum->title, run->title) != 0)
        sum->title = NULL;
}

bool cg_profile_merge(cg_profile *sum, const cg_profile *run)
{
    cg_merge_descriptions(sum, run);
    cg_id *masters = CG_NEW(cg_id, run->masters.count);
    for (cg_id id = 0; id < run->masters.count; id++) {
        cg_function function = cg_master_as_function(&run->masters.items[id]);
        masters[id] = cg_profile_master(sum, &function);
    }
    cg_remap map = cg_remap_new(sum, run, (cg_remap_plan){.masters = masters});
    bool fits = cg_remap_all(&map);
    cg_remap_free(&map);
    free(masters);
    return fits;
}
