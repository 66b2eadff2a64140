#include "cg/view/chooser.h"

#include <math.h>

#include "cg/view/worth.h"

enum {
    HOTTEST = 3,
    MOST_RESTARTS = 2,
    /* Choosing a node is a walk of the stacks; so many frames may be walked in all. */
    FEWEST_DIVIDING = 80,
    MOST_DIVIDING = 250,
    MOST_FRAMES = 20000000
};
static const double LEAST_LIBRARY_CALL = 8; /* in the candidates' percent */
static const double ALL_SHARE = 0.9999;     /* is all, but for rounding */
static const double ENTRY_SHARE = 0.9;      /* of the largest tree */

static void choose(cg_chooser *c, cg_id candidate)
{
    if (cg_division_has(c->division, candidate))
        return;
    cg_division_add(c->division, candidate);
    CG_PUSH(c->chosen, candidate);
}

static void need(cg_chooser *c, cg_id candidate)
{
    if (candidate == CG_NONE)
        return;
    c->is_needed[candidate] = true;
    choose(c, candidate);
}

static void drop(cg_chooser *c, size_t place)
{
    cg_division_remove(c->division, c->chosen.items[place]);
    for (c->chosen.count--; place < c->chosen.count; place++)
        c->chosen.items[place] = c->chosen.items[place + 1];
}

/* Of the nodes that hold the largest tree, the one with the best name; and the last that holds all
 * of it, such as main or the one that -focus named. */
static void choose_entries(cg_chooser *c)
{
    const cg_candidate *all = c->candidates.list.items;
    double largest = 0;
    for (size_t i = 0; i < c->candidates.list.count; i++) {
        if (all[i].depth == 1 && all[i].stack != all[i].self)
            largest = fmax(largest, fabs(all[i].stack));
    }
    cg_id first = CG_NONE, last = CG_NONE;
    for (cg_id i = 0; largest > 0 && i < c->candidates.list.count; i++) {
        if (fabs(all[i].stack) < ENTRY_SHARE * largest || all[i].stack == all[i].self)
            continue;
        if (first == CG_NONE || all[i].appeal > all[first].appeal ||
            (all[i].appeal == all[first].appeal && all[i].depth < all[first].depth))
            first = i;
        double whole = all[i].is_library ? 100 * c->candidates.percent : largest;
        if (all[i].stack >= ALL_SHARE * whole &&
            (last == CG_NONE || all[i].depth > all[last].depth))
            last = i;
    }
    if (first != CG_NONE)
        choose(c, first);
    if (last != CG_NONE && !c->candidates.only_self_counts)
        choose(c, last);
}

/* These are the calls that the user can change. */
static void need_library_calls(cg_chooser *c)
{
    for (cg_id i = 0; i < c->candidates.list.count && c->chosen.count < FEWEST_DIVIDING; i++) {
        const cg_candidate *callee = &c->candidates.list.items[i];
        if (callee->from_user < LEAST_LIBRARY_CALL * c->candidates.percent)
            continue;
        need(c, i);
        choose(c, callee->user_caller);
    }
}

static void need_hottest(cg_chooser *c, cg_weighing weighing)
{
    size_t taken = 0;
    for (cg_id i = 0; i < c->candidates.list.count && taken < HOTTEST; i++) {
        const cg_candidate *about = &c->candidates.list.items[i];
        bool is_hot = weighing == CG_BY_CHANGE
                          ? c->graph->comparison->changes[about->node].significant_self
                          : about->self > 0;
        if (is_hot)
            need(c, i);
        taken += is_hot;
    }
}

void cg_chooser_start(cg_chooser *c, const cg_view *selection, cg_weighing weighing, size_t room,
                      bool context)
{
    *c = (cg_chooser){selection->graph, .candidates = cg_candidates_of(selection, weighing, room)};
    c->is_needed = CG_NEW(bool, c->candidates.list.count);
    c->is_barred = CG_NEW(bool, c->candidates.list.count);
    c->division = cg_division_new(&c->candidates);
    for (size_t i = 0; weighing == CG_BY_CHANGE && i < c->graph->comparison->causes.count; i++)
        need(c, c->candidates.of_node[c->graph->comparison->causes.items[i].node]);
    need_hottest(c, weighing);
    choose_entries(c);
    if (!c->candidates.only_self_counts && !context)
        need_library_calls(c);
    c->started_count = c->chosen.count;
}

void cg_chooser_free(cg_chooser *c)
{
    cg_division_free(c->division);
    cg_candidates_free(&c->candidates);
    cg_free_all((void *[]){c->is_needed, c->is_barred, c->chosen.items}, 3);
}

void cg_chooser_resize(cg_chooser *c, size_t count)
{
    while (c->chosen.count > count)
        drop(c, c->chosen.count - 1);
    size_t affordable = CG_MIN(MOST_FRAMES / c->candidates.stacks.count, MOST_DIVIDING);
    size_t most = CG_MIN(count, CG_MAX(affordable, FEWEST_DIVIDING));
    while (c->chosen.count < most) {
        cg_id best = cg_worth_find_best(&c->candidates, c->division, c->is_barred);
        if (best == CG_NONE)
            return;
        choose(c, best);
    }
}

static cg_id candidate_of(const cg_chooser *c, cg_id node)
{
    return c->candidates.of_node ? c->candidates.of_node[node] : CG_NONE;
}

void cg_chooser_add(cg_chooser *c, cg_id node)
{
    if (candidate_of(c, node) != CG_NONE)
        choose(c, candidate_of(c, node));
}

bool cg_chooser_needs(const cg_chooser *c, cg_id node)
{
    return candidate_of(c, node) != CG_NONE && c->is_needed[candidate_of(c, node)];
}

void cg_chooser_bar(cg_chooser *c, cg_id node)
{
    cg_id candidate = candidate_of(c, node);
    if (candidate == CG_NONE)
        return;
    c->is_barred[candidate] = true;
    size_t place = 0;
    while (place < c->chosen.count && c->chosen.items[place] != candidate)
        place++;
    if (place == c->chosen.count)
        return;
    drop(c, place);
    c->started_count -= place < c->started_count;
    if (c->barred_count++ < MOST_RESTARTS)
        cg_chooser_resize(c, CG_MIN(CG_MAX(place, c->started_count), c->chosen.count));
}
