#include "cg/compare/overlap.h"

#include "cg/profile/same_stacks.h"

static bool *find_outermost(const cg_graph *graph)
{
    bool *is_outermost = CG_NEW(bool, graph->tree->count);
    cg_id *open_end = CG_NEW(cg_id, graph->nodes.count);
    for (cg_id position = 0; position < graph->tree->count; position++) {
        cg_id copy = cg_tree_copy(graph->tree, position);
        is_outermost[copy] = cg_tree_enter(graph->tree, position, &open_end[graph->node_of[copy]]);
    }
    free(open_end);
    return is_outermost;
}

cg_overlap cg_overlap_new(const cg_graph *graph, double speed)
{
    const cg_comparison *comparison = graph->comparison;
    long double percent = cg_amount_value(comparison->base_total, comparison->scale) / 100;
    cg_overlap overlap = {.graph = graph,
                          .before_unit =
                              speed * (double)(cg_amount_value(1, comparison->scale) / percent),
                          .after_unit = (double)(cg_amount_value(1, graph->scale) / percent)};
    if (graph->tree) {
        overlap.is_outermost = find_outermost(graph);
        return overlap;
    }
    for (cg_direction way = CG_TO_CALLEES; way <= CG_TO_CALLERS; way++)
        overlap.links[way] =
            cg_links_of_classes(graph->profile, graph->node_of, graph->nodes.count, way);
    return overlap;
}

void cg_overlap_free(cg_overlap *overlap)
{
    free(overlap->is_outermost);
    cg_links_free(&overlap->links[CG_TO_CALLEES]);
    cg_links_free(&overlap->links[CG_TO_CALLERS]);
}

static cg_part part_of(const cg_overlap *overlap, cg_cost before, cg_cost after)
{
    return (cg_part){overlap->before_unit * (double)before, overlap->after_unit * (double)after};
}

cg_part cg_overlap_stack_of(const cg_overlap *overlap, cg_id node)
{
    const cg_graph *graph = overlap->graph;
    return part_of(overlap, graph->comparison->changes[node].base_stack.value,
                   graph->nodes.items[node].stack.value);
}

cg_part cg_overlap_self_of(const cg_overlap *overlap, cg_id node)
{
    const cg_graph *graph = overlap->graph;
    return part_of(overlap, graph->comparison->changes[node].base_self.value,
                   graph->nodes.items[node].self.value);
}

static const cg_metric *new_metric(const cg_graph *graph)
{
    return &graph->profile->metrics.items[graph->metric];
}

cg_remainder cg_remainder_new(const cg_overlap *overlap)
{
    const cg_graph *graph = overlap->graph;
    size_t count = graph->tree ? graph->tree->count : graph->nodes.count;
    cg_remainder rest = {CG_NEW(cg_part, count), count};
    for (cg_id id = 0; id < count; id++) {
        if (graph->tree)
            rest.parts[id] = part_of(overlap, cg_column_value(&graph->comparison->base->self, id),
                                     cg_column_value(&new_metric(graph)->self, id));
        else
            rest.parts[id] = cg_overlap_stack_of(overlap, id);
    }
    return rest;
}

cg_remainder cg_remainder_copy(const cg_remainder *rest)
{
    cg_remainder copy = {CG_NEW(cg_part, rest->count), rest->count};
    memcpy(copy.parts, rest->parts, rest->count * sizeof(cg_part));
    return copy;
}

/* By copy: whether it has the node on its stack. The caller frees the array. */
static bool *find_inside(const cg_graph *graph, cg_id node)
{
    bool *is_inside = CG_NEW(bool, graph->tree->count);
    for (cg_id copy = 0; copy < graph->tree->count; copy++) {
        cg_id parent = graph->profile->copies.items[copy].parent;
        is_inside[copy] = graph->node_of[copy] == node || (parent != CG_NONE && is_inside[parent]);
    }
    return is_inside;
}

/* By node. The caller frees the array. */
static bool *reach(const cg_overlap *overlap, cg_id node, cg_direction way)
{
    bool *reached = CG_NEW(bool, overlap->graph->nodes.count);
    reached[node] = true;
    cg_links_spread(&overlap->links[way], reached, UINT64_MAX);
    return reached;
}

/* Of two nodes on a cycle, we assume that the one that costs more contains the other. */
static bool contains(const cg_overlap *overlap, cg_id outer, cg_id inner)
{
    cg_part a = cg_overlap_stack_of(overlap, outer), b = cg_overlap_stack_of(overlap, inner);
    return a.before + a.after > b.before + b.after;
}

void cg_remainder_remove(const cg_overlap *overlap, cg_remainder *rest, cg_id node)
{
    if (overlap->graph->tree) {
        bool *is_inside = find_inside(overlap->graph, node);
        for (size_t copy = 0; copy < rest->count; copy++)
            rest->parts[copy] = is_inside[copy] ? (cg_part){0} : rest->parts[copy];
        free(is_inside);
        return;
    }
    bool *below = reach(overlap, node, CG_TO_CALLEES), *above = reach(overlap, node, CG_TO_CALLERS);
    cg_part removed = rest->parts[node];
    for (cg_id other = 0; other < rest->count; other++) {
        cg_part *part = &rest->parts[other];
        if (above[other] && contains(overlap, other, node))
            *part = (cg_part){fmax(part->before - removed.before, 0),
                              fmax(part->after - removed.after, 0)};
        else if (above[other] || below[other])
            *part = (cg_part){0};
    }
    free(below);
    free(above);
}

static void add_part(cg_part *sum, cg_part part)
{
    sum->before += part.before;
    sum->after += part.after;
}

static void add_up_subtrees(const cg_graph *graph, cg_remainder *rest)
{
    for (size_t copy = rest->count; copy-- > 0;) {
        cg_id parent = graph->profile->copies.items[copy].parent;
        if (parent != CG_NONE)
            add_part(&rest->parts[parent], rest->parts[copy]);
    }
}

static cg_part *by_node_in_tree(const cg_overlap *overlap, const cg_remainder *rest, cg_id outer)
{
    const cg_graph *graph = overlap->graph;
    cg_remainder sums = cg_remainder_copy(rest);
    add_up_subtrees(graph, &sums);
    bool *is_inside = outer == CG_NONE ? NULL : find_inside(graph, outer);
    cg_part *by_node = CG_NEW(cg_part, graph->nodes.count);
    for (cg_id copy = 0; copy < sums.count; copy++) {
        if (overlap->is_outermost[copy] && (!is_inside || is_inside[copy]))
            add_part(&by_node[graph->node_of[copy]], sums.parts[copy]);
    }
    free(is_inside);
    free(sums.parts);
    return by_node;
}

/* What a shared callee costs beyond its caller's whole cost belongs to other callers. */
static cg_part cap(cg_part part, cg_part outer)
{
    double excess = fmax(fmax(part.before, part.after) - fmax(outer.before, outer.after), 0);
    return (cg_part){fmax(part.before - excess, 0), fmax(part.after - excess, 0)};
}

cg_part *cg_remainder_by_node(const cg_overlap *overlap, const cg_remainder *rest, cg_id outer)
{
    if (overlap->graph->tree)
        return by_node_in_tree(overlap, rest, outer);
    cg_part *parts = cg_remainder_copy(rest).parts;
    if (outer == CG_NONE)
        return parts;
    bool *below = reach(overlap, outer, CG_TO_CALLEES),
         *above = reach(overlap, outer, CG_TO_CALLERS);
    for (cg_id node = 0; node < rest->count; node++) {
        bool is_callee = below[node] && (!above[node] || contains(overlap, outer, node));
        parts[node] = is_callee ? cap(parts[node], rest->parts[outer]) : (cg_part){0};
    }
    free(below);
    free(above);
    return parts;
}

/* Breaks a tie between two copies by comparing the nodes on their stacks. Their ids will not do,
 * since those depend on the order of the input. */
static bool comes_first(const cg_graph *graph, cg_id a, cg_id b)
{
    const cg_copy *copies = graph->profile->copies.items;
    if (copies[a].depth != copies[b].depth)
        return copies[a].depth < copies[b].depth;
    while (a != b && graph->node_of[a] == graph->node_of[b]) {
        a = copies[a].parent;
        b = copies[b].parent;
    }
    return a != b && graph->node_of[a] < graph->node_of[b];
}

static cg_id most_changed_copy(const cg_overlap *overlap, cg_id node, double sign)
{
    const cg_graph *graph = overlap->graph;
    cg_remainder sums = cg_remainder_new(overlap);
    add_up_subtrees(graph, &sums);
    cg_id *first_copy = cg_first_copies_of_stacks(graph->profile, graph->node_of);
    for (cg_id copy = 0; copy < sums.count; copy++) {
        if (first_copy[copy] != copy)
            add_part(&sums.parts[first_copy[copy]], sums.parts[copy]);
    }
    cg_id best = CG_NONE;
    double most = -INFINITY;
    for (cg_id copy = 0; copy < sums.count; copy++) {
        if (graph->node_of[copy] != node || !overlap->is_outermost[copy] ||
            first_copy[copy] != copy)
            continue;
        double change = cg_overlap_round(sign * (sums.parts[copy].after - sums.parts[copy].before));
        if (change > most || (change == most && comes_first(graph, copy, best))) {
            most = change;
            best = copy;
        }
    }
    free(first_copy);
    free(sums.parts);
    return best;
}

static void climb_tree(const cg_overlap *overlap, cg_id node, double sign, bool *is_on_path,
                       cg_id_list *path)
{
    const cg_graph *graph = overlap->graph;
    for (cg_id copy = most_changed_copy(overlap, node, sign); copy != CG_NONE;
         copy = graph->profile->copies.items[copy].parent) {
        if (!is_on_path[graph->node_of[copy]])
            CG_PUSH(*path, graph->node_of[copy]);
        is_on_path[graph->node_of[copy]] = true;
    }
}

/* The change of the arc, or where arcs have no cost that of its caller. */
static double change_along(const cg_overlap *overlap, cg_id caller, cg_id arc)
{
    const cg_column *before = &overlap->graph->comparison->base->arc;
    const cg_column *after = &new_metric(overlap->graph)->arc;
    cg_part part = after->values
                       ? part_of(overlap, cg_column_value(before, arc), cg_column_value(after, arc))
                       : cg_overlap_stack_of(overlap, caller);
    return part.after - part.before;
}

static void climb_arcs(const cg_overlap *overlap, cg_id node, double sign, bool *is_on_path,
                       cg_id_list *path)
{
    const cg_links *links = &overlap->links[CG_TO_CALLERS];
    for (;;) {
        cg_id best = CG_NONE;
        double most = 0;
        for (cg_id link = links->first[node]; link < links->first[node + 1]; link++) {
            cg_id caller = links->target[link];
            double change = sign * change_along(overlap, caller, links->arc[link]);
            if (is_on_path[caller] || change <= 0 || change < most ||
                (change == most && caller > best))
                continue;
            most = change;
            best = caller;
        }
        if (best == CG_NONE)
            return;
        CG_PUSH(*path, best);
        is_on_path[best] = true;
        node = best;
    }
}

cg_id_list cg_overlap_path_to(const cg_overlap *overlap, cg_id node, double sign)
{
    bool *is_on_path = CG_NEW(bool, overlap->graph->nodes.count);
    cg_id_list inward = {0}, outward = {0};
    is_on_path[node] = true;
    if (overlap->graph->tree)
        climb_tree(overlap, node, sign, is_on_path, &outward);
    else
        climb_arcs(overlap, node, sign, is_on_path, &outward);
    while (outward.count)
        CG_PUSH(inward, outward.items[--outward.count]);
    free(outward.items);
    free(is_on_path);
    return inward;
}
