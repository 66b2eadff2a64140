#include "cg/choose/gain.h"

#include <math.h>

/* A box's hidden cost is that of its callees that have no box. Its penalty is its square divided by
 * this constant, and twice that for cost that is under no box at all. */
static const double HIDDEN_SCALE_PERCENT = 6;
static const double SELF_WEIGHT = 0.7;
/* The outermost function in a chain of the user's wrappers gains at least this share of its cost,
 * even if a box that is already chosen has the same stacks. */
static const double CHAIN_HEAD_SHARE = 0.05;

/* How one candidate's stacks relate to one box's. */
typedef struct {
    double shared;   /* the cost of the stacks that hold both */
    double taken;    /* the part of the box's hidden cost that lies under the candidate */
    double arriving; /* the cost that would flow along an arrow from the box to the candidate */
} overlap;

typedef struct {
    cg_id candidate; /* CG_NONE for the first box, which stands above all stacks */
    double hidden;
    overlap *with; /* by candidate */
} box;

struct cg_gains {
    const cg_candidates *candidates;
    const cg_stacks *stacks;
    CG_ARRAY(box) boxes;
    cg_id *box_of;     /* by candidate; or CG_NONE */
    cg_id *same_above; /* by frame: the nearest one above it of the same candidate, or 0 */
    cg_id *boxed_at;   /* by frame: the nearest one at or above it that has a box, or 0 */
    double *sums;      /* by frame */
    double *gains;     /* by candidate */
};

static box new_box(const cg_gains *g, cg_id candidate)
{
    return (box){candidate, 0, CG_NEW(overlap, g->candidates->list.count)};
}

static void find_same_above(cg_gains *g)
{
    cg_id *latest = CG_NEW(cg_id, g->candidates->list.count);
    for (cg_id i = 1; i < g->stacks->count; i++) {
        cg_id above = latest[g->stacks->items[i].node];
        while (g->stacks->items[above].end <= i)
            above = g->same_above[above];
        g->same_above[i] = above;
        latest[g->stacks->items[i].node] = i;
    }
    free(latest);
}

cg_gains *cg_gains_new(const cg_candidates *candidates)
{
    const cg_stacks *stacks = &candidates->stacks;
    cg_gains *g = CG_NEW(cg_gains, 1);
    *g = (cg_gains){.candidates = candidates,
                    .stacks = stacks,
                    .box_of = cg_ids_new(candidates->list.count),
                    .same_above = CG_NEW(cg_id, stacks->count),
                    .boxed_at = CG_NEW(cg_id, stacks->count),
                    .sums = CG_NEW(double, stacks->count),
                    .gains = CG_NEW(double, candidates->list.count)};
    CG_PUSH(g->boxes, new_box(g, CG_NONE));
    find_same_above(g);
    return g;
}

void cg_gains_free(cg_gains *g)
{
    if (!g)
        return;
    for (size_t i = 0; i < g->boxes.count; i++)
        free(g->boxes.items[i].with);
    void *arrays[] = {g->boxes.items, g->box_of, g->same_above, g->boxed_at, g->sums, g->gains, g};
    cg_free_all(arrays, CG_COUNT(arrays));
}

bool cg_gains_has_box(const cg_gains *g, cg_id candidate)
{
    return g->box_of[candidate] != CG_NONE;
}

void cg_gains_add_box(cg_gains *g, cg_id candidate)
{
    const cg_stack_frame *frames = g->stacks->items;
    box added = new_box(g, candidate);
    /* For each frame, sum the cost in its subtree that has the candidate on its stack. */
    memset(g->sums, 0, g->stacks->count * sizeof *g->sums);
    for (size_t i = g->stacks->count; --i;) {
        if (frames[i].node == candidate)
            g->sums[i] = frames[i].total;
        g->sums[frames[i].parent] += g->sums[i];
    }
    for (cg_id i = 1, within_until = 0; i < g->stacks->count; i++) {
        if (frames[i].node == candidate)
            cg_stacks_is_outermost(g->stacks, i, &within_until);
        if (!g->same_above[i])
            added.with[frames[i].node].shared += i < within_until ? frames[i].total : g->sums[i];
    }
    g->box_of[candidate] = (cg_id)g->boxes.count;
    CG_PUSH(g->boxes, added);
}

void cg_gains_remove_box(cg_gains *g, cg_id candidate)
{
    cg_id place = g->box_of[candidate];
    free(g->boxes.items[place].with);
    g->boxes.items[place] = g->boxes.items[--g->boxes.count];
    g->box_of[g->boxes.items[place].candidate] = place;
    g->box_of[candidate] = CG_NONE;
}

/* For each frame, sums the cost in its subtree, except what is under a box further down. */
static void add_up_unboxed_costs(cg_gains *g)
{
    const cg_stack_frame *frames = g->stacks->items;
    for (size_t i = 0; i < g->stacks->count; i++)
        g->sums[i] = frames[i].cost.all;
    for (size_t i = g->stacks->count; --i;) {
        if (!cg_gains_has_box(g, frames[i].node))
            g->sums[frames[i].parent] += g->sums[i];
    }
}

static void measure_overlaps(cg_gains *g)
{
    const cg_stack_frame *frames = g->stacks->items;
    const cg_candidates *candidates = g->candidates;
    for (box *b = g->boxes.items; b < g->boxes.items + g->boxes.count; b++) {
        for (size_t i = 0; i < candidates->list.count; i++)
            b->with[i].taken = b->with[i].arriving = 0;
        b->hidden = b->candidate == CG_NONE ? 0 : -candidates->list.items[b->candidate].self;
    }
    add_up_unboxed_costs(g);
    /* Cost with no candidate on its stack is not counted, because no box could show it. */
    g->boxes.items[0].hidden = g->sums[0] - frames[0].cost.all;
    for (cg_id i = 1; i < g->stacks->count; i++) {
        cg_id candidate = frames[i].node, above = g->boxed_at[frames[i].parent];
        g->boxed_at[i] = cg_gains_has_box(g, candidate) ? i : above;
        if (cg_gains_has_box(g, candidate)) {
            g->boxes.items[g->box_of[candidate]].hidden += g->sums[i];
        } else if (g->same_above[i] <= above) {
            box *owner = &g->boxes.items[above ? g->box_of[frames[above].node] : 0];
            owner->with[candidate].taken += g->sums[i];
            owner->with[candidate].arriving += frames[i].total;
        }
    }
}

static double hidden_cost_penalty(const cg_gains *g, double cost)
{
    double percent = cost / g->candidates->percent;
    return percent * percent / HIDDEN_SCALE_PERCENT;
}

/* By how much a box for the candidate would lower the penalties for hidden cost. */
static double division_gain(const cg_gains *g, cg_id candidate)
{
    double gain = 0, taken = 0;
    for (const box *b = g->boxes.items; b < g->boxes.items + g->boxes.count; b++) {
        double left = b->hidden - b->with[candidate].taken;
        gain += (hidden_cost_penalty(g, b->hidden) - hidden_cost_penalty(g, left)) *
                (b->candidate == CG_NONE ? 2 : 1);
        taken += b->with[candidate].taken;
    }
    return fmax(gain - hidden_cost_penalty(g, taken - g->candidates->list.items[candidate].self),
                0);
}

/* How much the candidate's stacks differ from those of the most similar box, in percent. */
static double novelty(const cg_gains *g, cg_id candidate)
{
    const cg_candidate *all = g->candidates->list.items, *own = &all[candidate];
    double least = fabs(own->stack);
    for (const box *b = g->boxes.items + 1; b < g->boxes.items + g->boxes.count; b++) {
        double shared = b->with[candidate].shared;
        least = fmin(least, fabs(own->stack - shared) + fabs(all[b->candidate].stack - shared));
    }
    if (!own->is_in_chain && !own->is_library)
        least = fmax(least, CHAIN_HEAD_SHARE * fabs(own->stack));
    return least / g->candidates->percent;
}

/* 1 if one arrow would bring all its cost. It is less where that takes arrows from several boxes,
 * and less again where the function recurs between boxes, since both tangle the picture. */
static double tidiness(const cg_gains *g, cg_id candidate)
{
    double heaviest = 0, all = 0;
    for (const box *b = g->boxes.items; b < g->boxes.items + g->boxes.count; b++) {
        heaviest = fmax(heaviest, fabs(b->with[candidate].arriving));
        all += fabs(b->with[candidate].arriving);
    }
    double stack = fabs(g->candidates->list.items[candidate].stack);
    return all > 0 ? heaviest / all * fmin(stack / all, 1) : 0;
}

static double gain_of(const cg_gains *g, cg_id candidate)
{
    const cg_candidate *own = &g->candidates->list.items[candidate];
    double tidy = tidiness(g, candidate), novel = novelty(g, candidate);
    /* The user can change a call into a library, so it counts for both ends as self cost does. */
    double self = (fabs(own->self) + fabs(own->library_call_cost) / 2) / g->candidates->percent;
    double structure = division_gain(g, candidate) * sqrt(tidy) + novel * tidy * tidy;
    return own->value * structure + SELF_WEIGHT * self * sqrt(tidy);
}

const double *cg_gains_measure(cg_gains *g)
{
    measure_overlaps(g);
    for (cg_id i = 0; i < g->candidates->list.count; i++)
        g->gains[i] = cg_gains_has_box(g, i) ? 0 : gain_of(g, i);
    return g->gains;
}
