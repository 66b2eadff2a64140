/* Self cost alone gives leaves without context; stack cost alone gives a column of wrappers. So two
 * queues take turns: the hot nodes, and the callers that explain them. */
#include "cg/view/budget.h"

#include <math.h>

enum {
    HOTTEST = 3,         /* these come before anything else */
    MOST_CALLERS = 256,  /* candidates for explaining; they are projected */
    MOST_UNCALLED = 16,  /* candidates for the entry */
    FEWEST_GATHERED = 2, /* nodes under a name group */
    LEAST_CONTEXT = 12,  /* nodes of a comparison, if so many are worthwhile */
    ORDINARY_ROOM = 30   /* up to this much room, a node is worthwhile from 1% */
};
static const double CHAIN_SHARE = 0.9;   /* of its caller's cost, makes a node a mere link */
static const double ALL_SHARE = 0.9999;  /* is all, but for rounding */
static const double ENOUGH_SHOWN = 0.9;  /* of the self cost; short of it, small nodes count too */
static const double BRANCH_SHARE = 0.05; /* of a node's cost, makes a callee a branch */

typedef enum { ROLE_END, ROLE_FORK, ROLE_LINK } chain_role;

/* Costs are in percent of the total. */
typedef struct {
    double self, stack;
    double self_change, stack_change; /* magnitudes; 0 unless significant */
    cg_id hottest_callee;             /* by self cost; CG_NONE if there is none in the selection */
    size_t callers, callees;          /* links between copies, not distinct nodes */
    size_t branches, reach; /* edges to other candidates: sizeable ones, and all that count */
    cg_id best_caller;      /* the candidate with the strongest direct edge to it, or CG_NONE */
    cg_cost best_strength;
    cg_id explained;                  /* the hot node that must be taken before it; or CG_NONE */
    cg_id name_group;                 /* see is_name_group; or CG_NONE */
    bool is_link, has_link, is_taken; /* in a chain, it has a link before it; one after it */
    bool calls_into_library;          /* the link after it is in a library, and it is not */
    bool passes_all;                  /* one callee has all its cost */
} merit;

typedef struct {
    const cg_view *selection;
    merit *merits; /* by node of the graph */
    double floor;  /* the least cost that is worthwhile by itself */
    double self_sum, self_taken;
    double surely_hot; /* with this much self cost, a node is sure to be drawn */
    size_t room;
    cg_id entry;
    cg_id_list *order;
} ranker;

typedef struct {
    cg_id_list nodes;
    size_t next;
} queue;

/* A container with no cost of its own whose name starts that of its content, as a class's does. */
static bool is_name_group(const cg_graph *graph, cg_id container, cg_id content)
{
    const cg_node *outer = &graph->nodes.items[container], *inner = &graph->nodes.items[content];
    return graph->profile->family == CG_FAMILY_CONTAINMENT && !outer->self.value &&
           cg_span_starts(cg_span_of(inner->name), outer->name);
}

static void count_link(ranker *r, cg_id from_copy, cg_id to_copy)
{
    const cg_graph *graph = r->selection->graph;
    cg_id from = graph->node_of[from_copy], to = graph->node_of[to_copy];
    if (from == to || from == CG_NONE || to == CG_NONE)
        return;
    r->merits[from].callees++;
    r->merits[to].callers++;
    cg_id *best = &r->merits[from].hottest_callee;
    const cg_id *position = r->selection->position;
    if (position[to] == CG_NONE || position[from] == CG_NONE)
        return;
    if (is_name_group(graph, from, to))
        r->merits[to].name_group = from;
    int order = *best == CG_NONE ? 1 : CG_COMPARE(r->merits[to].self, r->merits[*best].self);
    if (order > 0 || (order == 0 && position[to] < position[*best]))
        *best = to;
}

static void count_links(ranker *r)
{
    const cg_profile *profile = r->selection->graph->profile;
    for (size_t i = 0; i < profile->arcs.count; i++)
        count_link(r, profile->arcs.items[i].from, profile->arcs.items[i].to);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        if (profile->copies.items[copy].parent != CG_NONE)
            count_link(r, profile->copies.items[copy].parent, copy);
    }
}

static void weigh(ranker *r)
{
    const cg_graph *graph = r->selection->graph;
    double largest = 0;
    for (size_t i = 0; i < r->selection->nodes.count; i++) {
        cg_id node = r->selection->nodes.items[i];
        merit *m = &r->merits[node];
        m->hottest_callee = m->best_caller = m->explained = m->name_group = CG_NONE;
        m->self = cg_percent(graph->nodes.items[node].self.value, graph->total);
        m->stack = cg_graph_heat(graph, &graph->nodes.items[node]);
        if (graph->comparison) {
            const cg_change *change = &graph->comparison->changes[node];
            m->self_change = change->significant_self ? fabs(change->self_percent) : 0;
            m->stack_change = change->significant_stack ? fabs(change->stack_percent) : 0;
        }
        r->self_sum += m->self;
        largest = fmax(largest, m->stack);
    }
    count_links(r);
    /* Without stack costs, a caller is as interesting as the hottest function that it calls. */
    for (size_t i = 0; !graph->has_stack && i < r->selection->nodes.count; i++) {
        merit *m = &r->merits[r->selection->nodes.items[i]];
        if (m->hottest_callee != CG_NONE)
            m->stack = fmax(m->stack, r->merits[m->hottest_callee].self);
    }
    r->floor =
        fmax(r->self_sum, largest) / 100 * ORDINARY_ROOM / (double)CG_MAX(r->room, ORDINARY_ROOM);
}

static int by_stack(const void *merits, cg_id a, cg_id b)
{
    const merit *x = (const merit *)merits + a, *y = (const merit *)merits + b;
    int order = CG_COMPARE(y->stack, x->stack);
    return order ? order : CG_COMPARE(y->callees, x->callees);
}

static int by_self(const void *merits, cg_id a, cg_id b)
{
    const merit *all = merits;
    int order = CG_COMPARE(all[b].self, all[a].self);
    return order ? order : by_stack(merits, a, b);
}

static int by_self_change(const void *merits, cg_id a, cg_id b)
{
    const merit *all = merits;
    return CG_COMPARE(all[b].self_change, all[a].self_change);
}

static int by_stack_change(const void *merits, cg_id a, cg_id b)
{
    const merit *all = merits;
    int order = CG_COMPARE(all[a].is_link, all[b].is_link);
    return order ? order : CG_COMPARE(all[b].stack_change, all[a].stack_change);
}

/* Ties stay in the order of ids, so the choice does not depend on the order of the input. */
static queue queue_of(const ranker *r, cg_id_order *order)
{
    queue sorted = {0};
    for (size_t i = 0; i < r->selection->nodes.count; i++)
        CG_PUSH(sorted.nodes, r->selection->nodes.items[i]);
    cg_ids_sort(sorted.nodes.items, sorted.nodes.count, order, r->merits);
    return sorted;
}

/* The first node that is not taken yet, or CG_NONE. */
static cg_id queue_peek(const ranker *r, queue *q)
{
    while (q->next < q->nodes.count && r->merits[q->nodes.items[q->next]].is_taken)
        q->next++;
    return q->next < q->nodes.count ? q->nodes.items[q->next] : CG_NONE;
}

static bool is_sizeable(const ranker *r, double cost)
{
    return cost > 0 && cost >= r->floor;
}

static void study_edge(ranker *r, const cg_edge *edge)
{
    const cg_graph *graph = r->selection->graph;
    merit *caller = &r->merits[edge->from], *callee = &r->merits[edge->to];
    double flow = fmin(cg_percent(edge->strength, graph->total), callee->stack);
    bool is_sure = edge->direct || graph->profile->traits.edges_are_possible;
    caller->reach += graph->has_stack || (is_sure && callee->self >= r->surely_hot);
    int order =
        callee->best_caller == CG_NONE ? 1 : CG_COMPARE(edge->strength, callee->best_strength);
    if (edge->direct &&
        (order > 0 || (!order && caller->self > r->merits[callee->best_caller].self))) {
        callee->best_caller = edge->from;
        callee->best_strength = edge->strength;
    }
    caller->branches += flow >= BRANCH_SHARE * caller->stack;
    /* Where a runtime's chain reaches the user's code, there is a name that the user knows. */
    bool enters_program =
        graph->nodes.items[edge->from].library && !graph->nodes.items[edge->to].library;
    if (graph->has_stack && !enters_program && flow >= CHAIN_SHARE * caller->stack &&
        flow >= callee->stack / 2) {
        callee->is_link = caller->has_link = true;
        caller->calls_into_library |=
            !graph->nodes.items[edge->from].library && graph->nodes.items[edge->to].library;
        caller->passes_all |= flow >= caller->stack;
    }
}

static bool is_better_entry(const ranker *r, cg_id node)
{
    const merit *m = &r->merits[node];
    if (m->callers || !m->reach)
        return false;
    return r->entry == CG_NONE ||
           (!r->selection->graph->has_stack && m->reach > r->merits[r->entry].reach);
}

/* Finds the chains, and the entry, among the nodes with most stack cost. */
static bool study_callers(ranker *r, const cg_id_list *heaviest, cg_error *err)
{
    const cg_graph *graph = r->selection->graph;
    bool *kept = CG_NEW(bool, graph->nodes.count);
    size_t uncalled = 0;
    for (size_t i = 0; i < heaviest->count; i++) {
        const merit *m = &r->merits[heaviest->items[i]];
        kept[heaviest->items[i]] = (i < MOST_CALLERS && is_sizeable(r, m->stack)) ||
                                   (!m->callers && m->callees && uncalled++ < MOST_UNCALLED);
    }
    cg_view *candidates = cg_view_new(graph, kept);
    free(kept);
    bool ok = cg_view_project(candidates, err);
    for (size_t i = 0; ok && i < candidates->edges.count; i++) {
        if (candidates->edges.items[i].from != candidates->edges.items[i].to)
            study_edge(r, &candidates->edges.items[i]);
    }
    for (size_t i = 0; i < heaviest->count; i++) {
        if (is_better_entry(r, heaviest->items[i]))
            r->entry = heaviest->items[i];
    }
    cg_view_free(candidates);
    return ok;
}

/* A chain's first link has the name that the user knows, as have the last in the user's code and
 * the last that holds all the cost (main, or what -focus named). Its very last shows where the cost
 * parts. */
static chain_role role_of(const ranker *r, const merit *m)
{
    bool is_last_with_all = m->stack >= ALL_SHARE * r->self_sum && !m->passes_all;
    if (!m->is_link || m->calls_into_library || is_last_with_all ||
        (m->branches > 1 && !m->has_link))
        return ROLE_END;
    return m->branches > 1 ? ROLE_FORK : ROLE_LINK;
}

/* A link in a library's chain tells the user nothing. */
static bool is_plumbing(const ranker *r, cg_id node)
{
    return role_of(r, &r->merits[node]) == ROLE_LINK &&
           r->selection->graph->nodes.items[node].library;
}

static void enqueue_role(const ranker *r, const cg_id_list *heaviest, chain_role role, queue *q)
{
    const cg_graph *graph = r->selection->graph;
    for (size_t i = 0; i < heaviest->count && i < MOST_CALLERS; i++) {
        cg_id node = heaviest->items[i];
        const merit *m = &r->merits[node];

        if (!is_sizeable(r, m->stack) || role_of(r, m) != role || is_plumbing(r, node))
            continue;
        /* A container alone says nothing of what is wrong in it. */
        if (graph->profile->family == CG_FAMILY_CONTAINMENT && m->hottest_callee != CG_NONE &&
            r->merits[m->hottest_callee].self > 0)
            CG_PUSH(q->nodes, m->hottest_callee);
        CG_PUSH(q->nodes, node);
    }
}

static void enqueue_for(ranker *r, cg_id node, cg_id explained, queue *q)
{
    if (r->merits[node].explained != CG_NONE)
        return;
    r->merits[node].explained = explained;
    CG_PUSH(q->nodes, node);
}

/* Without stack costs, one caller for each hot node is all that can be justified. */
static void enqueue_best_callers(ranker *r, const cg_id_list *hottest, queue *q)
{
    for (size_t i = 0; i < hottest->count; i++) {
        const merit *m = &r->merits[hottest->items[i]];
        if (is_sizeable(r, m->self) && m->best_caller != CG_NONE && m->best_caller != r->entry)
            enqueue_for(r, m->best_caller, hottest->items[i], q);
    }
}

/* A name group earns its box by gathering several nodes. One whose contents would fill the picture
 * has the later ones put back, behind those of the others. Returns whether there is any name group.
 */
static bool enqueue_name_groups(ranker *r, cg_id_list *hottest, queue *q)
{
    size_t *gathered = CG_NEW(size_t, r->selection->graph->nodes.count), kept = 0;
    cg_id_list late = {0};
    bool found = false;
    for (size_t i = 0; i < hottest->count && r->merits[hottest->items[i]].self > 0; i++) {
        cg_id node = hottest->items[i], name_group = r->merits[node].name_group;
        size_t place = name_group == CG_NONE ? 0 : ++gathered[name_group];
        found |= place > 0;
        if (place == FEWEST_GATHERED)
            enqueue_for(r, name_group, node, q);
        if (place > CG_MAX(r->room / 5, HOTTEST))
            CG_PUSH(late, node);
        else
            hottest->items[kept++] = node;
    }
    for (size_t i = 0; i < late.count; i++)
        hottest->items[kept++] = late.items[i];
    free(late.items);
    free(gathered);
    return found;
}

static void take(ranker *r, cg_id node)
{
    if (node == CG_NONE || r->merits[node].is_taken)
        return;
    r->merits[node].is_taken = true;
    r->self_taken += r->merits[node].self;
    CG_PUSH(*r->order, node);
}

static void take_all(ranker *r, const queue *q)
{
    for (size_t i = 0; i < q->nodes.count; i++)
        take(r, q->nodes.items[i]);
}

static bool is_hot(const ranker *r, cg_id node)
{
    double self = r->merits[node].self;
    bool needs_more = r->order->count < HOTTEST || r->self_taken < ENOUGH_SHOWN * r->self_sum;
    return is_sizeable(r, self) || (self > 0 && needs_more);
}

static bool has_changed(const ranker *r, cg_id node)
{
    double change = r->merits[node].self_change;
    return change > 0 && (r->order->count < HOTTEST || change >= r->floor / 2);
}

/* Three hot nodes for every two callers, while both last. */
static void take_turns(ranker *r, queue *hot, bool (*qualifies)(const ranker *, cg_id),
                       queue *callers)
{
    for (size_t hot_taken = 0, taken = 0;; taken++) {
        cg_id next_hot = queue_peek(r, hot), next_caller = queue_peek(r, callers);
        bool has_hot = next_hot != CG_NONE && qualifies(r, next_hot);
        cg_id explained = next_caller == CG_NONE ? CG_NONE : r->merits[next_caller].explained;
        bool has_caller =
            next_caller != CG_NONE && (explained == CG_NONE || r->merits[explained].is_taken);
        if (!has_hot && !has_caller)
            return;
        bool hot_turn =
            has_hot && (!has_caller || hot_taken < HOTTEST || 5 * hot_taken < 3 * taken);
        take(r, hot_turn ? next_hot : next_caller);
        hot_taken += hot_turn;
    }
}

static void take_changes(ranker *r)
{
    queue changed = queue_of(r, by_self_change), sorted = queue_of(r, by_stack_change);
    queue callers = {0};
    for (size_t i = 0; i < sorted.nodes.count; i++) {
        cg_id node = sorted.nodes.items[i];
        if (is_sizeable(r, r->merits[node].stack_change) && !is_plumbing(r, node))
            CG_PUSH(callers.nodes, node);
    }
    take_turns(r, &changed, has_changed, &callers);
    free(changed.nodes.items);
    free(sorted.nodes.items);
    free(callers.nodes.items);
}

static void enqueue_callers(ranker *r, const cg_id_list *heaviest, const cg_id_list *hottest,
                            queue *callers, queue *links)
{
    if (r->entry != CG_NONE)
        CG_PUSH(callers->nodes, r->entry);
    if (r->selection->graph->has_stack) {
        enqueue_role(r, heaviest, ROLE_END, callers);
        enqueue_role(r, heaviest, ROLE_FORK, callers);
        enqueue_role(r, heaviest, ROLE_LINK, links);
    } else {
        enqueue_best_callers(r, hottest, callers);
    }
}

/* Returns how many are worthwhile. */
static size_t take_costs(ranker *r, const cg_id_list *heaviest, queue *hot)
{
    queue callers = {0}, links = {0};
    if (!enqueue_name_groups(r, &hot->nodes, &callers))
        enqueue_callers(r, heaviest, &hot->nodes, &callers, &links);
    take_turns(r, hot, is_hot, &callers);
    take_all(r, &links);
    size_t worthwhile = r->order->count;
    take_all(r, hot);
    free(callers.nodes.items);
    free(links.nodes.items);
    return r->floor > 0 ? worthwhile : r->order->count;
}

bool cg_budget_rank(const cg_view *selection, size_t room, cg_ranking *ranking, cg_error *err)
{
    *ranking = (cg_ranking){0};
    ranker r = {.selection = selection,
                .merits = CG_NEW(merit, selection->graph->nodes.count),
                .room = room,
                .entry = CG_NONE,
                .order = &ranking->order};
    weigh(&r);
    queue heaviest = queue_of(&r, by_stack), hot = queue_of(&r, by_self);
    if (room / 2 < hot.nodes.count)
        r.surely_hot = r.merits[hot.nodes.items[room / 2]].self;
    bool ok = study_callers(&r, &heaviest.nodes, err);
    if (ok) {
        if (selection->graph->comparison)
            take_changes(&r);
        size_t changes = ranking->order.count;
        ranking->worthwhile = take_costs(&r, &heaviest.nodes, &hot);
        /* What did not change is only context, and must not crowd out what did. */
        size_t with_context = CG_MAX(changes + room / 5, LEAST_CONTEXT);
        if (changes)
            ranking->worthwhile = CG_MIN(ranking->worthwhile, with_context);
    }
    free(heaviest.nodes.items);
    free(hot.nodes.items);
    free(r.merits);
    return ok;
}

cg_view *cg_budget_take(const cg_view *selection, const cg_ranking *ranking, size_t count)
{
    bool *kept = CG_NEW(bool, selection->graph->nodes.count);
    for (size_t i = 0; i < count && i < ranking->order.count; i++)
        kept[ranking->order.items[i]] = true;
    cg_view *view = cg_view_new(selection->graph, kept);
    free(kept);
    view->omitted_nodes = selection->omitted_nodes + selection->nodes.count - view->nodes.count;
    return view;
}

cg_view *cg_budget_choose(const cg_view *selection, size_t count, cg_error *err)
{
    cg_ranking ranking;
    if (!cg_budget_rank(selection, count, &ranking, err))
        return NULL;
    cg_view *view = cg_budget_take(selection, &ranking, count);
    free(ranking.order.items);
    return view;
}
