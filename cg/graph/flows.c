#include "cg/graph/flows.h"

#include <math.h>

#include "cg/graph/fit_flows.h"
#include "cg/profile/call_order.h"

/* An arc without cost must still be able to carry a callee that has no other caller. */
static const double LEAST_WEIGHT = 0x1p-10;
static const double NEARLY_ALL = 0.97;

typedef struct {
    const cg_profile *profile;
    const cg_id *node_of;
    const cg_metric *metric;
    double *costs;   /* by copy: with its callees; 0 if unknown */
    cg_id_list arcs; /* those that can carry cost */
    CG_ARRAY(uint64_t) ends;
    CG_ARRAY(double) weights; /* the cost of each, or the most that it can be */
} network;

static double value_at(const cg_column *column, cg_id at)
{
    return (double)cg_column_value(column, at);
}

static void add_arc(network *net, cg_id id, double weight)
{
    const cg_arc *arc = &net->profile->arcs.items[id];
    CG_PUSH(net->arcs, id);
    CG_PUSH(net->ends, cg_pair(arc->from, arc->to));
    CG_PUSH(net->weights, weight);
}

/* cProfile starts the program through exec, and every import calls exec again, which puts the whole
 * program on one cycle. Recognizes the first call, which carries nearly the whole run, so that
 * stacks can start at its callee. */
static bool is_launcher_call(const network *net, cg_id id, const double *entering)
{
    const cg_arc *arc = &net->profile->arcs.items[id];
    double whole = NEARLY_ALL * (double)net->metric->total;
    return value_at(&net->metric->arc, id) >= whole && entering[arc->from] > 0 &&
           entering[arc->from] < whole;
}

/* Valgrind shows a thread's function as called, at almost no cost, by the function that created the
 * thread. The rule for stack costs is tested because gprof's calls within a cycle have no cost
 * either. */
static bool starts_a_thread(const network *net, cg_id id, const double *entering)
{
    const cg_profile *profile = net->profile;
    cg_id callee = profile->arcs.items[id].to;
    return profile->stack_rule == CG_STACK_OUTERMOST && entering[callee] < net->costs[callee] / 2;
}

static void add_measured_arcs(network *net)
{
    const cg_profile *profile = net->profile;
    const cg_metric *metric = net->metric;
    bool has_stack = profile->stack_rule == CG_STACK_RECORDED;
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        net->costs[copy] = value_at(has_stack ? &metric->stack : &metric->self, copy);
    double *entering = CG_NEW(double, profile->copies.count);
    for (cg_id id = 0; id < profile->arcs.count; id++) {
        const cg_arc *arc = &profile->arcs.items[id];
        entering[arc->to] += value_at(&metric->arc, id);
        if (!has_stack && arc->from != arc->to)
            net->costs[arc->from] += value_at(&metric->arc, id);
    }
    for (cg_id id = 0; id < profile->arcs.count; id++) {
        cg_id caller = profile->arcs.items[id].from;
        if (is_launcher_call(net, id, entering))
            net->costs[caller] = entering[caller];
        else if (!starts_a_thread(net, id, entering))
            add_arc(net, id, value_at(&metric->arc, id) + LEAST_WEIGHT);
    }
    free(entering);
    /* With gprof, cost that a function's incoming arcs do not explain comes from its cycle. Clear
     * the costs so that cg_call_order does not take such a function for an entry. */
    if (profile->stack_rule == CG_STACK_GUESSED)
        memset(net->costs, 0, profile->copies.count * sizeof *net->costs);
}

static void add_bounded_arcs(network *net)
{
    const cg_profile *profile = net->profile;
    const cg_metric *metric = net->metric;
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        net->costs[copy] = value_at(&metric->stack, copy) + value_at(&metric->gc, copy);
    for (cg_id id = 0; id < profile->arcs.count; id++) {
        const cg_arc *arc = &profile->arcs.items[id];
        double in_callees = net->costs[arc->from] - value_at(&metric->self, arc->from);
        double most = fmin(in_callees, net->costs[arc->to]);
        if (most > 0)
            add_arc(net, id, most);
    }
}

static void add_unweighted_arcs(network *net)
{
    for (cg_id id = 0; id < net->profile->arcs.count; id++)
        add_arc(net, id, 1);
}

/* Ties go by name, since the ids of copies depend on the order of the inputs. */
static int costliest_first(const void *context, cg_id a, cg_id b)
{
    const network *net = context;
    const cg_profile *profile = net->profile;
    const cg_copy *first = &profile->copies.items[a], *second = &profile->copies.items[b];
    int order = CG_COMPARE(net->costs[b], net->costs[a]);
    order = order ? order : CG_COMPARE(net->node_of[a], net->node_of[b]);
    if (order || profile->family == CG_FAMILY_STATIC)
        return order;
    order = strcmp(profile->masters.items[first->master].name,
                   profile->masters.items[second->master].name);
    return order ? order
                 : cg_text_compare(cg_context_of(profile, first).description,
                                   cg_context_of(profile, second).description);
}

cg_flows *cg_flows_new(const cg_profile *profile, const cg_id *node_of, const cg_metric *metric)
{
    size_t count = profile->copies.count;
    bool is_measured = metric->arc.values != NULL;
    bool has_stacks = profile->stack_rule == CG_STACK_RECORDED;
    network net = {profile, node_of, metric, .costs = CG_NEW(double, count)};
    if (is_measured)
        add_measured_arcs(&net);
    else if (has_stacks)
        add_bounded_arcs(&net);
    else
        add_unweighted_arcs(&net);

    cg_links callees = cg_links_of_pairs(net.ends.items, net.ends.count, count);
    cg_id *precedence = cg_ids_in_order(count, costliest_first, &net);
    cg_id *order =
        cg_call_order(&(cg_weighted_graph){&callees, net.weights.items, net.costs, precedence});
    cg_flows *flows = CG_NEW(cg_flows, 1);
    *flows = (cg_flows){cg_places_in_order(order, count), CG_NEW(double, profile->arcs.count),
                        CG_NEW(double, profile->arcs.count), CG_NEW(double, count)};

    cg_flow_problem problem = {profile, metric, &net.arcs, &callees, order};
    for (size_t i = 0; is_measured && i < net.arcs.count; i++)
        flows->along[net.arcs.items[i]] = net.weights.items[i];
    if (!is_measured && has_stacks)
        cg_flows_fit_to_stack_costs(flows, &problem);
    else if (!is_measured)
        cg_flows_guess_from_self_costs(flows, &problem);

    cg_links_free(&callees);
    void *arrays[] = {net.costs,         net.arcs.items, net.ends.items,
                      net.weights.items, precedence,     order};
    cg_free_all(arrays, CG_COUNT(arrays));
    return flows;
}

const cg_flows *cg_graph_flows(const cg_graph *graph)
{
    if (!graph->flows->place) {
        cg_flows *made = cg_flows_new(graph->profile, graph->node_of,
                                      &graph->profile->metrics.items[graph->metric]);
        *graph->flows = *made;
        free(made);
    }
    return graph->flows;
}

void cg_flows_free(cg_flows *flows)
{
    if (!flows)
        return;
    void *arrays[] = {flows->place, flows->along, flows->gc_along, flows->own_gc, flows};
    cg_free_all(arrays, CG_COUNT(arrays));
}
