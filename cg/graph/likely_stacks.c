#include "cg/graph/likely_stacks.h"

#include <math.h>

#include "cg/profile/call_order.h"

/* The number of possible stacks can grow exponentially. So a cost that is smaller than this part of
 * the run, or that has been passed up through this many callers, is not divided further: it follows
 * the heaviest arcs to an entry. */
static const double LEAST_SHARED_PART = 1.0 / 4000;
enum { MOST_SHARED_DEPTH = 64 };

/* A part of one copy's cost, on its way up to an entry. */
typedef struct {
    cg_id copy;
    cg_id below; /* the callee's piece that this one is a share of, or CG_NONE */
    unsigned depth;
    double cost;
} piece;

typedef struct {
    cg_stack_receiver receiver;
    const cg_profile *profile;
    const cg_id *node_of;
    const cg_flows *flows;
    cg_links callers;
    double least_shared;
    CG_ARRAY(piece) pieces;
    /* These depend on whether self cost or garbage collection is being shared. */
    bool is_gc;
    const double *along;   /* by arc */
    double *entering;      /* by copy: the sum of the flows along its incoming non-recursive arcs */
    cg_id *heaviest_frame; /* by copy: the last frame of its heaviest path from an entry */
} estimator;

static cg_id enter(estimator *work, cg_id parent, cg_id copy)
{
    return work->receiver.enter(work->receiver.context, parent, work->node_of[copy]);
}

/* The cost that flows along a link, or 0 if the link is a recursive call. */
static double flow_along(const estimator *work, cg_id link)
{
    cg_id arc = work->callers.arc[link];
    bool leads_down = cg_flows_lead_down(work->flows, &work->profile->arcs.items[arc]);
    return leads_down ? work->along[arc] : 0;
}

/* Returns the caller from which most cost flows, or CG_NONE for an entry. Also sets `entering`. */
static cg_id heaviest_caller(estimator *work, cg_id copy)
{
    const cg_id *node_of = work->node_of;
    cg_id best = CG_NONE;
    double most = 0;
    work->entering[copy] = 0;
    for (cg_id link = work->callers.first[copy]; link < work->callers.first[copy + 1]; link++) {
        cg_id caller = work->callers.target[link];
        double flow = flow_along(work, link);
        work->entering[copy] += flow;
        if (flow > most || (flow == most && best != CG_NONE && node_of[caller] < node_of[best])) {
            best = caller;
            most = flow;
        }
    }
    return best;
}

static void enter_heaviest_paths(estimator *work)
{
    size_t count = work->callers.count;
    cg_id *order = cg_places_in_order(work->flows->place, count); /* the copies, callers first */
    for (size_t i = 0; i < count; i++) {
        cg_id caller = heaviest_caller(work, order[i]);
        work->heaviest_frame[order[i]] =
            enter(work, caller == CG_NONE ? 0 : work->heaviest_frame[caller], order[i]);
    }
    free(order);
}

/* Adds a piece for each caller. Returns the cost that was not passed on: the shares that are too
 * small to follow, or all of it if the copy is an entry. */
static double share_among_callers(estimator *work, cg_id index)
{
    piece whole = work->pieces.items[index];
    double left = whole.cost, entering = work->entering[whole.copy];
    const cg_id *first = &work->callers.first[whole.copy];
    for (cg_id link = first[0]; entering > 0 && link < first[1]; link++) {
        double share = trunc(whole.cost * (flow_along(work, link) / entering));
        if (fabs(share) <= work->least_shared)
            continue;
        CG_PUSH(work->pieces, (piece){work->callers.target[link], index, whole.depth + 1, share});
        left -= share;
    }
    return left;
}

/* Charges a cost to one stack: the heaviest path from an entry to the piece's copy, followed by the
 * copies through which the piece was passed up. */
static void charge(estimator *work, cg_id index, double cost)
{
    const piece *at = &work->pieces.items[index];
    cg_id frame = work->heaviest_frame[at->copy];
    while (at->below != CG_NONE) {
        at = &work->pieces.items[at->below];
        frame = enter(work, frame, at->copy);
    }
    work->receiver.charge(work->receiver.context, frame, work->node_of[at->copy], cost,
                          work->is_gc);
}

static void share_cost(estimator *work, cg_id copy, double cost)
{
    work->pieces.count = 0;
    CG_PUSH(work->pieces, (piece){copy, CG_NONE, 0, round(cost)});
    for (cg_id i = 0; i < work->pieces.count; i++) {
        double left = work->pieces.items[i].cost;
        if (fabs(left) > work->least_shared && work->pieces.items[i].depth < MOST_SHARED_DEPTH)
            left = share_among_callers(work, i);
        if (left != 0)
            charge(work, i, left);
    }
}

static void share_self_costs(estimator *work, const cg_metric *metric, double unit_value)
{
    work->along = work->flows->along;
    enter_heaviest_paths(work);
    for (cg_id copy = 0; copy < work->callers.count; copy++) {
        if (!cg_copy_is_collector(metric, copy))
            share_cost(work, copy, (double)cg_column_value(&metric->self, copy) * unit_value);
    }
}

static void share_gc(estimator *work, double unit_value)
{
    work->is_gc = true;
    work->along = work->flows->gc_along;
    enter_heaviest_paths(work);
    for (cg_id copy = 0; copy < work->callers.count; copy++)
        share_cost(work, copy, work->flows->own_gc[copy] * unit_value);
}

void cg_likely_stacks(const cg_profile *profile, const cg_id *node_of, const cg_metric *metric,
                      const cg_flows *flows, double unit_value, cg_stack_receiver receiver)
{
    estimator work = {.receiver = receiver,
                      .profile = profile,
                      .node_of = node_of,
                      .flows = flows,
                      .callers = cg_links_of_copies(profile, CG_TO_CALLERS),
                      .least_shared = LEAST_SHARED_PART * fabs(unit_value) * (double)metric->total,
                      .entering = CG_NEW(double, profile->copies.count),
                      .heaviest_frame = CG_NEW(cg_id, profile->copies.count)};
    share_self_costs(&work, metric, unit_value);
    if (profile->has_gc)
        share_gc(&work, unit_value);
    cg_links_free(&work.callers);
    cg_free_all((void *[]){work.entering, work.heaviest_frame, work.pieces.items}, 3);
}
