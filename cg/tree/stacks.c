#include "cg/tree/stacks.h"

#include <math.h>

#include "cg/profile/same_stacks.h"
#include "cg/tree/builder.h"
#include "cg/tree/estimate.h"

/* What one stored unit of cost is worth in the tree. */
typedef struct {
    double of_new, of_base;
} unit_values;

static unit_values unit_values_of(const cg_graph *graph, cg_weighing weighing)
{
    const cg_comparison *comparison = graph->comparison;
    if (weighing == CG_BY_CHANGE)
        return (unit_values){CG_STACKS_PERCENT * cg_change_percent(graph, cg_exact(0), cg_exact(1)),
                             CG_STACKS_PERCENT *
                                 cg_change_percent(graph, cg_exact(1), cg_exact(0))};
    double of_new = CG_STACKS_PERCENT * cg_percent(1, graph->total);
    if (!comparison)
        return (unit_values){of_new, 0};
    return (unit_values){of_new / 2, CG_STACKS_PERCENT * cg_percent(1, comparison->base_total) / 2};
}

static void add_recorded_stacks(cg_stacks_builder *builder, const cg_graph *graph, unit_values unit,
                                const bool *kept)
{
    const cg_profile *profile = graph->profile;
    const cg_column *self = &profile->metrics.items[graph->metric].self;
    const cg_column *base = graph->comparison ? &graph->comparison->base->self : &(cg_column){0};
    cg_id *frame_of = cg_frames_enter_copies(&builder->frames, graph, kept, NULL);
    CG_RESERVE(builder->costs, cg_frames_count(&builder->frames));
    /* Rounding each copy's cost would make the sums depend on whether lines were read. */
    cg_cost *self_of_stack = cg_sum_by_stack(profile, graph->node_of, self);
    cg_cost *base_of_stack = cg_sum_by_stack(profile, graph->node_of, base);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_cost now = self_of_stack[copy], before = base_of_stack[copy];
        if (!now && !before)
            continue;
        double cost = round((double)now * unit.of_new + (double)before * unit.of_base);
        cg_stacks_charge(builder, frame_of[copy], graph->node_of[copy],
                         (cg_frame_cost){cost, cost, 0});
    }
    free(frame_of);
    free(self_of_stack);
    free(base_of_stack);
}

cg_stacks cg_stacks_of(const cg_graph *graph, cg_weighing weighing, const bool *kept)
{
    cg_stacks_builder builder = cg_stacks_builder_new();
    unit_values unit = unit_values_of(graph, weighing);
    if (graph->tree) {
        add_recorded_stacks(&builder, graph, unit, kept);
    } else {
        cg_stacks_estimate(&builder, graph, &graph->profile->metrics.items[graph->metric],
                           unit.of_new, kept);
        if (graph->comparison)
            cg_stacks_estimate(&builder, graph, graph->comparison->base, unit.of_base, kept);
    }
    return cg_stacks_finish(&builder);
}

cg_stacks cg_stacks_relabel(const cg_stacks *stacks, const cg_id *labels)
{
    cg_stacks_builder builder = cg_stacks_builder_new();
    CG_RESERVE(builder.costs, stacks->count);
    CG_RESERVE(builder.frames.keys, stacks->count);
    cg_id *becomes = CG_NEW(cg_id, stacks->count);
    cg_stacks_charge(&builder, 0, CG_NONE, stacks->items[0].cost);
    for (size_t i = 1; i < stacks->count; i++) {
        becomes[i] = cg_frames_enter(&builder.frames, becomes[stacks->items[i].parent], labels[i]);
        cg_frame_cost cost = stacks->items[i].cost;
        if (cost.all != 0 || cost.self != 0 || cost.gc != 0) /* few frames end a stack */
            cg_stacks_charge(&builder, becomes[i], labels[i], cost);
    }
    free(becomes);
    return cg_stacks_finish(&builder);
}

cg_stacks cg_stacks_rename(const cg_stacks *stacks, const cg_id *label_of_node)
{
    cg_id *labels = CG_NEW(cg_id, stacks->count);
    for (size_t i = 1; i < stacks->count; i++)
        labels[i] = label_of_node[stacks->items[i].node];
    cg_stacks renamed = cg_stacks_relabel(stacks, labels);
    free(labels);
    return renamed;
}

cg_node_totals *cg_stacks_totals(const cg_stacks *stacks, size_t count)
{
    cg_node_totals *all = CG_NEW(cg_node_totals, count);
    cg_id *open_end = CG_NEW(cg_id, count);
    for (cg_id i = 1; i < stacks->count; i++) {
        const cg_stack_frame *frame = &stacks->items[i];
        cg_node_totals *totals = &all[frame->node];
        totals->cost.all += frame->cost.all;
        totals->cost.self += frame->cost.self;
        totals->cost.gc += frame->cost.gc;
        if (cg_stacks_is_outermost(stacks, i, &open_end[frame->node]))
            totals->stack += frame->total;
        if (!frame->parent)
            totals->outermost += frame->total;
    }
    free(open_end);
    return all;
}

static int compare_links(const void *first, const void *second)
{
    const cg_stack_link *a = first, *b = second;
    return CG_COMPARE(cg_pair(a->from, a->to), cg_pair(b->from, b->to));
}

cg_stack_links cg_stacks_links(const cg_stacks *stacks, double least)
{
    cg_numbering pairs = {0};
    cg_stack_links links = {0};
    cg_id_list open_ends = {0};
    CG_RESERVE(links, 1);
    CG_RESERVE(open_ends, 1);
    for (cg_id i = 1; i < stacks->count; i++) {
        const cg_stack_frame *frame = &stacks->items[i];
        cg_id from = stacks->items[frame->parent].node;
        if (from == CG_NONE)
            continue;
        cg_id link = cg_numbering_add(&pairs, cg_pair(from, frame->node));
        if (link == links.count) {
            CG_PUSH(links, (cg_stack_link){from, frame->node, 0});
            CG_PUSH(open_ends, 0);
        }
        if (cg_stacks_is_outermost(stacks, i, &open_ends.items[link]))
            links.items[link].cost += frame->total;
    }
    size_t kept = 0;
    for (size_t i = 0; i < links.count; i++) {
        if (fabs(links.items[i].cost) >= least)
            links.items[kept++] = links.items[i];
    }
    links.count = kept;
    cg_sort(links.items, links.count, sizeof *links.items, compare_links);
    cg_numbering_free(&pairs);
    free(open_ends.items);
    return links;
}
