#include "cg/view/budget.h"

#include <string.h>

#include "cg/view/chooser.h"
#include "cg/view/gc.h"
#include "cg/view/routes.h"
#include "cg/view/structure.h"

enum {
    MOST_DISPATCHERS = 24,
    MOST_BYPASSED = 24, /* after those */
    /* What did not change is only context, and must not crowd out what did. */
    CONTEXT_PART = 6, /* one box in so many */
    LEAST_WITH_CONTEXT = 12
};
static const double LEAST_ROUTE_PERCENT = 1.5; /* of what the selection covers */

struct cg_budget {
    const cg_view *selection;
    cg_chooser by_cost, by_change; /* the second only in a comparison */
    cg_stacks stacks;              /* if they are recorded, and so can show that a route is false */
    size_t dispatchers;
    bool *kept, *bypassed; /* by node of the graph */
    size_t kept_count;
    cg_stack_links muted;
};

cg_budget *cg_budget_new(const cg_view *selection, size_t room)
{
    const cg_graph *graph = selection->graph;
    cg_budget *b = CG_NEW(cg_budget, 1);
    b->selection = selection;
    b->kept = CG_NEW(bool, graph->nodes.count);
    b->bypassed = CG_NEW(bool, graph->nodes.count);
    if (graph->comparison && !graph->profile->traits.has_no_costs)
        cg_chooser_start(&b->by_change, selection, CG_BY_CHANGE, room, false);
    cg_chooser_start(&b->by_cost, selection, CG_BY_COST_AND_GC, room,
                     b->by_change.chosen.count > 0);
    if (graph->tree)
        b->stacks = cg_stacks_of_tree(graph, CG_BY_LARGER_SIDE);
    return b;
}

void cg_budget_free(cg_budget *b)
{
    if (!b)
        return;
    cg_chooser_free(&b->by_cost);
    cg_chooser_free(&b->by_change);
    cg_free_all((void *[]){b->stacks.items, b->kept, b->bypassed, b->muted.items, b}, 5);
}

static void keep(cg_budget *b, cg_id node, size_t most)
{
    if (b->kept[node] || b->kept_count >= most)
        return;
    b->kept[node] = true;
    b->kept_count++;
}

static void keep_chosen(cg_budget *b, const cg_chooser *c, size_t most)
{
    for (size_t i = 0; i < c->chosen.count; i++)
        keep(b, c->candidates.list.items[c->chosen.items[i]].node, most);
}

/* The context divides the cost that the boxes of the change leave open. */
static void keep_context(cg_budget *b, size_t count)
{
    size_t most = CG_MIN(count, CG_MAX(b->kept_count + count / CONTEXT_PART, LEAST_WITH_CONTEXT));
    cg_chooser_resize(&b->by_cost, CG_MIN(b->by_cost.started_count, b->by_cost.chosen.count));
    keep_chosen(b, &b->by_cost, most);
    for (cg_id node = 0; node < b->selection->graph->nodes.count; node++) {
        if (b->kept[node])
            cg_chooser_add(&b->by_cost, node);
    }
    cg_chooser_resize(&b->by_cost, b->by_cost.chosen.count + most - b->kept_count);
    keep_chosen(b, &b->by_cost, most);
}

static void keep_best(cg_budget *b, size_t count)
{
    memset(b->kept, 0, b->selection->graph->nodes.count * sizeof *b->kept);
    b->kept_count = 0;
    if (b->by_change.division) {
        cg_chooser_resize(&b->by_change, count - count / CONTEXT_PART);
        keep_chosen(b, &b->by_change, count);
    }
    if (b->kept_count) {
        keep_context(b, count);
    } else {
        cg_chooser_resize(&b->by_cost, count);
        keep_chosen(b, &b->by_cost, count);
    }
}

/* The kept node that misleads most, or CG_NONE. Sets `muted`. */
static cg_id worst_dispatcher(cg_budget *b)
{
    size_t count = b->selection->graph->nodes.count;
    bool *is_passed = CG_NEW(bool, count);
    for (size_t node = 0; node < count; node++)
        is_passed[node] = b->kept[node] && !b->bypassed[node];
    cg_stacks drawn = cg_stacks_keep(&b->stacks, is_passed);
    /* Not so little that the links become too many to pair up. */
    double percent = fmax(b->by_cost.candidates.percent, CG_STACKS_PERCENT / 10);
    cg_false_routes found = cg_false_routes_of(&drawn, count, LEAST_ROUTE_PERCENT * percent);
    free(b->muted.items);
    b->muted = found.minor;
    cg_id worst = CG_NONE;
    for (cg_id node = 0; node < count; node++) {
        if (found.misled[node] > (worst == CG_NONE ? 0 : found.misled[worst]))
            worst = node;
    }
    cg_free_all((void *[]){is_passed, drawn.items, found.misled}, 3);
    return worst;
}

/* False if there is none left. */
static bool settle_a_dispatcher(cg_budget *b)
{
    cg_id node = b->stacks.count ? worst_dispatcher(b) : CG_NONE;
    if (node == CG_NONE)
        return false;
    bool is_needed = cg_chooser_needs(&b->by_cost, node) || cg_chooser_needs(&b->by_change, node);
    /* Where every choice is a dispatcher, there is no point in looking for others. */
    if (is_needed || b->dispatchers >= MOST_DISPATCHERS) {
        b->bypassed[node] = true;
    } else {
        cg_chooser_bar(&b->by_cost, node);
        cg_chooser_bar(&b->by_change, node);
    }
    return ++b->dispatchers < MOST_DISPATCHERS + MOST_BYPASSED;
}

static void keep_structure(cg_budget *b, size_t count, bool is_exact)
{
    cg_ranking ranking;
    cg_structure_rank(b->selection, &ranking);
    for (size_t i = 0; i < (is_exact ? ranking.order.count : ranking.worthwhile); i++)
        keep(b, ranking.order.items[i], count);
    free(ranking.order.items);
}

static void spend(cg_budget *b, size_t count, bool is_exact)
{
    do
        keep_best(b, count);
    while (settle_a_dispatcher(b));
    if (!b->kept_count) /* there is no cost to divide */
        keep_structure(b, count, is_exact);
}

static cg_view *view_of(const cg_budget *b)
{
    const cg_view *selection = b->selection;
    cg_view *view = cg_view_new(selection->graph, b->kept);
    view->omitted_nodes = selection->omitted_nodes + selection->nodes.count - view->nodes.count;
    return view;
}

cg_view *cg_budget_take(cg_budget *b, size_t count)
{
    spend(b, count, false);
    cg_view *view = view_of(b);
    view->bypassed = CG_NEW(bool, view->graph->nodes.count);
    memcpy(view->bypassed, b->bypassed, view->graph->nodes.count * sizeof *b->bypassed);
    for (size_t i = 0; i < b->muted.count; i++)
        CG_PUSH(view->muted, cg_pair(b->muted.items[i].from, b->muted.items[i].to));
    return view;
}

static int hottest_first(const void *context, cg_id a, cg_id b)
{
    const cg_graph *graph = context;
    const cg_node *x = &graph->nodes.items[a], *y = &graph->nodes.items[b];
    int order = CG_COMPARE(y->self.value, x->self.value);
    return order ? order : CG_COMPARE(cg_node_burden(graph, y), cg_node_burden(graph, x));
}

cg_view *cg_budget_choose(const cg_view *selection, size_t count)
{
    const cg_graph *graph = selection->graph;
    cg_budget *b = cg_budget_new(selection, count);
    spend(b, count, true);
    cg_id *hottest = cg_ids_in_order(graph->nodes.count, hottest_first, graph);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        if (selection->kept[hottest[i]])
            keep(b, hottest[i], count);
    }
    cg_view *view = view_of(b);
    free(hottest);
    cg_budget_free(b);
    return view;
}
