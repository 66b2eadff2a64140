#include "cg/choose/split.h"

#include <inttypes.h>
#include <math.h>

static const double LEAST_PART_PERCENT = 2;

/* What a split function does under one caller that has a box of its own. */
typedef struct {
    cg_id node, caller; /* the caller is CG_NONE where there is none */
    cg_node_totals totals;
    double size;
    cg_id box; /* CG_NONE if it gets none */
} part;

typedef struct {
    const cg_graph *graph;
    const cg_diagram_plan *plan;
    CG_ARRAY(part) parts;
    cg_id *part_of; /* by frame; or CG_NONE */
} splitter;

static bool is_split(const splitter *work, cg_id node)
{
    return work->plan->drawn[node] && work->plan->split && work->plan->split[node];
}

static bool is_whole(const splitter *work, cg_id node)
{
    return work->plan->drawn[node] && !is_split(work, node);
}

static void find_parts(splitter *work, const cg_stacks *stacks)
{
    cg_numbering keys = {0};
    cg_id *caller_at = cg_ids_new(stacks->count);
    for (size_t i = 1; i < stacks->count; i++) {
        cg_id node = stacks->items[i].node, caller = caller_at[stacks->items[i].parent];
        caller_at[i] = is_whole(work, node) ? node : caller;
        if (!is_split(work, node))
            continue;
        work->part_of[i] = cg_numbering_add(&keys, cg_pair(node, caller));
        if (work->part_of[i] == work->parts.count)
            CG_PUSH(work->parts, (part){.node = node, .caller = caller, .box = CG_NONE});
    }
    cg_numbering_free(&keys);
    free(caller_at);
}

static void measure_parts(splitter *work, const cg_stacks *stacks)
{
    cg_id *open_end = CG_NEW(cg_id, work->parts.count), *owner_at = cg_ids_new(stacks->count);
    for (cg_id i = 1; i < stacks->count; i++) {
        const cg_stack_frame *frame = &stacks->items[i];
        owner_at[i] = work->plan->drawn[frame->node] ? work->part_of[i] : owner_at[frame->parent];
        if (owner_at[i] == CG_NONE)
            continue;
        cg_node_totals *totals = &work->parts.items[owner_at[i]].totals;
        totals->cost.all += frame->cost.all;
        if (work->part_of[i] == CG_NONE)
            continue;
        totals->cost.self += frame->cost.self;
        if (cg_stacks_is_outermost(stacks, i, &open_end[work->part_of[i]]))
            totals->stack += frame->total;
    }
    free(owner_at);
    free(open_end);
}

/* A part whose cost is all in other boxes adds little to the picture. A function's largest part is
 * drawn even so, in order that the function appears at all, unless it has no name. */
static void size_parts(splitter *work)
{
    part **largest = CG_NEW(part *, work->graph->nodes.count);
    part *first = work->parts.items, *end = first + work->parts.count;
    for (part *own = first; own < end; own++) {
        const part *best = largest[own->node];
        if (!best || own->totals.stack > best->totals.stack ||
            (own->totals.stack == best->totals.stack && own->caller < best->caller))
            largest[own->node] = own;
    }
    for (part *own = first; own < end; own++) {
        if (cg_node_is_many_functions(work->graph, own->node))
            own->size = own->totals.cost.self / CG_STACKS_PERCENT;
        else
            own->size =
                own == largest[own->node] ? INFINITY : own->totals.cost.all / CG_STACKS_PERCENT;
    }
    free(largest);
}

static int largest_first(const void *parts, cg_id a, cg_id b)
{
    const part *x = (const part *)parts + a, *y = (const part *)parts + b;
    int order = CG_COMPARE(y->size, x->size);
    return order ? order : CG_COMPARE(cg_pair(x->node, x->caller), cg_pair(y->node, y->caller));
}

/* Returns those that get a box, the largest first. */
static cg_id_list choose_parts(const splitter *work)
{
    size_t whole = 0, count = 0;
    for (cg_id node = 0; node < work->graph->nodes.count; node++)
        whole += is_whole(work, node);
    cg_id *order = cg_ids_in_order(work->parts.count, largest_first, work->parts.items);
    while (count < work->parts.count && whole + count < work->plan->most_boxes &&
           work->parts.items[order[count]].size >= LEAST_PART_PERCENT)
        count++;
    return (cg_id_list){order, count, work->parts.count};
}

static cg_figure figure_of(const cg_graph *graph, double cost)
{
    double value = round(cost / CG_STACKS_PERCENT / 100 * (double)graph->total);
    return (cg_figure){value < (double)graph->total ? (cg_cost)value : graph->total, true,
                       graph->tree != NULL};
}

static cg_node node_of_part(cg_diagram *diagram, const part *own)
{
    const cg_graph *graph = diagram->graph;
    cg_node shown = graph->nodes.items[own->node];
    const char *caller = own->caller == CG_NONE ? NULL : graph->nodes.items[own->caller].id;
    cg_buffer id = {0};
    cg_buffer_format(&id, "%s@%08" PRIx32, shown.id, (uint32_t)cg_hash_bytes(cg_span_of(caller)));
    shown.id = cg_pool_intern(&diagram->texts, cg_buffer_span(&id));
    cg_buffer_free(&id);
    shown.self = figure_of(graph, own->totals.cost.self);
    shown.stack = figure_of(graph, own->totals.stack);
    shown.gc = shown.calls = (cg_figure){0};
    return shown;
}

/* Returns the box of each whole node, or CG_NONE. */
static cg_id *add_boxes(cg_diagram *diagram, splitter *work, const cg_id_list *chosen)
{
    const cg_graph *graph = work->graph;
    cg_id *box_of = cg_ids_new(graph->nodes.count);
    for (cg_id node = 0; node < graph->nodes.count; node++) {
        if (is_whole(work, node)) {
            box_of[node] = (cg_id)diagram->boxes.count;
            CG_PUSH(diagram->boxes, (cg_diagram_box){node, .shown = graph->nodes.items[node]});
        }
        for (size_t i = 0; is_split(work, node) && i < chosen->count; i++) {
            part *own = &work->parts.items[chosen->items[i]];
            if (own->node != node)
                continue;
            own->box = (cg_id)diagram->boxes.count;
            cg_diagram_box box = {node, .shown = node_of_part(diagram, own), .is_part = true};
            CG_PUSH(diagram->boxes, box);
        }
    }
    return box_of;
}

cg_stacks cg_split_into_boxes(cg_diagram *diagram, const cg_diagram_plan *plan,
                              const cg_stacks *stacks)
{
    splitter work = {diagram->graph, plan, .part_of = cg_ids_new(stacks->count)};
    CG_RESERVE(work.parts, 1);
    find_parts(&work, stacks);
    measure_parts(&work, stacks);
    size_parts(&work);
    cg_id_list chosen = choose_parts(&work);
    cg_id *box_of = add_boxes(diagram, &work, &chosen), *labels = CG_NEW(cg_id, stacks->count);
    for (size_t i = 1; i < stacks->count; i++)
        labels[i] = work.part_of[i] == CG_NONE ? box_of[stacks->items[i].node]
                                               : work.parts.items[work.part_of[i]].box;
    cg_stacks of_boxes = stacks->count ? cg_stacks_relabel(stacks, labels) : (cg_stacks){0};
    cg_free_all((void *[]){work.parts.items, work.part_of, chosen.items, box_of, labels}, 5);
    return of_boxes;
}
