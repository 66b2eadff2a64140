#include "cg/tree/from_arcs.h"

#include "cg/profile/entries.h"
#include "cg/view/neighbours.h"

typedef struct {
    const cg_view *view;
    const cg_graph *graph;
    bool inverted;
    cg_call_tree tree;
    cg_links links; /* to callees; if inverted, to callers */
    cg_components cycles;
    cg_id *taken_by; /* by node: the last frame whose path was found to have the link to it */
} sharing;

static cg_figure self_of(const cg_graph *graph, cg_id node, bool of_base)
{
    return of_base ? graph->comparison->changes[node].base_self : graph->nodes.items[node].self;
}

static cg_figure stack_of(const cg_graph *graph, cg_id node, bool of_base)
{
    return of_base ? graph->comparison->changes[node].base_stack : graph->nodes.items[node].stack;
}

static cg_figure weight_of(const sharing *work, cg_id link, bool of_base)
{
    const cg_edge *edge = &work->view->edges.items[work->links.arc[link]];
    return of_base ? edge->base_weight : edge->weight;
}

static void set_cost(cg_call_cost *cost, bool of_base, cg_figure figure)
{
    uint8_t marks = (figure.known ? 0 : CG_MARK_UNKNOWN) | (figure.exact ? 0 : CG_MARK_ESTIMATE);
    if (of_base) {
        cost->before = figure.value;
        cost->before_marks = marks;
    } else {
        cost->after = figure.value;
        cost->after_marks = marks;
    }
}

/* cost * part / whole. The result is exact only where nothing had to be divided. */
static cg_figure share(cg_figure cost, cg_figure part, cg_cost whole)
{
    bool is_undivided = cost.value == whole || part.value == whole || !part.value || !cost.value;
    return (cg_figure){whole ? cg_cost_share(cost.value, CG_MIN(part.value, whole), whole) : 0,
                       true, cost.exact && part.exact && is_undivided};
}

/* Adds a child of the root, with all of its node's stack cost or, if inverted, self cost. */
static void add_top_frame(sharing *work, cg_id node)
{
    const cg_graph *graph = work->graph;
    cg_call_cost total = {0};
    set_cost(&total, false,
             work->inverted ? self_of(graph, node, false) : stack_of(graph, node, false));
    if (graph->comparison)
        set_cost(&total, true,
                 work->inverted ? self_of(graph, node, true) : stack_of(graph, node, true));
    cg_id frame = cg_call_tree_add(&work->tree, 0, node);
    work->tree.items[frame].total = total;
    cg_call_cost_add(&work->tree.items[0].total, total);
}

static int costliest_first(const void *context, cg_id a, cg_id b)
{
    const cg_node *nodes = context;
    return CG_COMPARE(nodes[b].stack.value, nodes[a].stack.value);
}

static void add_entries(sharing *work)
{
    const cg_id_list *kept = &work->view->nodes;
    bool *is_entry = cg_entries_find(&work->links, costliest_first, work->graph->nodes.items);
    for (size_t i = 0; i < kept->count; i++) {
        if (is_entry[kept->items[i]])
            add_top_frame(work, kept->items[i]);
    }
    free(is_entry);
}

typedef struct {
    const sharing *work;
    cg_id node;
} link_order;

static bool stays_in_cycle(const link_order *order, cg_id link)
{
    const cg_id *cycle_of = order->work->cycles.of;
    return cycle_of[order->work->links.target[link]] == cycle_of[order->node];
}

/* The costs of calls within a cycle overlap, and can add up to more than the caller has. So they
 * come last, and get only what the other calls leave. Otherwise the costliest comes first. */
static int compare_links(const void *context, cg_id a, cg_id b)
{
    const link_order *order = context;
    int by_cycle = CG_COMPARE(stays_in_cycle(order, a), stays_in_cycle(order, b));
    return by_cycle ? by_cycle
                    : CG_COMPARE(weight_of(order->work, b, false).value,
                                 weight_of(order->work, a, false).value);
}

/* The links of the frame's node that its path has not taken yet, sorted by compare_links. */
static cg_id_list untaken_links(sharing *work, cg_id frame)
{
    const cg_call_frame *frames = work->tree.items;
    link_order order = {work, frames[frame].node};
    work->taken_by[order.node] = frame;
    for (cg_id at = frame; at; at = frames[at].parent) {
        if (frames[frames[at].parent].node == order.node)
            work->taken_by[frames[at].node] = frame;
    }
    cg_id_list links = {0};
    for (cg_id link = work->links.first[order.node]; link < work->links.first[order.node + 1];
         link++) {
        if (work->taken_by[work->links.target[link]] != frame)
            CG_PUSH(links, link);
    }
    cg_ids_sort(links.items, links.count, compare_links, &order);
    return links;
}

/* Divides one side of the frame's total. Its children are the tree's last frames, one a link. */
static void divide_total(sharing *work, cg_call_frame *frame, const cg_id_list *links, bool of_base)
{
    cg_call_frame *children = &work->tree.items[work->tree.count - links->count];
    cg_figure total =
        of_base ? cg_call_cost_before(frame->total) : cg_call_cost_after(frame->total);
    cg_cost whole = stack_of(work->graph, frame->node, of_base).value, left = whole;
    if (!work->inverted) {
        cg_figure self = self_of(work->graph, frame->node, of_base);
        set_cost(&frame->self, of_base, share(total, self, whole));
        left -= CG_MIN(left, self.value);
    }
    for (size_t i = 0; i < links->count; i++) {
        cg_figure part = cg_figure_cap(weight_of(work, links->items[i], of_base), left);
        left -= part.value;
        set_cost(&children[i].total, of_base, share(total, part, whole));
    }
}

static void add_children(sharing *work, cg_id frame)
{
    cg_id_list links = untaken_links(work, frame);
    for (size_t i = 0; i < links.count; i++)
        cg_call_tree_add(&work->tree, frame, work->links.target[links.items[i]]);
    divide_total(work, &work->tree.items[frame], &links, false);
    if (work->graph->comparison)
        divide_total(work, &work->tree.items[frame], &links, true);
    free(links.items);
}

static void add_levels(sharing *work, cg_call_tree_limits limits)
{
    size_t start = 1;
    for (size_t depth = 1; depth < limits.most_depth && start < work->tree.count; depth++) {
        size_t end = work->tree.count;
        for (size_t id = start; id < end; id++) {
            if (cg_call_tree_percent(&work->tree, work->tree.items[id].total) >=
                limits.least_percent)
                add_children(work, (cg_id)id);
        }
        start = end;
    }
}

bool cg_can_divide_arcs(const cg_graph *graph)
{
    return graph->has_stack && !graph->grouped &&
           graph->profile->metrics.items[graph->metric].arc.values;
}

cg_call_tree cg_call_tree_from_arcs(const cg_view *view, bool inverted, cg_call_tree_limits limits)
{
    sharing work = {view, view->graph, inverted,
                    .links = cg_view_neighbours(view, inverted ? CG_TO_CALLERS : CG_TO_CALLEES),
                    .taken_by = cg_ids_new(view->graph->nodes.count)};
    work.cycles = cg_components_of(&work.links);
    cg_call_tree_add(&work.tree, CG_NONE, CG_NONE);
    if (inverted) {
        for (size_t i = 0; i < view->nodes.count; i++)
            add_top_frame(&work, view->nodes.items[i]);
    } else {
        add_entries(&work);
    }
    add_levels(&work, limits);
    free(work.taken_by);
    cg_components_free(&work.cycles);
    cg_links_free(&work.links);
    return work.tree;
}
