/* An outline from caller and callee pairs: each row's cost is shared out along its node's edges. */
#include "cg/view/outline_growth.h"

#include "cg/view/neighbours.h"

typedef struct {
    cg_outline_growth *growth;
    const cg_graph *graph;
    cg_links links;
    cg_components cycles;
    cg_id *taken_by; /* by node: the last row whose path was found to have the link to it */
} sharing;

static cg_outline_costs costs_of(const cg_graph *graph, cg_id node, size_t side)
{
    if (side == 0)
        return (cg_outline_costs){graph->nodes.items[node].self, graph->nodes.items[node].stack};
    const cg_change *change = &graph->comparison->changes[node];
    return (cg_outline_costs){change->base_self, change->base_stack};
}

static cg_figure weight_of(const sharing *work, cg_id link, size_t side)
{
    const cg_edge *edge = &work->growth->view->edges.items[work->links.arc[link]];
    return side ? edge->base_weight : edge->weight;
}

/* It is exact only where nothing had to be divided. */
static cg_figure share(cg_figure cost, cg_figure part, cg_cost whole)
{
    bool is_undivided = cost.value == whole || part.value == whole || !part.value || !cost.value;
    return (cg_figure){whole ? cg_cost_share(cost.value, CG_MIN(part.value, whole), whole) : 0,
                       true, cost.exact && part.exact && is_undivided};
}

static void offer_whole(sharing *work, cg_id node)
{
    cg_outline_row row = {.node = node};
    for (size_t side = 0; side < work->growth->sides; side++) {
        cg_outline_costs costs = costs_of(work->graph, node, side);
        row.costs[side].stack = work->growth->inverted ? costs.self : costs.stack;
    }
    CG_PUSH(work->growth->offered, row);
}

/* Of each node or cycle that nothing enters, the node with the most stack cost. */
static void offer_entries(sharing *work)
{
    const cg_id_list *kept = &work->growth->view->nodes;
    const cg_node *nodes = work->graph->nodes.items;
    cg_components cycles = work->cycles;
    bool *is_entered = cg_components_entered(&cycles, &work->links);
    cg_id *top = cg_ids_new(cycles.count);
    for (size_t i = 0; i < kept->count; i++) {
        cg_id node = kept->items[i], cycle = cycles.of[node];
        if (top[cycle] == CG_NONE || nodes[node].stack.value > nodes[top[cycle]].stack.value)
            top[cycle] = node;
    }
    for (size_t cycle = 0; cycle < cycles.count; cycle++) {
        if (!is_entered[cycle] && top[cycle] != CG_NONE)
            offer_whole(work, top[cycle]);
    }
    free(top);
    free(is_entered);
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

/* Calls within a cycle overlap, so they get what the others leave, the costliest first. */
static int compare_links(const void *context, cg_id a, cg_id b)
{
    const link_order *order = context;
    int by_cycle = CG_COMPARE(stays_in_cycle(order, a), stays_in_cycle(order, b));
    return by_cycle
               ? by_cycle
               : CG_COMPARE(weight_of(order->work, b, 0).value, weight_of(order->work, a, 0).value);
}

/* The links of the row's node that its path has not taken yet, in the order of their claims. */
static cg_id_list open_links(sharing *work, cg_id row)
{
    const cg_outline_row *rows = work->growth->rows.items;
    link_order order = {work, rows[row].node};
    work->taken_by[order.node] = row;
    for (cg_id at = row; at; at = rows[at].parent) {
        if (rows[rows[at].parent].node == order.node)
            work->taken_by[rows[at].node] = row;
    }
    cg_id_list links = {0};
    for (cg_id link = work->links.first[order.node]; link < work->links.first[order.node + 1];
         link++) {
        if (work->taken_by[work->links.target[link]] != row)
            CG_PUSH(links, link);
    }
    cg_ids_sort(links.items, links.count, compare_links, &order);
    return links;
}

static void share_among(sharing *work, cg_outline_row *row, const cg_id_list *links, size_t side)
{
    cg_outline_costs whole = costs_of(work->graph, row->node, side), *own = &row->costs[side];
    cg_cost left = whole.stack.value;
    if (!work->growth->inverted) {
        own->self = share(own->stack, whole.self, whole.stack.value);
        left -= CG_MIN(left, whole.self.value);
    }
    for (size_t i = 0; i < links->count; i++) {
        cg_figure part = cg_figure_cap(weight_of(work, links->items[i], side), left);
        left -= part.value;
        work->growth->offered.items[i].costs[side].stack =
            share(own->stack, part, whole.stack.value);
    }
}

static void offer_children(sharing *work, cg_id row)
{
    cg_outline_growth *growth = work->growth;
    cg_id_list links = open_links(work, row);
    for (size_t i = 0; i < links.count; i++)
        CG_PUSH(growth->offered, (cg_outline_row){.node = work->links.target[links.items[i]]});
    for (size_t side = 0; side < growth->sides; side++)
        share_among(work, &growth->rows.items[row], &links, side);
    free(links.items);
}

void cg_outline_grow_from_arcs(cg_outline_growth *growth)
{
    const cg_view *view = growth->view;
    sharing work = {growth, view->graph,
                    cg_view_neighbours(view, growth->inverted ? CG_TO_CALLERS : CG_TO_CALLEES),
                    .taken_by = cg_ids_new(view->graph->nodes.count)};
    work.cycles = cg_components_of(&work.links);
    for (size_t i = 0; growth->inverted && i < view->nodes.count; i++)
        offer_whole(&work, view->nodes.items[i]);
    if (!growth->inverted)
        offer_entries(&work);
    cg_outline_adopt(growth, 0);
    for (cg_id row = 1; row < growth->rows.count; row++) {
        if (growth->rows.items[row].node == CG_NONE)
            continue;
        offer_children(&work, row);
        cg_outline_adopt(growth, row);
    }
    free(work.taken_by);
    cg_components_free(&work.cycles);
    cg_links_free(&work.links);
}
