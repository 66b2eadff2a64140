/* -fold for profiles that have only caller and callee pairs.
 *
 * The folded copies are gathered into pools: a pool is one copy, or a cycle of them. Working
 * upwards from the callees, each pool divides its self cost, and its calls to copies that stay,
 * among its callers, in proportion to the cost of their calls. Shares are rounded so that they add
 * up exactly. A caller's share is put on the lines that made those calls. */
#include "cg/profile/fold_arcs.h"

#include "cg/base/text.h"
#include "cg/profile/entries.h"
#include "cg/profile/figures.h"
#include "cg/profile/links.h"
#include "cg/profile/master.h"
#include "cg/profile/recursion.h"
#include "cg/profile/remap.h"

/* Calls that leave a pool for a copy that stays. */
typedef struct {
    cg_id callee;
    cg_cost cost;
} outgoing_call;

typedef struct {
    cg_cost self;
    CG_ARRAY(outgoing_call) outgoing; /* a callee may repeat */
} pool;

typedef struct {
    cg_profile *profile;
    const cg_profile *old;
    const cg_id *new_id; /* by old copy; CG_NONE if it is folded */
    cg_components pools;
    cg_id_list entries; /* the arcs into pools from outside, by pool and then by caller */
    cg_id_list sites;   /* of the calls from copies that stay to folded ones, by ends and line */
    cg_numbering ends;  /* of those calls... */
    cg_id_list starts;  /* ...and where the sites of each begin, with one more for the end */
    cg_id metric;
    pool *held; /* by pool, for the current metric */
} folding;

/* The stack cost of each master, or of each copy. */
static cg_column stack_costs(const cg_profile *profile, const cg_metric *metric, bool by_master)
{
    size_t count = by_master ? profile->masters.count : profile->copies.count;
    cg_id *class_of = CG_NEW(cg_id, profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        class_of[copy] = by_master ? profile->copies.items[copy].master : copy;
    bool *is_master = CG_NEW(bool, count);
    memset(is_master, by_master, count);
    cg_classes classes = {profile, NULL, class_of, count, is_master, .has_stack = true};
    cg_costs *costs = cg_figures_of_classes(&classes, metric);
    cg_column stack = {0};
    for (cg_id at = 0; at < count; at++) {
        cg_column_add(&stack, at, costs[at].stack.value);
        cg_column_mark(&stack, at, costs[at].stack.exact ? 0 : CG_MARK_ESTIMATE);
    }
    free(costs);
    free(is_master);
    free(class_of);
    return stack;
}

/* Marks the costs of recursive arcs as estimates, since they overlap. Until now the stack rule
 * implied that, but it is about to be replaced. */
static void mark_recursive_arcs(cg_profile *profile)
{
    bool *is_recursive = cg_find_recursion(profile, NULL);
    for (cg_id id = 0; id < profile->arcs.count; id++) {
        if (!cg_arc_is_overcounted(profile, is_recursive, &profile->arcs.items[id]))
            continue;
        for (size_t metric = 0; metric < profile->metrics.count; metric++)
            cg_column_mark(&profile->metrics.items[metric].arc, id, CG_MARK_ESTIMATE);
    }
    free(is_recursive);
}

void cg_record_stack_costs(cg_profile *profile)
{
    for (cg_id id = 0; id < profile->metrics.count; id++) {
        cg_metric *metric = &profile->metrics.items[id];
        cg_column of_masters = stack_costs(profile, metric, true);
        cg_column of_copies = stack_costs(profile, metric, false);
        cg_column_free(&metric->master_stack);
        cg_column_free(&metric->stack);
        metric->master_stack = of_masters;
        metric->stack = of_copies;
    }
    mark_recursive_arcs(profile);
    profile->stack_rule = CG_STACK_RECORDED;
}

/* An order of copies that does not depend on the order of the inputs. */
static int compare_copies(const cg_profile *profile, const cg_copy *a, const cg_copy *b)
{
    int order = cg_master_compare_position(&profile->masters.items[a->master],
                                           &profile->masters.items[b->master]);
    return order ? order
                 : cg_text_compare(cg_context_of(profile, a).description,
                                   cg_context_of(profile, b).description);
}

typedef struct {
    const cg_profile *profile;
    cg_column stack;
} costed_copies;

static int costliest_first(const void *context, cg_id a, cg_id b)
{
    const costed_copies *all = context;
    const cg_copy *copies = all->profile->copies.items;
    int order = CG_COMPARE(cg_column_value(&all->stack, b), cg_column_value(&all->stack, a));
    return order ? order : compare_copies(all->profile, &copies[a], &copies[b]);
}

/* By copy: itself if it is to be folded, else CG_NONE. An entry is never folded, because it has no
 * caller to take its cost. */
static cg_id *choose_folded(const cg_profile *profile, const bool *fold)
{
    const cg_metric *metric = &profile->metrics.items[profile->default_metric];
    costed_copies all = {profile, stack_costs(profile, metric, false)};
    cg_links links = cg_links_of_copies(profile, CG_TO_CALLEES);
    bool *is_entry = cg_entries_find(&links, costliest_first, &all);
    cg_id *folded = CG_NEW(cg_id, profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        folded[copy] = fold[copy] && !is_entry[copy] ? copy : CG_NONE;
    cg_column_free(&all.stack);
    free(is_entry);
    cg_links_free(&links);
    return folded;
}

static cg_id pool_entered(const folding *work, cg_id arc)
{
    return work->pools.of[work->old->arcs.items[arc].to];
}

static int compare_entries(const void *context, cg_id first, cg_id second)
{
    const folding *work = context;
    const cg_arc *a = &work->old->arcs.items[first], *b = &work->old->arcs.items[second];
    const cg_copy *copies = work->old->copies.items;
    int order = CG_COMPARE(pool_entered(work, first), pool_entered(work, second));
    order = order ? order : compare_copies(work->old, &copies[a->from], &copies[b->from]);
    return order ? order : compare_copies(work->old, &copies[a->to], &copies[b->to]);
}

static void add_estimate(cg_column *column, cg_id at, cg_cost cost)
{
    cg_column_add_product(column, at, cost, 1);
    cg_column_mark(column, at, CG_MARK_ESTIMATE);
}

static void give_self(folding *work, cg_id caller, cg_cost cost)
{
    if (work->new_id[caller] == CG_NONE)
        work->held[work->pools.of[caller]].self += cost;
    else if (cost)
        add_estimate(&work->profile->metrics.items[work->metric].self, work->new_id[caller], cost);
}

static void give_call(folding *work, cg_id caller, outgoing_call call)
{
    if (work->new_id[caller] == CG_NONE) {
        CG_PUSH(work->held[work->pools.of[caller]].outgoing, call);
        return;
    }
    cg_id arc = cg_profile_arc(work->profile, work->new_id[caller], call.callee, CG_EDGE_CALL);
    add_estimate(&work->profile->metrics.items[work->metric].arc, arc, call.cost);
    cg_column_mark(&work->profile->arc_calls, arc, CG_MARK_UNKNOWN);
}

/* Puts what a caller got through one arc on the lines of that arc's calls, in proportion to their
 * costs. The callee is CG_NONE for self cost. */
static void give_to_lines(folding *work, cg_id arc, outgoing_call given_call)
{
    const cg_profile *old = work->old;
    const cg_arc *ends = &old->arcs.items[arc];
    const cg_metric *before = &old->metrics.items[work->metric];
    cg_id pair = cg_numbering_find(&work->ends, cg_pair(ends->from, ends->to));
    if (pair == CG_NONE || !given_call.cost)
        return;
    const cg_id *sites = work->sites.items, *starts = work->starts.items;
    cg_cost whole = 0, so_far = 0;
    for (cg_id i = starts[pair]; i < starts[pair + 1]; i++)
        whole = cg_cost_saturating_add(whole, cg_column_value(&before->site, sites[i]));
    whole = CG_MAX(whole, cg_column_value(&before->arc, arc));
    for (cg_id i = starts[pair]; whole && i < starts[pair + 1]; i++) {
        const cg_site *site = &old->sites.items[sites[i]];
        cg_cost given = cg_cost_share(given_call.cost, so_far, whole);
        so_far = cg_cost_saturating_add(so_far, cg_column_value(&before->site, sites[i]));
        cg_cost share = cg_cost_share(given_call.cost, so_far, whole) - given;
        if (!share)
            continue;
        cg_site placed = {work->new_id[site->copy], given_call.callee,
                          cg_profile_text(work->profile, cg_span_of(site->file)), site->line};
        cg_id id = cg_profile_site(work->profile, placed);
        add_estimate(&work->profile->metrics.items[work->metric].site, id, share);
        if (given_call.callee != CG_NONE)
            cg_column_mark(&work->profile->site_calls, id, CG_MARK_UNKNOWN);
    }
}

static int compare_callees(const void *a, const void *b)
{
    return CG_COMPARE(((const outgoing_call *)a)->callee, ((const outgoing_call *)b)->callee);
}

static void merge_outgoing_calls(pool *held)
{
    outgoing_call *calls = held->outgoing.items;
    size_t count = 0;
    cg_sort(calls, held->outgoing.count, sizeof *calls, compare_callees);
    for (size_t i = 0; i < held->outgoing.count; i++) {
        if (count && calls[count - 1].callee == calls[i].callee)
            calls[count - 1].cost = cg_cost_saturating_add(calls[count - 1].cost, calls[i].cost);
        else
            calls[count++] = calls[i];
    }
    held->outgoing.count = count;
}

/* The running sums of the entries' weights: their costs, or failing those their calls, or 1. */
static cg_cost *weigh_entries(const folding *work, const cg_id *entries, size_t count)
{
    const cg_column *columns[] = {&work->old->metrics.items[work->metric].arc,
                                  &work->old->arc_calls, NULL};
    cg_cost *sums = CG_NEW(cg_cost, count + 1);
    for (size_t which = 0; !sums[count] && which < CG_COUNT(columns); which++) {
        for (size_t i = 0; i < count; i++)
            sums[i + 1] = cg_cost_saturating_add(
                sums[i], columns[which] ? cg_column_value(columns[which], entries[i]) : 1);
    }
    return sums;
}

static void share_among_callers(folding *work, const cg_id *entries, size_t count)
{
    pool *held = &work->held[pool_entered(work, entries[0])];
    merge_outgoing_calls(held);
    cg_cost *sums = weigh_entries(work, entries, count);
    for (size_t i = 0; i < count; i++) {
        cg_id caller = work->old->arcs.items[entries[i]].from;
        cg_cost self = cg_cost_share(held->self, sums[i + 1], sums[count]) -
                       cg_cost_share(held->self, sums[i], sums[count]);
        give_self(work, caller, self);
        give_to_lines(work, entries[i], (outgoing_call){CG_NONE, self});
        for (size_t k = 0; k < held->outgoing.count; k++) {
            outgoing_call call = held->outgoing.items[k];
            cg_cost share = cg_cost_share(call.cost, sums[i + 1], sums[count]) -
                            cg_cost_share(call.cost, sums[i], sums[count]);
            if (share || (!call.cost && sums[i + 1] > sums[i]))
                give_call(work, caller, (outgoing_call){call.callee, share});
            give_to_lines(work, entries[i], (outgoing_call){call.callee, share});
        }
    }
    free(sums);
    free(held->outgoing.items);
    *held = (pool){0};
}

static void fold_metric(folding *work)
{
    const cg_profile *old = work->old;
    const cg_metric *before = &old->metrics.items[work->metric];
    for (cg_id copy = 0; copy < old->copies.count; copy++) {
        if (work->new_id[copy] == CG_NONE)
            give_self(work, copy, cg_column_value(&before->self, copy));
    }
    for (cg_id id = 0; id < old->arcs.count; id++) {
        const cg_arc *arc = &old->arcs.items[id];
        cg_id to = work->new_id[arc->to];
        if (to != CG_NONE && work->new_id[arc->from] == CG_NONE)
            give_call(work, arc->from, (outgoing_call){to, cg_column_value(&before->arc, id)});
    }
    const cg_id *entries = work->entries.items;
    for (size_t start = 0, end = 0; start < work->entries.count; start = end) {
        while (end < work->entries.count &&
               pool_entered(work, entries[end]) == pool_entered(work, entries[start]))
            end++;
        share_among_callers(work, entries + start, end - start);
    }
}

static void find_entries(folding *work)
{
    const cg_profile *old = work->old;
    for (cg_id id = 0; id < old->arcs.count; id++) {
        const cg_arc *arc = &old->arcs.items[id];
        if (work->new_id[arc->to] == CG_NONE &&
            work->pools.of[arc->from] != work->pools.of[arc->to])
            CG_PUSH(work->entries, id);
    }
    cg_ids_sort(work->entries.items, work->entries.count, compare_entries, work);
}

static int compare_sites(const void *context, cg_id first, cg_id second)
{
    const cg_site *sites = context, *a = &sites[first], *b = &sites[second];
    int order = CG_COMPARE(cg_pair(a->copy, a->callee), cg_pair(b->copy, b->callee));
    order = order ? order : cg_text_compare(a->file, b->file);
    return order ? order : CG_COMPARE(a->line, b->line);
}

static void find_sites(folding *work)
{
    const cg_site *sites = work->old->sites.items;
    for (cg_id id = 0; id < work->old->sites.count; id++) {
        if (sites[id].callee != CG_NONE && work->new_id[sites[id].callee] == CG_NONE &&
            work->new_id[sites[id].copy] != CG_NONE)
            CG_PUSH(work->sites, id);
    }
    cg_ids_sort(work->sites.items, work->sites.count, compare_sites, sites);
    for (cg_id i = 0; i < work->sites.count; i++) {
        const cg_site *site = &sites[work->sites.items[i]];
        if (cg_numbering_add(&work->ends, cg_pair(site->copy, site->callee)) == work->starts.count)
            CG_PUSH(work->starts, i);
    }
    CG_PUSH(work->starts, (cg_id)work->sites.count);
}

static void share_out(const cg_remap *map, const cg_id *folded)
{
    const cg_profile *old = map->source;
    cg_links inside = cg_links_of_classes(old, folded, old->copies.count, CG_TO_CALLEES);
    folding work = {map->target, old, map->copy, .pools = cg_components_of(&inside)};
    work.held = CG_NEW(pool, work.pools.count);
    find_entries(&work);
    find_sites(&work);
    for (; work.metric < old->metrics.count; work.metric++)
        fold_metric(&work);
    free(work.held);
    free(work.entries.items);
    free(work.sites.items);
    free(work.starts.items);
    cg_numbering_free(&work.ends);
    cg_components_free(&work.pools);
    cg_links_free(&inside);
}

void cg_fold_arcs(cg_profile *profile, const bool *fold)
{
    size_t count = profile->copies.count;
    cg_id *folded = choose_folded(profile, fold);
    uint8_t *actions = CG_NEW(uint8_t, count);
    for (cg_id copy = 0; copy < count; copy++)
        actions[copy] = folded[copy] == CG_NONE ? 0 : CG_REMAP_DROP;
    if (memchr(actions, CG_REMAP_DROP, count)) {
        cg_record_stack_costs(profile);
        cg_remap map = cg_remap_new(cg_profile_new_with_masters(profile), profile,
                                    (cg_remap_plan){.actions = actions});
        cg_remap_all(&map);
        share_out(&map, folded);
        cg_profile_replace(profile, map.target);
        cg_remap_free(&map);
    }
    free(actions);
    free(folded);
}
