#include "cg/choose/candidates.h"

#include <math.h>

#include "cg/choose/diagram.h"
#include "cg/names/kind.h"

/* Choosing a box takes time in proportion to the candidates. */
enum { MOST_BY_STACK_COST = 3000, MOST_BY_SELF_COST = 300 };
static const double LEAST_PART_OF_A_BOX = 0.1; /* of the cost that each box would get on average */
static const double FEWEST_SAMPLES = 1.5;
static const double CHAIN_SHARE = 0.9;
static const double OBSCURE_NAME_VALUE = 0.6, COMMON_NAME_VALUE = 0.3, CHAINED_NAME_VALUE = 0.85;

static double self_with_gc(const cg_node_totals *totals)
{
    return totals->cost.self + totals->cost.gc;
}

static int most_self_cost_first(const void *all, cg_id a, cg_id b)
{
    const cg_node_totals *totals = all;
    return CG_COMPARE(fabs(self_with_gc(&totals[b])), fabs(self_with_gc(&totals[a])));
}

static int most_stack_cost_first(const void *all, cg_id a, cg_id b)
{
    const cg_node_totals *totals = all;
    return CG_COMPARE(fabs(totals[b].stack), fabs(totals[a].stack));
}

/* The cost that the nodes cover together. It adds absolute values, because in a comparison
 * increases and decreases would cancel out. */
static double covered_cost(const cg_id_list *nodes, const cg_node_totals *totals)
{
    double ending = 0, largest = 1;
    for (size_t i = 0; i < nodes->count; i++) {
        ending += fabs(totals[nodes->items[i]].cost.all);
        largest = fmax(largest, fabs(totals[nodes->items[i]].stack));
    }
    return fmax(ending, largest);
}

static bool has_no_real_name(const cg_node *node)
{
    return cg_name_is_anonymous(node->name) || cg_name_lacks_symbol(node->name);
}

static void list_candidates(cg_candidates *c, const cg_graph *graph, cg_id_list *nodes,
                            const cg_node_totals *totals, size_t room)
{
    double least = LEAST_PART_OF_A_BOX * 100 * c->percent / (double)room;
    double samples = FEWEST_SAMPLES * cg_graph_percent_of_a_sample(graph) * CG_STACKS_PERCENT;
    /* Leave out functions that were sampled only once, unless the run has very few samples. */
    double least_of_any = samples < CG_MOST_HIDDEN_PERCENT * c->percent ? samples : 0;
    bool *is_large = CG_NEW(bool, graph->nodes.count);
    cg_ids_sort(nodes->items, nodes->count, most_stack_cost_first, totals);
    for (size_t i = 0; i < CG_MIN(nodes->count, MOST_BY_STACK_COST); i++)
        is_large[nodes->items[i]] = fabs(totals[nodes->items[i]].stack) >= least;
    cg_ids_sort(nodes->items, nodes->count, most_self_cost_first, totals);
    for (size_t i = 0; i < nodes->count; i++) {
        cg_id node = nodes->items[i];
        double self = self_with_gc(&totals[node]);
        bool is_hot = self != 0 && i < CG_MIN(room, MOST_BY_SELF_COST);
        if ((!is_large[node] && !is_hot) || fabs(totals[node].stack) < least_of_any)
            continue;
        c->of_node[node] = (cg_id)c->list.count;
        CG_PUSH(c->list, (cg_candidate){.node = node,
                                        .stack = totals[node].stack,
                                        .depth = CG_NONE,
                                        .is_library = graph->nodes.items[node].library,
                                        .is_anonymous = has_no_real_name(&graph->nodes.items[node]),
                                        .is_unknown = cg_node_is_many_functions(graph, node),
                                        .user_caller = CG_NONE});
    }
    free(is_large);
}

static bool has_unknown(const cg_candidates *c)
{
    for (size_t i = 0; i < c->list.count; i++) {
        if (c->list.items[i].is_unknown)
            return true;
    }
    return false;
}

/* A box for unnamed frames would connect all their callers to all their callees, so each such frame
 * is merged into its caller. */
static void fold_unknown_frames(cg_candidates *c)
{
    cg_id *labels = cg_ids_new(c->stacks.count);
    for (size_t i = 1; i < c->stacks.count; i++) {
        const cg_stack_frame *frame = &c->stacks.items[i];
        labels[i] = c->list.items[frame->node].is_unknown ? labels[frame->parent] : frame->node;
    }
    cg_stacks folded = cg_stacks_relabel(&c->stacks, labels);
    free(c->stacks.items);
    free(labels);
    c->stacks = folded;
}

static void measure_frames(cg_candidates *c)
{
    const cg_stack_frame *frames = c->stacks.items;
    cg_id *depths = CG_NEW(cg_id, c->stacks.count);
    /* By frame: where its stack last went from the user's code into a library, or 0. */
    cg_id *library_call = CG_NEW(cg_id, c->stacks.count);
    for (cg_id i = 1; i < c->stacks.count; i++) {
        cg_candidate *own = &c->list.items[frames[i].node];
        cg_id parent = frames[i].parent;
        own->self += frames[i].cost.self + frames[i].cost.gc;
        depths[i] = depths[parent] + 1;
        own->depth = CG_MIN(own->depth, depths[i]);
        if (own->is_library && parent)
            library_call[i] =
                c->list.items[frames[parent].node].is_library ? library_call[parent] : i;
        if (!library_call[i])
            continue;
        c->list.items[frames[library_call[i]].node].library_call_cost += frames[i].cost.all;
        c->list.items[frames[frames[library_call[i]].parent].node].library_call_cost +=
            frames[i].cost.all;
    }
    free(library_call);
    free(depths);
}

static void note_link(cg_candidates *c, cg_stack_link link)
{
    cg_candidate *caller = &c->list.items[link.from], *callee = &c->list.items[link.to];
    double cost = fabs(link.cost);
    if (caller->is_library == callee->is_library && !caller->is_anonymous)
        callee->is_in_chain |= cost >= CHAIN_SHARE * fmax(fabs(caller->stack), fabs(callee->stack));
    if (!caller->is_library && callee->is_library && cost > callee->from_user) {
        callee->user_caller = link.from;
        callee->from_user = cost;
    }
}

typedef struct {
    const cg_candidates *candidates;
    const cg_graph *graph;
} naming;

static const char *name_of(const naming *names, cg_id candidate)
{
    return names->graph->nodes.items[names->candidates->list.items[candidate].node].name;
}

static int by_name_then_cost(const void *context, cg_id a, cg_id b)
{
    const naming *names = context;
    const cg_candidate *all = names->candidates->list.items;
    int order = strcmp(name_of(names, a), name_of(names, b));
    return order ? order : CG_COMPARE(fabs(all[b].stack), fabs(all[a].stack));
}

/* A name such as run or callback, which a costlier function has too, is easily taken for that one.
 */
static void mark_common_names(cg_candidates *c, const cg_graph *graph)
{
    naming names = {c, graph};
    cg_id *order = cg_ids_in_order(c->list.count, by_name_then_cost, &names);
    for (size_t i = 1; i < c->list.count && !graph->is_split; i++) {
        if (strcmp(name_of(&names, order[i - 1]), name_of(&names, order[i])) == 0)
            c->list.items[order[i]].has_common_name = true;
    }
    free(order);
}

/* How likely the reader is to recognize the name. People know their own functions, the library
 * functions that they call, and those in which threads start. Of a chain of wrappers, they know the
 * outermost best. */
static double value_of_name(const cg_candidate *own)
{
    bool is_internal =
        own->is_library && own->depth > 1 && fabs(own->library_call_cost) < fabs(own->stack) / 2;
    return (is_internal ? OBSCURE_NAME_VALUE : 1) * (own->is_anonymous ? OBSCURE_NAME_VALUE : 1) *
           (own->has_common_name && !own->is_anonymous ? COMMON_NAME_VALUE : 1) *
           (own->is_in_chain ? CHAINED_NAME_VALUE : 1);
}

/* From 0 to 1: how well the estimated stacks agree with the measured cost of the candidate. They
 * leave out recursive calls, so a function deep in a cycle gets too little cost in them, and a box
 * for it would not divide the run as they suggest. */
static double estimate_agreement(const cg_candidate *own, const cg_graph *graph)
{
    double measured = cg_graph_heat_with_gc(graph, &graph->nodes.items[own->node]);
    if (graph->tree || graph->comparison || measured == 0)
        return 1;
    double part = fmin(own->stack / CG_STACKS_PERCENT / measured, 1);
    return part * part;
}

cg_candidates cg_candidates_of(const cg_graph *graph, const cg_stacks *stacks, const bool *eligible,
                               size_t room)
{
    cg_candidates c = {.of_node = cg_ids_new(graph->nodes.count)};
    CG_RESERVE(c.list, 1);
    cg_node_totals *totals = cg_stacks_totals(stacks, graph->nodes.count);
    cg_id_list nodes = {0};
    for (cg_id node = 0; node < graph->nodes.count; node++) {
        if (eligible[node])
            CG_PUSH(nodes, node);
    }
    c.percent = covered_cost(&nodes, totals) / 100;
    list_candidates(&c, graph, &nodes, totals, room);
    mark_common_names(&c, graph);
    c.stacks = cg_stacks_rename(stacks, c.of_node);
    cg_stack_links links = cg_stacks_links(&c.stacks, 1);
    for (size_t i = 0; i < links.count; i++)
        note_link(&c, links.items[i]);
    if (has_unknown(&c)) /* only now, because a stripped program's calls into libraries count */
        fold_unknown_frames(&c);
    measure_frames(&c);
    for (cg_candidate *own = c.list.items; own < c.list.items + c.list.count; own++)
        own->value = value_of_name(own) * estimate_agreement(own, graph);
    cg_free_all((void *[]){totals, nodes.items, links.items}, 3);
    return c;
}

void cg_candidates_free(cg_candidates *candidates)
{
    void *arrays[] = {candidates->list.items, candidates->of_node, candidates->stacks.items};
    cg_free_all(arrays, CG_COUNT(arrays));
}
