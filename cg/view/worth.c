/* Costs here are in the candidates' percent, and worth is in the units of a lump's weight. */
#include "cg/view/worth.h"

#include <math.h>

enum { FEW_BOXES = 16, LONGEST_CHAIN = 32 };
static const double SELF_WORTH = 0.5, GATHERING_WORTH = 0.7; /* of each percent */
static const double RECURSIVE_PART = 0.3;
static const double LEAST_WORTH = 2.5, LEAST_SELF = 2; /* in floors */
static const double LARGE_LUMP = 10;                   /* is cut even into pieces under the floor */
static const double NOVEL_SHARE = 0.3;   /* of its cost, makes a node more than a link in a chain */
static const double SIMILAR_SHARE = 0.8; /* of a caller's cost */

typedef struct {
    const cg_candidates *candidates;
    const cg_division *division;
    const cg_help *help;
    const bool *is_barred;
} judge;

/* A function gathers the boxes below it, unless it does so for many callers, as a dispatcher does.
 * A library's function, such as malloc, can gather those callers instead. */
static double gathered_by(const cg_candidate *about, cg_help help)
{
    double loyalty =
        about->caller == CG_NONE ? 1 : fmin(about->from_caller / fabs(about->stack), 1);
    double callers = about->is_library ? fmin(help.largest_below, help.novel) * help.spread : 0;
    /* The members of a cycle all gather the same boxes. */
    return fmax(help.gathered * loyalty * loyalty, callers) *
           (about->is_recursive ? RECURSIVE_PART : 1);
}

static double worth_by_self(const judge *j, cg_id candidate)
{
    const cg_candidate *about = &j->candidates->list.items[candidate];
    cg_help help = j->help[candidate];
    double percent = j->candidates->percent, self = fabs(about->self) / percent;
    double worth = self * (1 + help.lump / 100) + 2 * gathered_by(about, help) * about->appeal;
    bool is_enough =
        worth >= j->candidates->floor / percent / 2 || (self > 0 && help.lump >= LARGE_LUMP);
    return is_enough ? worth : 0;
}

static double worth_by_stack(const judge *j, cg_id candidate)
{
    const cg_candidate *about = &j->candidates->list.items[candidate];
    cg_help help = j->help[candidate];
    double percent = j->candidates->percent, floor = j->candidates->floor / percent;
    double self = fabs(about->self) / percent, stack = fabs(about->stack) / percent;
    /* A second link of a chain only peels a little off the first. */
    double relief = fmax(help.relief, 0) * fmin(help.novel / (NOVEL_SHARE * stack), 1);
    double worth =
        (relief + GATHERING_WORTH * gathered_by(about, help)) * about->appeal + SELF_WORTH * self;
    bool cuts_lump = help.lump >= LARGE_LUMP && stack >= floor / 4;
    if (worth >= LEAST_WORTH * floor && stack >= floor)
        return worth;
    if (self >= LEAST_SELF * floor || cuts_lump)
        return worth;
    /* With room to spare come the heads of chains in the user's code, and then crumbs. */
    bool is_spare = about->appeal == 1 || help.lump >= LARGE_LUMP;
    return is_spare && cg_division_count(j->division) < FEW_BOXES ? stack / 1e4 : 0;
}

/* 0 if it is not worth a box. */
static double worth_of(const judge *j, cg_id candidate)
{
    double stack = fabs(j->candidates->list.items[candidate].stack);
    if (cg_division_has(j->division, candidate) || j->is_barred[candidate] || stack == 0 ||
        (stack < j->candidates->floor && j->help[candidate].lump < LARGE_LUMP))
        return 0;
    return j->candidates->only_self_counts ? worth_by_self(j, candidate)
                                           : worth_by_stack(j, candidate);
}

/* Where one call leads to much the same cost, the name that the reader knows is higher up. */
static cg_id head_of_chain(const judge *j, cg_id start)
{
    const cg_candidate *all = j->candidates->list.items;
    double stack = fabs(all[start].stack), least = worth_of(j, start) / 2;
    if (j->candidates->only_self_counts || fabs(all[start].self) > stack / 3)
        return start;
    cg_id best = start;
    for (cg_id at = start, step = 0; step < LONGEST_CHAIN; step++) {
        cg_id above = all[at].caller;
        if (above == CG_NONE || cg_division_has(j->division, above) ||
            all[at].from_caller < SIMILAR_SHARE * fmax(fabs(all[above].stack), stack))
            break;
        at = above;
        if (all[at].appeal >= all[best].appeal && worth_of(j, at) >= least)
            best = at;
    }
    return best;
}

cg_id cg_worth_find_best(const cg_candidates *candidates, cg_division *division,
                         const bool *is_barred)
{
    judge j = {candidates, division, cg_division_help(division), is_barred};
    const cg_candidate *all = candidates->list.items;
    cg_id best = CG_NONE;
    double most = 0;
    for (cg_id i = 0; i < candidates->list.count; i++) {
        double worth = worth_of(&j, i);
        if (worth > most || (best != CG_NONE && worth == most && all[i].depth < all[best].depth)) {
            best = i;
            most = worth;
        }
    }
    return best == CG_NONE ? CG_NONE : head_of_chain(&j, best);
}
