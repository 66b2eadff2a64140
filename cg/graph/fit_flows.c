#include "cg/graph/fit_flows.h"

#include <math.h>

enum { FITTING_ROUNDS = 40, GUESSING_ROUNDS = 3 };
/* What a caller is assumed to cost, as a share of the run, when nothing shows that it ran. */
static const double ASSUMED_SHARE = 1e-4;

/* Estimates the costs of the non-recursive arcs by iterative proportional fitting. They are scaled
 * alternately so that the arcs out of each copy add up to its callees' cost, and the arcs into it
 * to its stack cost. */
typedef struct {
    const cg_flow_problem *problem;
    cg_id_list forward_arcs, recursive_arcs;
    bool *is_on_cycle;          /* by copy */
    double *entering, *leaving; /* by copy */
    bool outflow_is_exact;      /* otherwise it is only the most that can leave */
    double *flow;               /* by arc */
    double *sums;               /* by copy */
} fitting;

static const cg_arc *arc_at(const fitting *fit, cg_id id)
{
    return &fit->problem->profile->arcs.items[id];
}

static double upper_bound(const fitting *fit, cg_id id)
{
    return fmin(fit->leaving[arc_at(fit, id)->from], fit->entering[arc_at(fit, id)->to]);
}

/* Sets each copy's sum to the flow along its outgoing, or incoming, non-recursive arcs. */
static void sum_flows(fitting *fit, cg_direction direction)
{
    memset(fit->sums, 0, fit->problem->profile->copies.count * sizeof *fit->sums);
    for (size_t i = 0; i < fit->forward_arcs.count; i++) {
        const cg_arc *arc = arc_at(fit, fit->forward_arcs.items[i]);
        fit->sums[direction == CG_TO_CALLEES ? arc->from : arc->to] +=
            fit->flow[fit->forward_arcs.items[i]];
    }
}

/* Under recursion one sample can pass through several callees of a copy, or leave it by a recursive
 * call. The sum is then unknown, and each arc is only kept within its bound. */
static void scale_to_callers(fitting *fit)
{
    sum_flows(fit, CG_TO_CALLEES);
    for (size_t i = 0; i < fit->forward_arcs.count; i++) {
        cg_id id = fit->forward_arcs.items[i], caller = arc_at(fit, id)->from;
        bool is_excess = fit->sums[caller] > fit->leaving[caller];
        if (fit->sums[caller] > 0 && !fit->is_on_cycle[caller] &&
            (is_excess || fit->outflow_is_exact))
            fit->flow[id] *= fit->leaving[caller] / fit->sums[caller];
        fit->flow[id] = fmin(fit->flow[id], upper_bound(fit, id));
    }
}

static void scale_to_callees(fitting *fit)
{
    sum_flows(fit, CG_TO_CALLERS);
    for (size_t i = 0; i < fit->forward_arcs.count; i++) {
        cg_id id = fit->forward_arcs.items[i], callee = arc_at(fit, id)->to;
        if (fit->sums[callee] > 0)
            fit->flow[id] *= fit->entering[callee] / fit->sums[callee];
    }
}

/* Afterwards each copy's sum is the flow along its outgoing non-recursive arcs. */
static void fit_arcs(fitting *fit)
{
    for (size_t i = 0; i < fit->forward_arcs.count; i++)
        fit->flow[fit->forward_arcs.items[i]] = upper_bound(fit, fit->forward_arcs.items[i]);
    for (int round = 0; round < FITTING_ROUNDS; round++) {
        scale_to_callers(fit);
        scale_to_callees(fit);
    }
    sum_flows(fit, CG_TO_CALLEES);
}

/* Gives a copy's recursive calls whatever cost of its callees the other arcs do not account for. */
static void fill_recursive_calls(fitting *fit)
{
    double *bounds = CG_NEW(double, fit->problem->profile->copies.count);
    for (size_t i = 0; i < fit->recursive_arcs.count; i++)
        bounds[arc_at(fit, fit->recursive_arcs.items[i])->from] +=
            upper_bound(fit, fit->recursive_arcs.items[i]);
    for (size_t i = 0; i < fit->recursive_arcs.count; i++) {
        cg_id id = fit->recursive_arcs.items[i], caller = arc_at(fit, id)->from;
        double rest = fit->leaving[caller] - fit->sums[caller];
        if (rest > 0 && bounds[caller] > 0)
            fit->flow[id] = upper_bound(fit, id) * fmin(rest / bounds[caller], 1);
    }
    free(bounds);
}

static void fit_stack_costs(fitting *fit, cg_flows *flows)
{
    const cg_metric *metric = fit->problem->metric;
    for (cg_id copy = 0; copy < fit->problem->profile->copies.count; copy++) {
        fit->entering[copy] = (double)cg_column_value(&metric->stack, copy);
        double self = (double)cg_column_value(&metric->self, copy);
        fit->leaving[copy] = fmax(fit->entering[copy] - self, 0);
    }
    fit->outflow_is_exact = true;
    fit->flow = flows->along;
    fit_arcs(fit);
    fill_recursive_calls(fit);
}

/* The profile gives garbage collection only including callees. A copy's own part is therefore what
 * flows into it minus what flows out. Recursion counts some twice, so the last step scales the
 * parts down to the total. */
static void fit_gc(fitting *fit, cg_flows *flows)
{
    const cg_profile *profile = fit->problem->profile;
    const cg_metric *metric = fit->problem->metric;
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        bool is_collector = cg_copy_is_collector(metric, copy);
        fit->entering[copy] = is_collector ? 0 : (double)cg_column_value(&metric->gc, copy);
        fit->leaving[copy] = fit->entering[copy];
    }
    fit->outflow_is_exact = false;
    fit->flow = flows->gc_along;
    fit_arcs(fit);
    double all = 0;
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        flows->own_gc[copy] = fmax(fit->entering[copy] - fit->sums[copy], 0);
        all += flows->own_gc[copy];
    }
    for (cg_id copy = 0; all > (double)metric->gc_total && copy < profile->copies.count; copy++)
        flows->own_gc[copy] *= (double)metric->gc_total / all;
}

/* Finds the copies on a cycle of two or more. A copy that only calls itself is not among them,
 * since that call changes no stack cost. */
static bool *find_copies_on_cycles(const cg_links *callees)
{
    cg_components components = cg_components_of(callees);
    size_t *sizes = CG_NEW(size_t, components.count);
    bool *is_on_cycle = CG_NEW(bool, callees->count);
    for (size_t copy = 0; copy < callees->count; copy++)
        sizes[components.of[copy]]++;
    for (size_t copy = 0; copy < callees->count; copy++)
        is_on_cycle[copy] = sizes[components.of[copy]] > 1;
    free(sizes);
    cg_components_free(&components);
    return is_on_cycle;
}

void cg_flows_fit_to_stack_costs(cg_flows *flows, const cg_flow_problem *problem)
{
    size_t count = problem->profile->copies.count;
    fitting fit = {.problem = problem,
                   .is_on_cycle = find_copies_on_cycles(problem->callees),
                   .entering = CG_NEW(double, count),
                   .leaving = CG_NEW(double, count),
                   .sums = CG_NEW(double, count)};
    for (size_t i = 0; i < problem->arcs->count; i++) {
        cg_id id = problem->arcs->items[i];
        cg_id_list *list =
            cg_flows_lead_down(flows, arc_at(&fit, id)) ? &fit.forward_arcs : &fit.recursive_arcs;
        CG_PUSH(*list, id);
    }
    fit_stack_costs(&fit, flows);
    fit_gc(&fit, flows);
    void *arrays[] = {fit.forward_arcs.items,
                      fit.recursive_arcs.items,
                      fit.is_on_cycle,
                      fit.entering,
                      fit.leaving,
                      fit.sums};
    cg_free_all(arrays, CG_COUNT(arrays));
}

/* From the leaves up, shares out each copy's cost among its callers by the weights of the arcs.
 * Returns the copies' costs with their callees, which the caller frees. */
static double *share_upwards(cg_flows *flows, const cg_flow_problem *problem, const double *weights)
{
    const cg_profile *profile = problem->profile;
    const cg_links *callees = problem->callees;
    double *costs = CG_NEW(double, profile->copies.count);
    double *weight_sums = CG_NEW(double, profile->copies.count);
    for (size_t id = 0; id < profile->arcs.count; id++)
        weight_sums[profile->arcs.items[id].to] += weights[id];
    for (size_t i = profile->copies.count; i--;) {
        cg_id copy = problem->order[i];
        costs[copy] = (double)cg_column_value(&problem->metric->self, copy);
        for (cg_id link = callees->first[copy]; link < callees->first[copy + 1]; link++) {
            cg_id id = problem->arcs->items[callees->arc[link]], callee = callees->target[link];
            if (weights[id] > 0)
                flows->along[id] = costs[callee] * weights[id] / weight_sums[callee];
            costs[copy] += flows->along[id];
        }
    }
    free(weight_sums);
    return costs;
}

/* Shares each copy's cost among its callers, on the assumption that a caller with much other cost
 * ran often and so made more of the calls. */
void cg_flows_guess_from_self_costs(cg_flows *flows, const cg_flow_problem *problem)
{
    const cg_profile *profile = problem->profile;
    double assumed = ASSUMED_SHARE * (double)problem->metric->total + 1;
    double *weights = CG_NEW(double, profile->arcs.count);
    double *costs = CG_NEW(double, profile->copies.count);
    for (int round = 0; round < GUESSING_ROUNDS; round++) {
        for (size_t id = 0; id < profile->arcs.count; id++) {
            const cg_arc *arc = &profile->arcs.items[id];
            if (cg_flows_lead_down(flows, arc))
                weights[id] = sqrt(fmax(costs[arc->from] - flows->along[id], 0) + assumed);
        }
        free(costs);
        costs = share_upwards(flows, problem, weights);
    }
    free(costs);
    free(weights);
}
