#include "cg/choose/eligible.h"

#include <math.h>

static const double LEAST_CHANGE_SHARE = 0.05; /* of the largest */
static const double FEWEST_CHANGED_SAMPLES = 2.5;

/* Leaves the user's functions, and those that they call directly. */
static void keep_to_own_code(const cg_graph *graph, bool *eligible)
{
    bool *is_near = CG_NEW(bool, graph->nodes.count), has_own = false;
    for (size_t node = 0; node < graph->nodes.count; node++) {
        is_near[node] = eligible[node] && !graph->nodes.items[node].library;
        has_own |= is_near[node] && graph->nodes.items[node].self.value;
    }
    for (size_t i = 0; i < graph->profile->arcs.count; i++) {
        const cg_arc *arc = &graph->profile->arcs.items[i];
        cg_id caller = graph->node_of[arc->from];
        is_near[graph->node_of[arc->to]] |= eligible[caller] && !graph->nodes.items[caller].library;
    }
    for (size_t node = 0; has_own && node < graph->nodes.count; node++)
        eligible[node] &= is_near[node];
    free(is_near);
}

/* Leaves out the entries that pool many functions, unless nothing else was selected. */
static void keep_to_single_functions(const cg_graph *graph, bool *eligible)
{
    const char *prefix = graph->profile->traits.pooled_prefix;
    bool *is_pooled = CG_NEW(bool, graph->nodes.count), has_others = false;
    for (size_t node = 0; node < graph->nodes.count; node++) {
        is_pooled[node] = cg_span_starts(cg_span_of(graph->nodes.items[node].name), prefix);
        has_others |= eligible[node] && !is_pooled[node];
    }
    for (size_t node = 0; has_others && node < graph->nodes.count; node++)
        eligible[node] &= !is_pooled[node];
    free(is_pooled);
}

bool *cg_nodes_worth_a_box(const cg_view *selection)
{
    const cg_graph *graph = selection->graph;
    bool *eligible = CG_NEW(bool, graph->nodes.count);
    memcpy(eligible, selection->kept, graph->nodes.count * sizeof *eligible);
    if (graph->profile->traits.is_mostly_start_up && !graph->grouped)
        keep_to_own_code(graph, eligible);
    if (graph->profile->traits.pooled_prefix)
        keep_to_single_functions(graph, eligible);
    return eligible;
}

static double significant_percent(const cg_change *change)
{
    return fmax(change->significant_self ? fabs(change->self_percent) : 0,
                change->significant_stack ? fabs(change->stack_percent) : 0);
}

bool *cg_nodes_that_changed(const cg_view *selection)
{
    const cg_graph *graph = selection->graph;
    const cg_comparison *comparison = graph->comparison;
    double largest = 0;
    for (size_t i = 0; i < selection->nodes.count; i++)
        largest =
            fmax(largest, significant_percent(&comparison->changes[selection->nodes.items[i]]));
    double sample = cg_graph_percent_of_a_sample(graph) * (1 + comparison->total_percent / 100);
    double least = fmax(LEAST_CHANGE_SHARE * largest, FEWEST_CHANGED_SAMPLES * sample);
    bool *changed = CG_NEW(bool, graph->nodes.count);
    for (size_t node = 0; node < graph->nodes.count; node++)
        changed[node] = significant_percent(&comparison->changes[node]) > least;
    for (size_t i = 0; i < comparison->causes.count; i++) {
        const cg_cause *cause = &comparison->causes.items[i];
        changed[cause->node] |= fabs(cause->percent) > least;
    }
    for (size_t node = 0; node < graph->nodes.count; node++)
        changed[node] &= selection->kept[node];
    return changed;
}
