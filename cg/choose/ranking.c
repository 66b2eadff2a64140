#include "cg/choose/ranking.h"

#include <math.h>

/* Choosing a box walks all the frames once. After ALWAYS_AFFORDABLE_BOXES, the choice stops at
 * MOST_BOXES, or when MOST_FRAMES have been walked in all. */
enum { ALWAYS_AFFORDABLE_BOXES = 80, MOST_BOXES = 250, MOST_FRAMES = 20000000 };
enum { HOTTEST = 3 };
static const double LARGE_PERCENT = 8; /* for a call into a library, a thread, or a change */
static const double NEARLY_ALL = 0.97, ALL = 0.9999;

cg_ranking *cg_ranking_new(cg_candidates candidates, size_t room, double least_gain)
{
    cg_ranking *r = CG_NEW(cg_ranking, 1);
    *r = (cg_ranking){.candidates = candidates,
                      .is_required = CG_NEW(bool, candidates.list.count),
                      .is_barred = CG_NEW(bool, candidates.list.count),
                      .room = room,
                      .least_gain = least_gain};
    r->gains = cg_gains_new(&r->candidates);
    for (size_t i = 0; i < candidates.list.count; i++)
        r->is_barred[i] = candidates.list.items[i].is_unknown;
    return r;
}

void cg_ranking_free(cg_ranking *r)
{
    if (!r)
        return;
    cg_gains_free(r->gains);
    cg_candidates_free(&r->candidates);
    cg_free_all((void *[]){r->is_required, r->is_barred, r->chosen.items, r}, 4);
}

static void choose(cg_ranking *r, cg_id candidate)
{
    if (candidate == CG_NONE || r->is_barred[candidate] || cg_gains_has_box(r->gains, candidate))
        return;
    cg_gains_add_box(r->gains, candidate);
    CG_PUSH(r->chosen, candidate);
}

static void drop(cg_ranking *r, size_t place)
{
    cg_gains_remove_box(r->gains, r->chosen.items[place]);
    for (r->chosen.count--; place < r->chosen.count; place++)
        r->chosen.items[place] = r->chosen.items[place + 1];
}

void cg_ranking_add(cg_ranking *r, cg_id node)
{
    choose(r, r->candidates.of_node[node]);
}

void cg_ranking_require(cg_ranking *r, cg_id node)
{
    cg_id candidate = r->candidates.of_node[node];
    if (candidate != CG_NONE)
        r->is_required[candidate] = true;
    choose(r, candidate);
}

bool cg_ranking_requires(const cg_ranking *r, cg_id node)
{
    cg_id candidate = r->candidates.of_node[node];
    return candidate != CG_NONE && r->is_required[candidate];
}

void cg_ranking_bar(cg_ranking *r, cg_id node)
{
    cg_id candidate = r->candidates.of_node[node];
    if (candidate != CG_NONE)
        r->is_barred[candidate] = true;
    for (size_t place = r->chosen.count; place--;) {
        if (r->chosen.items[place] == candidate)
            drop(r, place);
    }
}

/* The child that holds nearly all of this cost, or 0. */
static cg_id main_child(const cg_stacks *stacks, cg_id frame, double cost)
{
    for (cg_id child = frame + 1; child < stacks->items[frame].end;
         child = stacks->items[child].end) {
        if (fabs(stacks->items[child].total) >= NEARLY_ALL * fabs(cost))
            return child;
    }
    return 0;
}

/* Follows the chain of calls that carries nearly all of a tree's cost, and chooses its first
 * function in the user's code, or else the root. If the tree is the whole run, also chooses the
 * deepest named function that still has all the cost. */
static void add_entry(cg_ranking *r, cg_id root)
{
    const cg_stacks *stacks = &r->candidates.stacks;
    const cg_candidate *all = r->candidates.list.items;
    double cost = stacks->items[root].total;
    cg_id first = stacks->items[root].node, last = first;
    for (cg_id frame = root; frame; frame = main_child(stacks, frame, cost)) {
        cg_id candidate = stacks->items[frame].node;
        if (all[first].is_library && !all[candidate].is_library)
            first = candidate;
        if (stacks->items[frame].total / cost >= ALL && !all[candidate].is_anonymous)
            last = candidate;
    }
    choose(r, first);
    if (fabs(cost) >= NEARLY_ALL * 100 * r->candidates.percent &&
        all[last].depth > all[first].depth)
        choose(r, last);
}

static int largest_tree_first(const void *stacks, cg_id a, cg_id b)
{
    const cg_stack_frame *frames = ((const cg_stacks *)stacks)->items;
    int order = CG_COMPARE(fabs(frames[b].total), fabs(frames[a].total));
    return order ? order : CG_COMPARE(frames[a].node, frames[b].node);
}

void cg_ranking_add_entries(cg_ranking *r)
{
    const cg_stacks *stacks = &r->candidates.stacks;
    cg_id_list roots = {0};
    for (cg_id root = 1; root < stacks->count; root = stacks->items[root].end) {
        if (fabs(stacks->items[root].total) >= LARGE_PERCENT * r->candidates.percent)
            CG_PUSH(roots, root);
    }
    cg_ids_sort(roots.items, roots.count, largest_tree_first, stacks);
    for (size_t i = 0; i < roots.count; i++)
        add_entry(r, roots.items[i]);
    free(roots.items);
}

static int most_self_cost_first(const void *candidates, cg_id a, cg_id b)
{
    const cg_candidate *all = candidates;
    return CG_COMPARE(fabs(all[b].self), fabs(all[a].self));
}

void cg_ranking_require_hottest(cg_ranking *r, const cg_comparison *comparison)
{
    const cg_candidate *all = r->candidates.list.items;
    cg_id *order = cg_ids_in_order(r->candidates.list.count, most_self_cost_first, all);
    for (size_t i = 0, taken = 0; i < r->candidates.list.count && taken < HOTTEST; i++) {
        const cg_candidate *own = &all[order[i]];
        if (own->self == 0)
            continue;
        if (comparison && (!comparison->changes[own->node].significant_self ||
                           fabs(own->self) < LARGE_PERCENT * r->candidates.percent))
            continue;
        cg_ranking_require(r, own->node);
        taken++;
    }
    free(order);
}

double cg_ranking_loss_without(cg_ranking *r, cg_id node)
{
    cg_id candidate = r->candidates.of_node[node];
    if (candidate == CG_NONE || !cg_gains_has_box(r->gains, candidate))
        return INFINITY;
    cg_gains_remove_box(r->gains, candidate);
    double loss = cg_gains_of(r->gains, candidate);
    cg_gains_add_box(r->gains, candidate);
    return loss;
}

void cg_ranking_add_library_calls(cg_ranking *r, bool is_required)
{
    for (cg_id i = 0; i < r->candidates.list.count && r->chosen.count < r->room; i++) {
        const cg_candidate *callee = &r->candidates.list.items[i];
        if (callee->from_user < LARGE_PERCENT * r->candidates.percent)
            continue;
        r->is_required[i] |= is_required;
        choose(r, i);
        choose(r, callee->user_caller);
    }
}

/* The candidate with the largest gain, or CG_NONE if none gains enough. A tie goes to the outer
 * function, whose name the reader is likelier to know. */
static cg_id best_candidate(cg_ranking *r)
{
    const cg_candidate *all = r->candidates.list.items;
    const double *gains = cg_gains_measure(r->gains);
    cg_id best = CG_NONE;
    for (cg_id i = 0; i < r->candidates.list.count; i++) {
        if (r->is_barred[i] || gains[i] <= 0)
            continue;
        if (best == CG_NONE || gains[i] > gains[best] ||
            (gains[i] == gains[best] && all[i].depth < all[best].depth))
            best = i;
    }
    double fullness = (double)r->chosen.count / (double)r->room;
    return best != CG_NONE && gains[best] >= r->least_gain * fullness * fullness ? best : CG_NONE;
}

void cg_ranking_resize(cg_ranking *r, size_t count)
{
    while (r->chosen.count > count)
        drop(r, r->chosen.count - 1);
    size_t affordable = CG_MIN(MOST_FRAMES / r->candidates.stacks.count, MOST_BOXES);
    size_t most = CG_MIN(count, CG_MAX(affordable, ALWAYS_AFFORDABLE_BOXES));
    for (cg_id best; r->chosen.count < most && (best = best_candidate(r)) != CG_NONE;)
        choose(r, best);
}
