#include "cg/profile/merge.h"

#include "cg/base/text.h"
#include "cg/profile/pairing.h"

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
    if ((first->stack_rule == CG_STACK_NONE) != (second->stack_rule == CG_STACK_NONE))
        return cg_fail(err, NULL, 0, "one profile has stack costs and the other has none");
    return true;
}

cg_function cg_master_as_function(const cg_master *master)
{
    return (cg_function){.name = cg_span_of(master->name),
                         .file = cg_span_of(master->file),
                         .module = cg_span_of(master->module),
                         .stem = cg_span_of(master->stem),
                         .variant = master->variant,
                         .line = master->line,
                         .library = master->library};
}

/* The new ids of the source's copies, arcs and sites. */
typedef struct {
    cg_id *copy, *arc, *site;
    size_t site_count;
} placement;

static cg_id placed(const cg_id *new_ids, cg_id id)
{
    return id == CG_NONE ? CG_NONE : new_ids[id];
}

static placement place_parts(cg_profile *profile, const cg_profile *other,
                             const cg_merge_plan *plan)
{
    placement at = {CG_NEW(cg_id, other->copies.count), CG_NEW(cg_id, other->arcs.count),
                    CG_NEW(cg_id, other->sites.count), plan->is_base ? 0 : other->sites.count};
    for (cg_id id = 0; id < other->copies.count; id++) {
        cg_copy copy = other->copies.items[id];
        cg_span context = cg_span_of(cg_pool_text(&other->texts, copy.context));
        copy.parent = placed(at.copy, copy.parent);
        copy.master = plan->master[copy.master];
        copy.context = cg_profile_text_id(profile, context);
        at.copy[id] = cg_profile_copy_like(profile, &copy);
    }
    for (cg_id id = 0; id < other->arcs.count; id++) {
        const cg_arc *arc = &other->arcs.items[id];
        at.arc[id] = cg_profile_arc(profile, at.copy[arc->from], at.copy[arc->to], arc->kind);
    }
    for (cg_id id = 0; id < at.site_count; id++) {
        const cg_site *site = &other->sites.items[id];
        at.site[id] = cg_profile_site(
            profile, (cg_site){at.copy[site->copy], placed(at.copy, site->callee),
                               cg_profile_text(profile, cg_span_of(site->file)), site->line});
    }
    return at;
}

static bool add_column(cg_column *sum, const cg_column *source, const cg_id *new_ids, size_t count)
{
    for (cg_id id = 0; (source->values || source->marks) && id < count; id++) {
        if (!cg_column_add_cell(sum, new_ids[id], source, id))
            return false;
    }
    return true;
}

static bool add_metric(cg_metric *sum, cg_metric *source, const cg_profile *other,
                       const cg_id *masters, const placement *at)
{
    if ((sum->fractional || source->fractional) &&
        !(cg_metric_make_fractional(sum) && cg_metric_make_fractional(source)))
        return false;
    size_t copies = other->copies.count, master_count = other->masters.count;
    return !__builtin_add_overflow(sum->total, source->total, &sum->total) &&
           !__builtin_add_overflow(sum->gc_total, source->gc_total, &sum->gc_total) &&
           add_column(&sum->self, &source->self, at->copy, copies) &&
           add_column(&sum->stack, &source->stack, at->copy, copies) &&
           add_column(&sum->gc, &source->gc, at->copy, copies) &&
           add_column(&sum->master_self, &source->master_self, masters, master_count) &&
           add_column(&sum->master_stack, &source->master_stack, masters, master_count) &&
           add_column(&sum->master_gc, &source->master_gc, masters, master_count) &&
           add_column(&sum->arc, &source->arc, at->arc, other->arcs.count) &&
           add_column(&sum->site, &source->site, at->site, at->site_count);
}

static void add_values(cg_profile *profile, cg_id_list *values, const cg_profile *other,
                       const cg_id_list *source, const cg_id *new_ids, bool only_if_missing)
{
    for (cg_id id = 0; id < source->count; id++) {
        cg_id at = new_ids[id];
        if (only_if_missing && at < values->count && values->items[at] != CG_NONE)
            continue;
        cg_span value = cg_span_of(cg_pool_text(&other->texts, source->items[id]));
        cg_profile_offer_value(profile, values, at, cg_profile_text_id(profile, value));
    }
}

bool cg_profile_absorb(cg_profile *profile, cg_profile *other, const cg_merge_plan *plan)
{
    placement at = place_parts(profile, other, plan);
    bool ok = plan->is_base ||
              (add_column(&profile->copy_calls, &other->copy_calls, at.copy, other->copies.count) &&
               add_column(&profile->arc_calls, &other->arc_calls, at.arc, other->arcs.count) &&
               add_column(&profile->site_calls, &other->site_calls, at.site, at.site_count));
    for (cg_id id = 0; ok && id < other->metrics.count; id++) {
        if (plan->metric[id] != CG_NONE)
            ok = add_metric(&profile->metrics.items[plan->metric[id]], &other->metrics.items[id],
                            other, plan->master, &at);
    }
    for (size_t i = 0; i < other->attributes.count; i++) {
        const cg_attribute *source = &other->attributes.items[i];
        cg_id id = cg_profile_attribute(profile, source->key);
        cg_attribute *sum = &profile->attributes.items[id];
        add_values(profile, &sum->of_master, other, &source->of_master, plan->master,
                   plan->is_base);
        add_values(profile, &sum->of_copy, other, &source->of_copy, at.copy, plan->is_base);
    }
    for (size_t i = 0; i < other->caveats.count; i++)
        cg_profile_caveat(profile, other->caveats.items[i]);
    if (profile->stack_rule != other->stack_rule)
        profile->stack_rule = CG_MAX(CG_MAX(profile->stack_rule, other->stack_rule), CG_STACK_ARCS);
    free(at.copy);
    free(at.arc);
    free(at.site);
    return ok;
}

/* By the other's metric: ours of the same name and unit. Ours that it lacks would cover only some
 * of the runs, and so go out of use. */
static cg_id *match_metrics(cg_profile *profile, const cg_profile *other)
{
    cg_id *match = cg_ids_new(other->metrics.count);
    for (cg_id id = 0; id < profile->metrics.count; id++) {
        cg_metric *ours = &profile->metrics.items[id];
        cg_id theirs = cg_profile_find_metric(other, ours->name);
        if (theirs != CG_NONE && strcmp(ours->unit, other->metrics.items[theirs].unit) == 0)
            match[theirs] = id;
        else
            ours->hidden = true;
    }
    for (cg_id id = 0; id < other->metrics.count; id++) {
        if (match[id] == CG_NONE)
            continue;
        cg_metric *ours = &profile->metrics.items[match[id]];
        if (ours->samples != placed(match, other->metrics.items[id].samples))
            ours->samples = CG_NONE;
    }
    return match;
}

static cg_id *match_masters(cg_profile *profile, const cg_profile *other, cg_merge_mode mode)
{
    cg_id *masters = mode == CG_MERGE_EXACT ? CG_NEW(cg_id, other->masters.count)
                                            : cg_pair_masters(profile, other);
    if (mode == CG_MERGE_ACROSS_BUILDS && cg_pairs_have_moved(profile, other, masters)) {
        cg_pair_add_leftovers(profile, other, masters);
        return masters;
    }
    for (cg_id id = 0; id < other->masters.count; id++) {
        cg_function function = cg_master_as_function(&other->masters.items[id]);
        masters[id] = cg_profile_master(profile, &function);
    }
    return masters;
}

bool cg_profile_merge(cg_profile *profile, cg_profile *other, cg_merge_mode mode, cg_error *err)
{
    if (!cg_profiles_agree(profile, other, err))
        return false;
    cg_id *metrics = match_metrics(profile, other), *masters = match_masters(profile, other, mode);
    bool ok = cg_profile_absorb(profile, other, &(cg_merge_plan){masters, metrics, false});
    for (size_t i = 0; ok && i < other->summaries.count; i++) {
        const cg_summary *summary = other->summaries.items[i];
        ok = cg_summary_merge(cg_profile_summary(profile, summary->layout), summary);
    }
    profile->runs += other->runs;
    if (strcmp(profile->format, other->format) != 0)
        profile->format = "mixed";
    if (cg_text_compare(profile->title, other->title) != 0)
        profile->title = NULL;
    free(metrics);
    free(masters);
    return ok || cg_fail(err, NULL, 0, CG_COST_OVERFLOW);
}
