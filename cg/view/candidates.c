#include "cg/view/candidates.h"

#include <math.h>

#include "cg/view/estimate.h"

enum {
    ORDINARY_ROOM = 30,  /* up to this much room, the floor is 1% */
    MOST_CALLERS = 3000, /* candidates by stack cost */
    MOST_HOT = 300       /* candidates by self cost alone */
};
static const double CHAIN_SHARE = 0.9; /* of its caller's cost, makes a node a mere link */
/* Of a change, the reader wants to know where it arose rather than all that it is made of. */
static const double CHANGE_COARSENESS = 3;
static const double LINK_APPEAL = 0.8, LIBRARY_APPEAL = 0.6, NAMELESS_APPEAL = 0.5;
static const double ROOT_APPEAL = 0.9; /* of a library's function that starts a thread */

/* By node of the graph. */
typedef struct {
    double *self, *stack;
} costs;

static costs costs_in(const cg_stacks *stacks, size_t count)
{
    costs all = {CG_NEW(double, count), CG_NEW(double, count)};
    cg_id *open_end = CG_NEW(cg_id, count);
    for (cg_id i = 1; i < stacks->count; i++) {
        const cg_stack_frame *frame = &stacks->items[i];
        all.self[frame->node] += frame->cost;
        if (cg_stacks_is_outermost(stacks, i, &open_end[frame->node]))
            all.stack[frame->node] += frame->total;
    }
    free(open_end);
    return all;
}

static int largest_first(const void *values, cg_id a, cg_id b)
{
    return CG_COMPARE(fabs(((const double *)values)[b]), fabs(((const double *)values)[a]));
}

/* Noise explains nothing, and so must not be drawn as if it did. */
static bool is_telling(const cg_view *selection, cg_weighing weighing, cg_id node)
{
    if (!selection->kept[node] || weighing != CG_BY_CHANGE)
        return selection->kept[node];
    const cg_change *change = &selection->graph->comparison->changes[node];
    return change->significant_self || change->significant_stack;
}

static void set_scale(cg_candidates *c, const cg_id_list *nodes, costs all, size_t room)
{
    double gained = 0, lost = 0, largest = 0;
    for (size_t i = 0; i < nodes->count; i++) {
        gained += fmax(all.self[nodes->items[i]], 0);
        lost += fmax(-all.self[nodes->items[i]], 0);
        largest = fmax(largest, fabs(all.stack[nodes->items[i]]));
    }
    c->percent = fmax(fmax(gained + lost, largest), 1) / 100;
    c->floor = c->percent * ORDINARY_ROOM / (double)CG_MAX(room, ORDINARY_ROOM);
}

static void keep_largest(bool *kept, cg_id_list *nodes, const double *values, size_t most,
                         double least)
{
    cg_ids_sort(nodes->items, nodes->count, largest_first, values);
    for (size_t i = 0; i < nodes->count && i < most; i++)
        kept[nodes->items[i]] |= fabs(values[nodes->items[i]]) > least;
}

static void note_caller(cg_candidates *c, cg_stack_link link)
{
    cg_candidate *callee = &c->list.items[link.to];
    double cost = fabs(link.cost);
    if (cost > callee->from_caller) {
        callee->caller = link.from;
        callee->from_caller = cost;
    }
    if (cost > callee->from_user && callee->is_library && !c->list.items[link.from].is_library) {
        callee->user_caller = link.from;
        callee->from_user = cost;
    }
}

/* The names that users know are their own, and those of the library functions that they call. In a
 * chain of wrappers it is the first. */
static double appeal_of(const cg_candidates *c, const cg_graph *graph, const cg_candidate *about)
{
    const cg_node *node = &graph->nodes.items[about->node];
    bool is_nameless =
        cg_is_one_of(node->name[0], "([") || cg_span_starts(cg_span_of(node->name), "0x");
    double appeal = is_nameless ? NAMELESS_APPEAL : 1;
    if (node->library && about->from_user < fabs(about->stack) / 2)
        appeal *= about->caller == CG_NONE ? ROOT_APPEAL : LIBRARY_APPEAL;
    if (about->caller == CG_NONE)
        return appeal;
    const cg_candidate *caller = &c->list.items[about->caller];
    bool is_link =
        caller->is_library == node->library &&
        about->from_caller >= CHAIN_SHARE * fmax(fabs(caller->stack), fabs(about->stack));
    return is_link ? appeal * LINK_APPEAL : appeal;
}

static bool only_sorts(const cg_graph *graph)
{
    const cg_profile *profile = graph->profile;
    bool is_flat = profile->family == CG_FAMILY_CONTAINMENT;
    for (size_t i = 0; is_flat && i < profile->copies.count; i++)
        is_flat = profile->copies.items[i].depth <= 2;
    return is_flat;
}

static void study(cg_candidates *c, const cg_graph *graph)
{
    cg_id *depths = CG_NEW(cg_id, c->stacks.count);
    for (size_t i = 1; i < c->stacks.count; i++) {
        cg_stack_frame *frame = &c->stacks.items[i];
        frame->node = c->of_node[frame->node];
        depths[i] = depths[frame->parent] + 1;
        c->list.items[frame->node].depth = CG_MIN(c->list.items[frame->node].depth, depths[i]);
    }
    free(depths);
    cg_stack_links links = cg_stacks_links(&c->stacks, 1);
    for (size_t i = 0; i < links.count; i++)
        note_caller(c, links.items[i]);
    free(links.items);
    for (size_t i = 0; i < c->list.count; i++)
        c->list.items[i].appeal = appeal_of(c, graph, &c->list.items[i]);
}

static void list_kept(cg_candidates *c, const bool *kept, costs all, const cg_graph *graph)
{
    size_t count = graph->nodes.count;
    CG_RESERVE(c->list, 1);
    cg_id *hottest = cg_ids_in_order(count, largest_first, all.self);
    for (size_t i = 0; i < count; i++) {
        cg_id node = hottest[i];
        if (!kept[node])
            continue;
        c->of_node[node] = (cg_id)c->list.count;
        CG_PUSH(c->list,
                (cg_candidate){node, all.self[node], all.stack[node], CG_NONE, CG_NONE,
                               .depth = CG_NONE, .is_library = graph->nodes.items[node].library,
                               .is_recursive = graph->nodes.items[node].recursive});
    }
    free(hottest);
}

cg_candidates cg_candidates_of(const cg_view *selection, cg_weighing weighing, size_t room)
{
    const cg_graph *graph = selection->graph;
    size_t count = graph->nodes.count;
    cg_candidates c = {.of_node = cg_ids_new(count),
                       .only_self_counts = !graph->has_stack || only_sorts(graph)};
    cg_stacks whole = cg_stacks_of(graph, weighing);
    costs all = costs_in(&whole, count);
    cg_id_list nodes = {0};
    for (cg_id node = 0; node < count; node++) {
        if (is_telling(selection, weighing, node))
            CG_PUSH(nodes, node);
    }
    set_scale(&c, &nodes, all, room);
    if (weighing == CG_BY_CHANGE) {
        c.percent *= CHANGE_COARSENESS;
        c.floor *= CHANGE_COARSENESS;
    }
    bool *kept = CG_NEW(bool, count);
    keep_largest(kept, &nodes, all.stack, MOST_CALLERS, c.floor / 2);
    keep_largest(kept, &nodes, all.self, CG_MIN(room + 3, MOST_HOT), 0);
    for (size_t i = 0; weighing == CG_BY_CHANGE && i < graph->comparison->causes.count; i++) {
        cg_id cause = graph->comparison->causes.items[i].node;
        kept[cause] = selection->kept[cause];
    }
    list_kept(&c, kept, all, graph);
    c.stacks = cg_stacks_keep(&whole, kept);
    study(&c, graph);
    cg_free_all((void *[]){whole.items, all.self, all.stack, nodes.items, kept}, 5);
    return c;
}

void cg_candidates_free(cg_candidates *candidates)
{
    void *arrays[] = {candidates->list.items, candidates->of_node, candidates->stacks.items};
    cg_free_all(arrays, CG_COUNT(arrays));
}
