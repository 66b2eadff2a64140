#include "formats/gprof/share.h"

#include "cg/profile/links.h"

typedef struct {
    cg_profile *profile;
    cg_components components;
    cg_id *arcs;    /* sorted so that a callee's arcs come before its caller's */
    cg_cost *calls; /* by component: those from outside it */
} sharing;

static int by_caller(const void *context, cg_id a, cg_id b)
{
    const sharing *work = context;
    const cg_arc *arcs = work->profile->arcs.items;
    return CG_COMPARE(work->components.of[arcs[a].from], work->components.of[arcs[b].from]);
}

/* Sets a cell to what these calls from one copy to another cost, and returns that. */
static cg_cost weigh(const sharing *work, const cg_cost *totals, cg_arc ends, cg_cost calls,
                     cg_column *column, cg_id at)
{
    cg_id callee = work->components.of[ends.to];
    bool is_inside = callee == work->components.of[ends.from];
    cg_cost all = work->calls[callee];
    cg_cost cost = is_inside || !all ? 0 : cg_cost_share(totals[callee], CG_MIN(calls, all), all);
    cg_column_mark(column, at, is_inside ? CG_MARK_UNKNOWN : CG_MARK_ESTIMATE);
    cg_column_add(column, at, cost);
    return cost;
}

static void share_metric(const sharing *work, cg_metric *metric)
{
    const cg_profile *profile = work->profile;
    const cg_id *component_of = work->components.of;
    cg_cost *totals = CG_NEW(cg_cost, work->components.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        totals[component_of[copy]] += cg_column_value(&metric->self, copy);
    cg_column_free(&metric->arc);
    metric->arc = (cg_column){0};
    for (size_t i = 0; i < profile->arcs.count; i++) {
        cg_id id = work->arcs[i];
        cg_arc arc = profile->arcs.items[id];
        totals[component_of[arc.from]] +=
            weigh(work, totals, arc, cg_column_value(&profile->arc_calls, id), &metric->arc, id);
    }
    for (cg_id id = 0; id < profile->sites.count; id++) {
        const cg_site *site = &profile->sites.items[id];
        if (site->callee != CG_NONE)
            weigh(work, totals, (cg_arc){.from = site->copy, .to = site->callee},
                  cg_column_value(&profile->site_calls, id), &metric->site, id);
    }
    free(totals);
}

void cg_gprof_share_costs(cg_profile *profile)
{
    cg_links links = cg_links_of_copies(profile, CG_TO_CALLEES);
    sharing work = {.profile = profile, .components = cg_components_of(&links)};
    work.arcs = cg_ids_in_order(profile->arcs.count, by_caller, &work);
    work.calls = CG_NEW(cg_cost, work.components.count);
    for (cg_id id = 0; id < profile->arcs.count; id++) {
        cg_id callee = work.components.of[profile->arcs.items[id].to];
        if (callee != work.components.of[profile->arcs.items[id].from])
            work.calls[callee] = cg_cost_saturating_add(work.calls[callee],
                                                        cg_column_value(&profile->arc_calls, id));
    }
    for (size_t i = 0; i < profile->metrics.count; i++)
        share_metric(&work, &profile->metrics.items[i]);
    free(work.arcs);
    free(work.calls);
    cg_components_free(&work.components);
    cg_links_free(&links);
}
