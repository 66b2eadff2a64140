#include "cg/view/division.h"

#include <math.h>
#include <string.h>

static const double UNOWNED_WEIGHT = 2; /* what lies under no box is worse than a lump */

typedef struct {
    cg_id candidate; /* CG_NONE for the first box, which holds what no other does */
    double lump;
    double *shared; /* by candidate: the cost of the stacks that hold both */
    double *taken;  /* by candidate: the part of the lump that lies under it */
} box;

struct cg_division {
    const cg_candidates *candidates;
    const cg_stacks *stacks;
    CG_ARRAY(box) boxes;
    cg_id *box_of;     /* by candidate; or CG_NONE */
    cg_id *same_above; /* by frame: the nearest one above it of the same candidate, or 0 */
    cg_id *boxed_at;   /* by frame: the nearest one at or above it that has a box, or 0 */
    double *sums;      /* by frame */
    cg_help *help;
};

static box new_box(const cg_division *d, cg_id candidate)
{
    size_t count = d->candidates->list.count;
    return (box){candidate, 0, CG_NEW(double, count), CG_NEW(double, count)};
}

cg_division *cg_division_new(const cg_candidates *candidates)
{
    const cg_stacks *stacks = &candidates->stacks;
    cg_division *d = CG_NEW(cg_division, 1);
    *d = (cg_division){candidates,
                       stacks,
                       .box_of = cg_ids_new(candidates->list.count),
                       .same_above = CG_NEW(cg_id, stacks->count),
                       .boxed_at = CG_NEW(cg_id, stacks->count),
                       .sums = CG_NEW(double, stacks->count),
                       .help = CG_NEW(cg_help, candidates->list.count)};
    CG_PUSH(d->boxes, new_box(d, CG_NONE));
    cg_id *latest = CG_NEW(cg_id, candidates->list.count);
    for (cg_id i = 1; i < stacks->count; i++) {
        cg_id above = latest[stacks->items[i].node];
        while (stacks->items[above].end <= i)
            above = d->same_above[above];
        d->same_above[i] = above;
        latest[stacks->items[i].node] = i;
    }
    free(latest);
    return d;
}

void cg_division_free(cg_division *d)
{
    if (!d)
        return;
    for (size_t i = 0; i < d->boxes.count; i++) {
        free(d->boxes.items[i].shared);
        free(d->boxes.items[i].taken);
    }
    void *arrays[] = {d->boxes.items, d->box_of, d->same_above, d->boxed_at, d->sums, d->help, d};
    cg_free_all(arrays, CG_COUNT(arrays));
}

size_t cg_division_count(const cg_division *d)
{
    return d->boxes.count - 1;
}

bool cg_division_has(const cg_division *d, cg_id candidate)
{
    return d->box_of[candidate] != CG_NONE;
}

void cg_division_add(cg_division *d, cg_id candidate)
{
    const cg_stack_frame *frames = d->stacks->items;
    box added = new_box(d, candidate);
    /* The sums are of what lies under the candidate, in each subtree. */
    memset(d->sums, 0, d->stacks->count * sizeof *d->sums);
    for (size_t i = d->stacks->count; --i;) {
        if (frames[i].node == candidate)
            d->sums[i] = frames[i].total;
        d->sums[frames[i].parent] += d->sums[i];
    }
    for (cg_id i = 1, within_until = 0; i < d->stacks->count; i++) {
        if (frames[i].node == candidate)
            cg_stacks_is_outermost(d->stacks, i, &within_until);
        if (!d->same_above[i])
            added.shared[frames[i].node] += i < within_until ? frames[i].total : d->sums[i];
    }
    d->box_of[candidate] = (cg_id)d->boxes.count;
    CG_PUSH(d->boxes, added);
}

void cg_division_remove(cg_division *d, cg_id candidate)
{
    cg_id place = d->box_of[candidate];
    free(d->boxes.items[place].shared);
    free(d->boxes.items[place].taken);
    d->boxes.items[place] = d->boxes.items[--d->boxes.count];
    d->box_of[d->boxes.items[place].candidate] = place;
    d->box_of[candidate] = CG_NONE;
}

static void measure_lumps(cg_division *d)
{
    const cg_stack_frame *frames = d->stacks->items;
    for (box *b = d->boxes.items; b < d->boxes.items + d->boxes.count; b++) {
        memset(b->taken, 0, d->candidates->list.count * sizeof *b->taken);
        b->lump = b->candidate == CG_NONE ? 0 : -d->candidates->list.items[b->candidate].self;
    }
    /* The sums are of what lies in each subtree, but under no box within it. */
    for (size_t i = 0; i < d->stacks->count; i++)
        d->sums[i] = frames[i].cost;
    for (size_t i = d->stacks->count; --i;) {
        if (!cg_division_has(d, frames[i].node))
            d->sums[frames[i].parent] += d->sums[i];
    }
    d->boxes.items[0].lump = d->sums[0];
    for (cg_id i = 1; i < d->stacks->count; i++) {
        cg_id candidate = frames[i].node, above = d->boxed_at[frames[i].parent];
        d->boxed_at[i] = cg_division_has(d, candidate) ? i : above;
        if (cg_division_has(d, candidate))
            d->boxes.items[d->box_of[candidate]].lump += d->sums[i];
        else if (d->same_above[i] <= above)
            d->boxes.items[above ? d->box_of[frames[above].node] : 0].taken[candidate] +=
                d->sums[i];
    }
}

static double weight_of(const cg_division *d, double lump)
{
    double percent = fabs(lump) / d->candidates->percent;
    return percent * sqrt(percent);
}

static cg_help help_of(const cg_division *d, cg_id candidate)
{
    const cg_candidate *all = d->candidates->list.items, *about = &all[candidate];
    double relief = 0, taken = 0, most_taken = 0, lump = 0, largest = 0, novel = fabs(about->stack);
    for (const box *b = d->boxes.items; b < d->boxes.items + d->boxes.count; b++) {
        double part = b->taken[candidate], shared = b->shared[candidate];
        if (part != 0) {
            relief += (weight_of(d, b->lump) - weight_of(d, b->lump - part)) *
                      (b->candidate == CG_NONE ? UNOWNED_WEIGHT : 1);
            taken += part;
            most_taken = fmax(most_taken, fabs(part));
            lump = fmax(lump, fabs(b->lump));
        }
        if (b->candidate == CG_NONE)
            continue;
        double stack = all[b->candidate].stack;
        novel = fmin(novel, fabs(about->stack - shared) + fabs(stack - shared));
        if (fabs(stack) <= fabs(about->stack))
            largest = fmax(largest, fabs(shared));
    }
    double gathered = fmax(fmin(novel, fabs(about->stack - taken) - largest), 0);
    double percent = d->candidates->percent;
    return (cg_help){.relief = relief - weight_of(d, taken - about->self),
                     .lump = lump / percent,
                     .novel = novel / percent,
                     .largest_below = largest / percent,
                     .spread = fabs(taken) > most_taken ? 1 - most_taken / fabs(taken) : 0,
                     .gathered = gathered / percent};
}

const cg_help *cg_division_help(cg_division *d)
{
    measure_lumps(d);
    for (cg_id i = 0; i < d->candidates->list.count; i++)
        d->help[i] = cg_division_has(d, i) ? (cg_help){0} : help_of(d, i);
    return d->help;
}
