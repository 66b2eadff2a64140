/* Where each box's cost comes from and goes to. */
#include "cg/view/gc.h"
#include "cg/view/ownership.h"
#include "render/picture/words/parts.h"

/* What no arrow shows is worth a line from this part of a box's cost, and of the total. */
static const double LEAST_UNSEEN_SHARE = 0.25, LEAST_UNSEEN_PERCENT = 1;

static void find_hidden(cg_words *w, const cg_stacks *stacks)
{
    double *hidden = cg_ownership_hidden(w->view, stacks);
    for (size_t i = 0; i < w->view->nodes.count; i++)
        w->accounts[i].hidden = hidden[i];
    free(hidden);
}

/* By position: the caller in the forest, or CG_NONE. */
static cg_id *forest_callers(const cg_words *w)
{
    cg_id *callers = cg_ids_new(w->view->nodes.count);
    for (size_t i = 0; i < w->order.forest_count; i++) {
        const cg_edge *edge = &w->view->edges.items[w->order.edges.items[i]];
        callers[w->view->position[edge->to]] = w->view->position[edge->from];
    }
    return callers;
}

static bool leads_back(const cg_view *view, const cg_id *callers, const cg_edge *edge)
{
    cg_id at = view->position[edge->from];
    while (at != CG_NONE && at != view->position[edge->to])
        at = callers[at];
    return at != CG_NONE;
}

/* What a box's arrows carry, in percent of the total. */
typedef struct {
    double in, out;
    bool is_called, is_guessed;
} flow;

static double if_much(double unseen, double stack)
{
    return unseen >= fmax(LEAST_UNSEEN_SHARE * stack, LEAST_UNSEEN_PERCENT) ? unseen : 0;
}

/* An edge that leads back brings nothing new, and an estimated one may well bring the rest too. */
static void find_unseen(cg_words *w, const cg_id *callers)
{
    const cg_view *view = w->view;
    cg_cost total = w->graph->total;
    flow *flows = CG_NEW(flow, view->nodes.count);
    for (size_t i = 0; i < w->scene.offered_count; i++) {
        const cg_edge *edge = &view->edges.items[w->order.edges.items[i]];
        flows[view->position[edge->from]].out += cg_percent(edge->weight.value, total);
        if (i >= w->order.forest_count && leads_back(view, callers, edge))
            continue;
        flow *head = &flows[view->position[edge->to]];
        head->in += cg_percent(edge->weight.value, total);
        head->is_called = true;
        head->is_guessed |= !edge->weight.exact;
    }
    for (size_t i = 0; i < view->nodes.count; i++) {
        const cg_node *node = cg_view_node(view, i);
        cg_account *account = &w->accounts[i];
        double stack = cg_percent(node->stack.value, total);
        double owned = cg_percent(node->self.value, total) + account->hidden;
        if (flows[i].is_called && !flows[i].is_guessed && node->stack.exact)
            account->unseen_in = if_much(stack - flows[i].in, stack);
        if (w->graph->tree && !cg_view_bypasses(view, view->nodes.items[i]))
            account->unseen_out = if_much(stack - owned - flows[i].out, stack);
    }
    free(flows);
}

static bool has_cost(const cg_words *w, cg_id node)
{
    const cg_node *about = cg_view_node(w->view, node);
    const cg_change *change = cg_words_change(w, node);
    return cg_node_burden(w->graph, about) > 0 ||
           (change && (change->base_self.value || change->base_stack.value));
}

/* Without stack costs, a caller has no figure to show that it leads to some cost. */
static void find_idle(cg_words *w, const cg_id *callers)
{
    size_t count = w->view->nodes.count;
    for (size_t i = 0; i < count; i++)
        w->accounts[i].is_idle = true;
    for (cg_id i = 0; i < count; i++) {
        cg_id at = has_cost(w, i) ? i : CG_NONE;
        for (; at != CG_NONE && w->accounts[at].is_idle; at = callers[at])
            w->accounts[at].is_idle = false;
    }
}

static void find_own_gc(cg_words *w)
{
    double *own = cg_gc_find_own(w->view);
    for (size_t i = 0; i < w->view->nodes.count; i++)
        w->accounts[i].own_gc = own[i];
    free(own);
}

void cg_accounts_draw_up(cg_words *w, const cg_stacks *stacks)
{
    w->accounts = CG_NEW(cg_account, w->view->nodes.count);
    if (!w->style->numbers || !w->graph->total)
        return;
    cg_id *callers = forest_callers(w);
    find_idle(w, callers);
    if (stacks) {
        find_hidden(w, stacks);
        find_unseen(w, callers);
        find_own_gc(w);
    }
    free(callers);
}
