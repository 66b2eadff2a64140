/* cg/compare/compare.h: how the new runs differ from the base. All decisions are made here, and
 * writers only put them into words. */
#ifndef CG_COMPARE_H
#define CG_COMPARE_H

#include "cg/compare/noise.h"
#include "cg/graph/graph.h"
#include "cg/profile/runs.h"

/* A confidence interval for a change, in percent of the base total. It contains the measured
 * change, and excludes 0 exactly if the change is significant. Without a test for noise, both ends
 * are the measured change. */
typedef struct {
    double low, high;
} cg_interval;

/* How a node differs from the base. */
typedef struct {
    cg_figure base_self, base_stack;    /* in the comparison's scale */
    double self_percent, stack_percent; /* new minus base, in percent of the base total */
    cg_interval self_interval, stack_interval;
    /* The change is not 0, and more than noise. */
    bool significant_self, significant_stack;
    /* What (grew X) and the search for causes go by: the change if it is significant, without the
     * cost that only moved here or away (cg/compare/moved_cost.h). */
    double net_self_percent, net_stack_percent;
    const char *renamed_from; /* its name in the base, if that differs; otherwise NULL */
    bool stands_out;          /* it changed by more, or less, than nearly every node did */
    bool added, removed;      /* it is on one side only, and its change is significant */
} cg_change;

/* A node where a change arose: most of the change is inside it, and little other cost is. */
typedef struct {
    cg_id node;
    bool is_stack;  /* the figures are those of its stack cost; otherwise of its self cost */
    double percent; /* negative for a saving */
    cg_interval interval;
    cg_id_list path; /* nodes, from the user's code down to its caller; may be empty */
} cg_cause;

/* A few independent causes, the largest first. */
typedef CG_ARRAY(cg_cause) cg_causes;

struct cg_comparison {
    const cg_metric
        *base; /* the costs of the earlier runs, by the copies and arcs of the profile */
    cg_cost base_total;
    cg_scale scale; /* of the base's costs */
    size_t base_runs, new_runs;
    double total_percent; /* the change of the total */
    cg_interval total_interval;
    bool significant_total;
    /* How much slower nearly every function became, in percent of its own cost; negative if faster.
     * 0 unless that is more than the machine explains. The causes come on top of it. */
    double overall_percent;
    double machine_percent; /* the same if the machine explains it; otherwise 0 */
    cg_causes causes;       /* empty until the caller runs cg_causes_find */
    bool normalized;
    bool is_measured;                  /* otherwise the metric is an exact count */
    bool tested;                       /* for noise; otherwise every change is significant */
    cg_noise noise;                    /* if tested */
    cg_cost base_samples, new_samples; /* if tested, and the costs are sampled */
    cg_change changes[];               /* by node */
};

typedef struct {
    bool normalize;  /* first scale the base to the new total */
    bool test_noise; /* otherwise every change is significant */
} cg_compare_options;

/* For a graph of runs->sum: sets graph->comparison, and turns the graph's scale into the mean of
 * the new runs. The runs must outlive the graph. */
void cg_compare_measure(cg_graph *graph, cg_runs *runs, cg_compare_options options);

/* New minus base, in percent of the base total; 0 if either is unknown. */
double cg_change_percent(const cg_graph *graph, cg_figure before, cg_figure after);

/* The factor by which the cost of most functions changed, whether through the machine or not. */
static inline double cg_comparison_speed(const cg_comparison *comparison)
{
    return 1 + (comparison->overall_percent + comparison->machine_percent) / 100;
}

/* In a comparison, call counts are the mean of the runs, as costs are, but rounded to whole
 * numbers. */
static inline cg_figure cg_graph_calls_per_run(const cg_graph *graph, cg_figure calls)
{
    size_t runs = graph->comparison ? graph->comparison->new_runs : 1;
    calls.value = calls.value / runs + (calls.value % runs >= (runs + 1) / 2);
    return calls;
}

/* Whether a node's change must be read from its self cost: the profile has no stack costs, or the
 * node is a garbage collector that is left out of every stack cost, as MLton's is. */
static inline bool cg_graph_change_goes_by_self(const cg_graph *graph, cg_id node)
{
    const cg_node *now = &graph->nodes.items[node];
    return !graph->has_stack || (graph->has_gc && !now->stack.value &&
                                 !graph->comparison->changes[node].base_stack.value);
}

#endif
