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
    double taken;    /* the part of the box's hidden cost that lies under the candidate */
    double arriving; /* the cost that would flow along an arrow from the box to the candidate */
} overlap;

typedef struct {
    cg_id candidate; /* CG_NONE for the first box, which stands above all stacks */
    double hidden;
    overlap *with;        /* by candidate */
    const double *shared; /* by candidate: the cost of the stacks that hold both */
} box;

/* The overlaps are kept up to date as boxes come and go, by visiting only the frames that a change
 * affects. Costs are whole numbers, so subtracting one exactly undoes adding it. */
struct cg_gains {
    const cg_candidates *candidates;
    const cg_stacks *stacks;
    CG_ARRAY(box) boxes;

    /* By candidate: */
    cg_id *box_of;      /* or CG_NONE */
    cg_id *first_frame; /* or 0 */
    double **shared;    /* NULL until it first gets a box */
    double *gains;

    /* By frame: */
    cg_id *next_same;  /* the next one of the same candidate, or 0 */
    cg_id *same_above; /* the nearest one above it of the same candidate, or 0 */
    cg_id *boxed_at;   /* the nearest one at or above it that has a box, or 0 */
    double *unboxed;   /* the cost in its subtree, except what is under a box further down */
    double *below;     /* working space for find_shared, all 0 between uses */
    bool *is_listed;

    cg_id_list listed; /* the frames being worked on; each comes before its children */
};

bool cg_gains_has_box(const cg_gains *g, cg_id candidate)
{
    return g->box_of[candidate] != CG_NONE;
}

/* ---- Lists of frames */

static void list_frame(cg_gains *g, cg_id frame)
{
    g->is_listed[frame] = true;
    CG_PUSH(g->listed, frame);
}

static void clear_list(cg_gains *g)
{
    while (g->listed.count)
        g->is_listed[g->listed.items[--g->listed.count]] = false;
}

/* Lists the ancestors of a frame that are not listed yet, from `top` downwards. */
static void list_ancestors(cg_gains *g, cg_id frame, cg_id top)
{
    size_t first = g->listed.count;
    while (frame != top && !g->is_listed[g->stacks->items[frame].parent]) {
        frame = g->stacks->items[frame].parent;
        list_frame(g, frame);
    }
    for (size_t end = g->listed.count; first + 1 < end; first++, end--) {
        cg_id outer = g->listed.items[end - 1];
        g->listed.items[end - 1] = g->listed.items[first];
        g->listed.items[first] = outer;
    }
}

/* Lists the frames that a box for the candidate affects: its own, those up to the nearest box, and
 * those down to the next boxes. */
static void list_affected(cg_gains *g, cg_id candidate)
{
    const cg_stack_frame *frames = g->stacks->items;
    for (cg_id own = g->first_frame[candidate]; own; own = g->next_same[own]) {
        if (g->is_listed[own])
            continue;
        list_ancestors(g, own, g->boxed_at[frames[own].parent]);
        for (cg_id i = own; i < frames[own].end;) {
            if (frames[i].node != candidate && g->boxed_at[i] == i)
                i = frames[i].end;
            else
                list_frame(g, i++);
        }
    }
}

/* ---- Overlaps */

/* By candidate, the cost of the stacks that hold both it and the given one. */
static double *find_shared(cg_gains *g, cg_id candidate)
{
    const cg_stack_frame *frames = g->stacks->items;
    double *shared = CG_NEW(double, g->candidates->list.count);
    for (cg_id own = g->first_frame[candidate]; own; own = g->next_same[own]) {
        if (g->same_above[own])
            continue;
        for (cg_id i = own; i < frames[own].end; i++) {
            if (!g->same_above[i])
                shared[frames[i].node] += frames[i].total;
        }
        list_ancestors(g, own, 0);
        g->below[frames[own].parent] += frames[own].total;
    }
    for (size_t at = g->listed.count; at-- > 0;) {
        cg_id i = g->listed.items[at];
        if (i)
            g->below[frames[i].parent] += g->below[i];
        if (i && !g->same_above[i])
            shared[frames[i].node] += g->below[i];
        g->below[i] = 0;
    }
    clear_list(g);
    return shared;
}

/* Adds a frame's costs to the figures of the box at or above it; a `sign` of -1 takes them back. */
static inline void count_frame(cg_gains *g, cg_id i, double sign)
{
    const cg_stack_frame *frames = g->stacks->items;
    cg_id above = g->boxed_at[i];
    box *owner = &g->boxes.items[above ? g->box_of[frames[above].node] : 0];
    if (above == i) {
        owner->hidden += sign * g->unboxed[i];
    } else if (g->same_above[i] <= above) {
        owner->with[frames[i].node].taken += sign * g->unboxed[i];
        owner->with[frames[i].node].arriving += sign * frames[i].total;
    }
}

/* Takes the listed frames out of all sums, before a box is added or removed. */
static void subtract_listed(cg_gains *g)
{
    for (size_t at = 0; at < g->listed.count; at++) {
        cg_id i = g->listed.items[at];
        count_frame(g, i, -1);
        if (g->boxed_at[i] != i)
            g->unboxed[g->stacks->items[i].parent] -= g->unboxed[i];
    }
}

/* Puts the listed frames into the sums for the present boxes, and empties the list. */
static void add_listed(cg_gains *g)
{
    const cg_stack_frame *frames = g->stacks->items;
    for (size_t at = 0; at < g->listed.count; at++) {
        cg_id i = g->listed.items[at];
        g->boxed_at[i] =
            !i || cg_gains_has_box(g, frames[i].node) ? i : g->boxed_at[frames[i].parent];
    }
    for (size_t at = g->listed.count; at-- > 0;) {
        cg_id i = g->listed.items[at];
        count_frame(g, i, 1);
        if (g->boxed_at[i] != i)
            g->unboxed[frames[i].parent] += g->unboxed[i];
    }
    clear_list(g);
}

/* ---- Boxes */

static void append_box(cg_gains *g, cg_id candidate, double own_cost, const double *shared)
{
    CG_PUSH(g->boxes,
            (box){candidate, -own_cost, CG_NEW(overlap, g->candidates->list.count), shared});
}

static void link_same_frames(cg_gains *g)
{
    cg_id *latest = CG_NEW(cg_id, g->candidates->list.count);
    for (cg_id i = 1; i < g->stacks->count; i++) {
        cg_id above = latest[g->stacks->items[i].node];
        if (above)
            g->next_same[above] = i;
        else
            g->first_frame[g->stacks->items[i].node] = i;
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
                    .first_frame = CG_NEW(cg_id, candidates->list.count),
                    .shared = CG_NEW(double *, candidates->list.count),
                    .gains = CG_NEW(double, candidates->list.count),
                    .next_same = CG_NEW(cg_id, stacks->count),
                    .same_above = CG_NEW(cg_id, stacks->count),
                    .boxed_at = CG_NEW(cg_id, stacks->count),
                    .unboxed = CG_NEW(double, stacks->count),
                    .below = CG_NEW(double, stacks->count),
                    .is_listed = CG_NEW(bool, stacks->count)};
    link_same_frames(g);
    /* Cost with no candidate on its stack is not counted, because no box could show it. */
    append_box(g, CG_NONE, stacks->items[0].cost.all, NULL);
    CG_RESERVE(g->listed, stacks->count);
    for (cg_id i = 0; i < stacks->count; i++) {
        g->unboxed[i] = stacks->items[i].cost.all;
        list_frame(g, i);
    }
    add_listed(g);
    return g;
}

void cg_gains_free(cg_gains *g)
{
    if (!g)
        return;
    for (size_t i = 0; i < g->boxes.count; i++)
        free(g->boxes.items[i].with);
    for (size_t i = 0; i < g->candidates->list.count; i++)
        free(g->shared[i]);
    void *arrays[] = {g->boxes.items,
                      g->box_of,
                      g->first_frame,
                      (void *)g->shared,
                      g->gains,
                      g->next_same,
                      g->same_above,
                      g->boxed_at,
                      g->unboxed,
                      g->below,
                      g->is_listed,
                      g->listed.items,
                      g};
    cg_free_all(arrays, CG_COUNT(arrays));
}

void cg_gains_add_box(cg_gains *g, cg_id candidate)
{
    if (!g->shared[candidate])
        g->shared[candidate] = find_shared(g, candidate);
    list_affected(g, candidate);
    subtract_listed(g);
    g->box_of[candidate] = (cg_id)g->boxes.count;
    append_box(g, candidate, g->candidates->list.items[candidate].self, g->shared[candidate]);
    add_listed(g);
}

void cg_gains_remove_box(cg_gains *g, cg_id candidate)
{
    list_affected(g, candidate);
    subtract_listed(g);
    cg_id place = g->box_of[candidate];
    free(g->boxes.items[place].with);
    g->boxes.items[place] = g->boxes.items[--g->boxes.count];
    g->box_of[g->boxes.items[place].candidate] = place;
    g->box_of[candidate] = CG_NONE;
    add_listed(g);
}

/* ---- Gains */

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
        if (b->with[candidate].taken == 0)
            continue;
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
        double shared = b->shared[candidate];
        double difference = fabs(own->stack - shared) + fabs(all[b->candidate].stack - shared);
        least = CG_MIN(least, difference);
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
        heaviest = CG_MAX(heaviest, fabs(b->with[candidate].arriving));
        all += fabs(b->with[candidate].arriving);
    }
    double stack = fabs(g->candidates->list.items[candidate].stack);
    return all > 0 ? heaviest / all * fmin(stack / all, 1) : 0;
}

double cg_gains_of(const cg_gains *g, cg_id candidate)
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
    for (cg_id i = 0; i < g->candidates->list.count; i++)
        g->gains[i] = cg_gains_has_box(g, i) ? 0 : cg_gains_of(g, i);
    return g->gains;
}
