#include "cg/profile/times.h"

#include "cg/base/hash.h"

enum { LEAST_COSTS_TO_COMPACT = 1 << 18 };

cg_cost cg_period_share(cg_period period, cg_cost cost, cg_period span)
{
    if (!cg_period_overlaps(period, span))
        return 0;
    uint64_t from = CG_MAX(period.from_ns, span.from_ns);
    uint64_t until = CG_MIN(period.until_ns, span.until_ns);
    if (from == period.from_ns && until == period.until_ns)
        return cost;
    /* Counting back from the end puts the first unit of the cost at the period's start. */
    uint64_t length = period.until_ns - period.from_ns;
    return cg_cost_share(cost, period.until_ns - from, length) -
           cg_cost_share(cost, period.until_ns - until, length);
}

void cg_times_free(cg_times *times)
{
    free(times->costs.items);
    *times = (cg_times){0};
}

uint64_t cg_times_last_ns(const cg_times *times)
{
    uint64_t last = 0;
    for (size_t i = 0; i < times->costs.count; i++)
        last = CG_MAX(last, cg_period_last_ns(times->costs.items[i].period));
    return CG_MIN(last, times->selected.until_ns - 1);
}

static void lower_resolution(cg_times *times)
{
    uint64_t step = (cg_times_last_ns(times) - times->selected.from_ns) / CG_MOST_TIME_STEPS;
    times->resolution_ns = CG_MAX(times->resolution_ns, 1);
    while (times->resolution_ns <= step / 10)
        times->resolution_ns *= 10;
}

static bool lies_in_one_step(const cg_times *times, cg_period period)
{
    return period.from_ns >= times->selected.from_ns &&
           period.until_ns <= times->selected.until_ns &&
           period.from_ns / times->resolution_ns ==
               cg_period_last_ns(period) / times->resolution_ns;
}

/* Adds up the costs that one copy has in one step of the resolution. */
static void compact(cg_times *times)
{
    lower_resolution(times);
    cg_timed_cost *costs = times->costs.items;
    cg_numbering groups = {0};
    cg_id_list place_of_group = {0};
    size_t kept = 0;
    for (size_t i = 0; i < times->costs.count; i++) {
        if (lies_in_one_step(times, costs[i].period)) {
            /* There are only a few thousand steps, so the low bits tell them apart. */
            cg_id step = (cg_id)(costs[i].period.from_ns / times->resolution_ns);
            cg_id group = cg_numbering_add(&groups, cg_pair(costs[i].copy, step));
            if (group < place_of_group.count) {
                cg_cost *sum = &costs[place_of_group.items[group]].cost;
                *sum = cg_cost_saturating_add(*sum, costs[i].cost);
                continue;
            }
            CG_PUSH(place_of_group, (cg_id)kept);
        }
        costs[kept++] = costs[i];
    }
    times->costs.count = times->count_when_compacted = kept;
    cg_numbering_free(&groups);
    free(place_of_group.items);
}

void cg_times_add(cg_times *times, cg_timed_cost cost)
{
    if (!cost.cost || cost.copy == CG_NONE)
        return;
    CG_PUSH(times->costs, cost);
    if (times->costs.count >= LEAST_COSTS_TO_COMPACT + 2 * times->count_when_compacted)
        compact(times);
}

void cg_times_adopt_limits(cg_times *sum, const cg_times *source)
{
    if (source->costs.count)
        sum->selected = source->selected;
    sum->resolution_ns = CG_MAX(sum->resolution_ns, source->resolution_ns);
}

void cg_times_add_all(cg_times *sum, const cg_times *source)
{
    cg_times_adopt_limits(sum, source);
    for (size_t i = 0; i < source->costs.count; i++)
        cg_times_add(sum, source->costs.items[i]);
}
