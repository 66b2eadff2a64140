/* -fold where only caller and callee pairs are known.
 *
 * The folded copies form pools: one copy, or a cycle of them. Working upwards from the callees,
 * each pool hands what it holds to its callers, in proportion to the cost of their calls: its self
 * cost, and its calls to copies that stay. Shares are cut so that they add up exactly. */
#include "cg/profile/shape.h"

#include "cg/base/text.h"
#include "cg/graph/measure.h"
#include "cg/profile/links.h"
#include "cg/profile/master.h"

/* Calls that leave a pool for a copy that stays. */
typedef struct {
    cg_id callee;
    cg_cost cost;
} way_out;

typedef struct {
    cg_cost self;
    CG_ARRAY(way_out) ways_out; /* a callee may repeat */
} pool;

typedef struct {
    cg_profile *profile;
    const cg_profile *old;
    cg_id *new_id; /* by old copy; CG_NONE if it is folded */
    cg_components pools;
    cg_id_list entries; /* the arcs into pools from outside, by pool and then by caller */
    cg_id metric;
    pool *held; /* by pool, for the current metric */
} folding;

bool cg_can_fold_arcs(const cg_profile *profile)
{
    return profile->family == CG_FAMILY_ARCS && profile->stack_rule != CG_STACK_NONE &&
           profile->metrics.items[profile->default_metric].arc.values;
}

static cg_graph *graph_of_masters(const cg_profile *profile, bool by_copy)
{
    bool *split = by_copy ? CG_NEW(bool, profile->masters.count) : NULL;
    if (split)
        memset(split, true, profile->masters.count);
    cg_error cannot_happen;
    cg_graph *graph = cg_graph_new(
        profile, &(cg_graph_options){.metric = profile->default_metric, .split = split},
        &cannot_happen);
    free(split);
    return graph;
}

static void record_figure(cg_column *column, cg_id at, cg_figure figure)
{
    cg_column_add(column, at, figure.value);
    cg_column_mark(column, at, figure.exact ? 0 : CG_MARK_ESTIMATE);
}

/* Folding changes no stack cost, but the arcs that they follow from become estimates. So they are
 * worked out beforehand, and recorded. */
static void record_stack_costs(cg_profile *profile)
{
    cg_graph *masters = graph_of_masters(profile, false), *copies = graph_of_masters(profile, true);
    for (cg_id id = 0; id < profile->metrics.count; id++) {
        cg_costs *of_masters = cg_measure_costs(masters, id),
                 *of_copies = cg_measure_costs(copies, id);
        cg_metric *metric = &profile->metrics.items[id];
        cg_column_free(&metric->stack);
        cg_column_free(&metric->master_stack);
        for (cg_id node = 0; node < masters->nodes.count; node++)
            record_figure(&metric->master_stack, masters->nodes.items[node].master,
                          of_masters[node].stack);
        for (cg_id copy = 0; copy < profile->copies.count; copy++)
            record_figure(&metric->stack, copy, of_copies[copies->node_of[copy]].stack);
        free(of_masters);
        free(of_copies);
    }
    profile->stack_rule = CG_STACK_RECORDED;
    cg_graph_free(masters);
    cg_graph_free(copies);
}

/* An order of copies that does not depend on the order of the inputs. */
static int compare_copies(const cg_profile *profile, const cg_copy *a, const cg_copy *b)
{
    int order = cg_master_compare_position(&profile->masters.items[a->master],
                                           &profile->masters.items[b->master]);
    return order ? order
                 : cg_text_compare(cg_pool_text(&profile->texts, a->context),
                                   cg_pool_text(&profile->texts, b->context));
}

/* By copy: itself if it is to be folded, else CG_NONE. The outermost frame always stays: in each
 * cycle or copy that nothing enters, the one with the most stack cost. */
static cg_id *choose_folded(const cg_profile *profile, const bool *fold)
{
    const cg_column *stack = &profile->metrics.items[profile->default_metric].stack;
    cg_links links = cg_links_of_copies(profile, CG_TO_CALLEES);
    cg_components cycles = cg_components_of(&links);
    bool *is_entered = cg_components_entered(&cycles, &links);
    cg_id *top = cg_ids_new(cycles.count), *folded = CG_NEW(cg_id, profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_id *best = &top[cycles.of[copy]];
        if (is_entered[cycles.of[copy]])
            continue;
        int order = *best == CG_NONE
                        ? -1
                        : CG_COMPARE(cg_column_value(stack, *best), cg_column_value(stack, copy));
        if (!order)
            order = compare_copies(profile, &profile->copies.items[copy],
                                   &profile->copies.items[*best]);
        *best = order < 0 ? copy : *best;
    }
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        folded[copy] = fold[copy] && top[cycles.of[copy]] != copy ? copy : CG_NONE;
    free(top);
    free(is_entered);
    cg_components_free(&cycles);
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
    order = order ? order : compare_copies(work->profile, &copies[a->from], &copies[b->from]);
    return order ? order : compare_copies(work->profile, &copies[a->to], &copies[b->to]);
}

static void add_estimate(cg_column *column, cg_id at, cg_cost cost)
{
    if (!cg_column_add(column, at, cost))
        column->values[at] = UINT64_MAX;
    cg_column_mark(column, at, CG_MARK_ESTIMATE);
}

static void give_self(folding *work, cg_id caller, cg_cost cost)
{
    if (work->new_id[caller] == CG_NONE)
        work->held[work->pools.of[caller]].self += cost;
    else if (cost)
        add_estimate(&work->profile->metrics.items[work->metric].self, work->new_id[caller], cost);
}

static void give_way_out(folding *work, cg_id caller, way_out way)
{
    if (work->new_id[caller] == CG_NONE) {
        CG_PUSH(work->held[work->pools.of[caller]].ways_out, way);
        return;
    }
    cg_id arc = cg_profile_arc(work->profile, work->new_id[caller], way.callee, CG_EDGE_CALL);
    add_estimate(&work->profile->metrics.items[work->metric].arc, arc, way.cost);
    cg_column_mark(&work->profile->arc_calls, arc, CG_MARK_UNKNOWN);
}

static int compare_ways_out(const void *a, const void *b)
{
    return CG_COMPARE(((const way_out *)a)->callee, ((const way_out *)b)->callee);
}

static void merge_ways_out(pool *held)
{
    way_out *ways = held->ways_out.items;
    size_t count = 0;
    cg_sort(ways, held->ways_out.count, sizeof *ways, compare_ways_out);
    for (size_t i = 0; i < held->ways_out.count; i++) {
        if (count && ways[count - 1].callee == ways[i].callee)
            ways[count - 1].cost = cg_cost_saturating_add(ways[count - 1].cost, ways[i].cost);
        else
            ways[count++] = ways[i];
    }
    held->ways_out.count = count;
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

static void empty_pool(folding *work, const cg_id *entries, size_t count)
{
    pool *held = &work->held[pool_entered(work, entries[0])];
    merge_ways_out(held);
    cg_cost *sums = weigh_entries(work, entries, count);
    for (size_t i = 0; i < count; i++) {
        cg_id caller = work->old->arcs.items[entries[i]].from;
        give_self(work, caller,
                  cg_cost_share(held->self, sums[i + 1], sums[count]) -
                      cg_cost_share(held->self, sums[i], sums[count]));
        for (size_t k = 0; k < held->ways_out.count; k++) {
            way_out way = held->ways_out.items[k];
            cg_cost share = cg_cost_share(way.cost, sums[i + 1], sums[count]) -
                            cg_cost_share(way.cost, sums[i], sums[count]);
            if (share || (!way.cost && sums[i + 1] > sums[i]))
                give_way_out(work, caller, (way_out){way.callee, share});
        }
    }
    free(sums);
    free(held->ways_out.items);
    *held = (pool){0};
}

static void fold_metric(folding *work)
{
    const cg_profile *old = work->old;
    const cg_metric *before = &old->metrics.items[work->metric];
    cg_metric *after = &work->profile->metrics.items[work->metric];
    for (cg_id master = 0; master < work->profile->masters.count; master++)
        cg_column_add_cell(&after->master_stack, master, &before->master_stack, master);
    for (cg_id copy = 0; copy < old->copies.count; copy++) {
        if (work->new_id[copy] == CG_NONE) {
            give_self(work, copy, cg_column_value(&before->self, copy));
            continue;
        }
        cg_column_add_cell(&after->self, work->new_id[copy], &before->self, copy);
        cg_column_add_cell(&after->stack, work->new_id[copy], &before->stack, copy);
    }
    for (cg_id id = 0; id < old->arcs.count; id++) {
        const cg_arc *arc = &old->arcs.items[id];
        cg_id from = work->new_id[arc->from], to = work->new_id[arc->to];
        if (to != CG_NONE && from == CG_NONE)
            give_way_out(work, arc->from, (way_out){to, cg_column_value(&before->arc, id)});
        else if (to != CG_NONE)
            cg_column_add_cell(&after->arc, cg_profile_arc(work->profile, from, to, arc->kind),
                               &before->arc, id);
    }
    const cg_id *entries = work->entries.items;
    for (size_t start = 0, end = 0; start < work->entries.count; start = end) {
        while (end < work->entries.count &&
               pool_entered(work, entries[end]) == pool_entered(work, entries[start]))
            end++;
        empty_pool(work, entries + start, end - start);
    }
}

static void keep_remaining_copies(folding *work, const cg_id *folded)
{
    const cg_profile *old = work->old;
    for (cg_id copy = 0; copy < old->copies.count; copy++) {
        if (folded[copy] == CG_NONE)
            work->new_id[copy] =
                cg_shape_reattach(work->profile, old, copy, old->copies.items[copy]);
    }
    for (cg_id id = 0; id < old->arcs.count; id++) {
        const cg_arc *arc = &old->arcs.items[id];
        cg_id from = work->new_id[arc->from], to = work->new_id[arc->to];
        if (to == CG_NONE && work->pools.of[arc->from] != work->pools.of[arc->to])
            CG_PUSH(work->entries, id);
        else if (to != CG_NONE && from != CG_NONE)
            cg_column_add_cell(&work->profile->arc_calls,
                               cg_profile_arc(work->profile, from, to, arc->kind), &old->arc_calls,
                               id);
    }
    cg_ids_sort(work->entries.items, work->entries.count, compare_entries, work);
}

void cg_fold_arcs(cg_profile *profile, const bool *fold)
{
    record_stack_costs(profile);
    cg_id *folded = choose_folded(profile, fold);
    cg_links inside = cg_links_of_classes(profile, folded, profile->copies.count, CG_TO_CALLEES);
    folding work = {.profile = profile,
                    .new_id = cg_ids_new(profile->copies.count),
                    .pools = cg_components_of(&inside)};
    cg_profile *old = cg_shape_detach(profile);
    work.old = old;
    work.held = CG_NEW(pool, work.pools.count);
    keep_remaining_copies(&work, folded);
    for (; work.metric < profile->metrics.count; work.metric++)
        fold_metric(&work);
    void *arrays[] = {work.held, work.entries.items, work.new_id, folded};
    cg_free_all(arrays, CG_COUNT(arrays));
    cg_components_free(&work.pools);
    cg_links_free(&inside);
    cg_profile_free(old);
}
