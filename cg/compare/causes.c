#include "cg/compare/causes.h"

#include "cg/compare/overlap.h"

enum { MOST_CAUSES = 5, MOST_BRANCHES = 3, MOST_STEPS = 8, WHOLE_RUN_PERCENT = 95 };

/* A cause is replaced by a more telling node if that has at least this multiple of its score: by
 * one callee, by several callees together, or, for library code, by a caller in the user's code. */
#define CALLEE_SCORE 0.85
#define BRANCHES_SCORE 1.1
#define USER_SCORE 0.5
/* Earlier causes must leave at least OWN_SHARE of a cause's change unexplained, and it must be at
 * least LEAST_SHARE of the largest cause. */
#define OWN_SHARE (2.0 / 3)
#define LEAST_SHARE 0.05
/* At least this share of a cause's change must be left without the cost that only moved there. */
#define NET_SHARE 0.5

typedef struct {
    const cg_graph *graph;
    const cg_overlap *overlap;
    const bool *selected;
    double sign;           /* 1 for growth, -1 for savings */
    cg_id_list candidates; /* nodes whose stack cost changed; the innermost first */
    const cg_id *depths;   /* by node */
} search;

static double change_of(const search *work, cg_part part)
{
    return cg_overlap_round(work->sign * (part.after - part.before));
}

/* How well a node explains a change: the size of its change, times the share of the node's cost
 * that changed. */
static double score_of(const search *work, cg_part part)
{
    double change = change_of(work, part);
    return change > 0 ? cg_overlap_round(change * change / fmax(part.before, part.after)) : 0;
}

static bool is_candidate(const search *work, cg_id node, bool is_stack)
{
    const cg_comparison *comparison = work->graph->comparison;
    const cg_change *change = &comparison->changes[node];
    double percent = is_stack ? change->stack_percent : change->self_percent;
    double net = work->sign * (is_stack ? change->net_stack_percent : change->net_self_percent);
    return (!work->selected || work->selected[node]) && net > 0 &&
           net >= NET_SHARE * fabs(percent) &&
           (comparison->overall_percent == 0 || change->stands_out);
}

/* By node: how many calls from a root it first occurs. */
static cg_id *find_depths(const cg_overlap *overlap)
{
    const cg_graph *graph = overlap->graph;
    cg_id *depths = cg_ids_new(graph->nodes.count);
    for (cg_id copy = 0; graph->tree && copy < graph->tree->count; copy++) {
        cg_id *depth = &depths[graph->node_of[copy]];
        *depth = CG_MIN(*depth, (cg_id)graph->profile->copies.items[copy].depth);
    }
    if (graph->tree)
        return depths;
    cg_components components = cg_components_of(&overlap->links[CG_TO_CALLEES]);
    for (cg_id node = 0; node < graph->nodes.count; node++)
        depths[node] = (cg_id)components.count - components.of[node];
    cg_components_free(&components);
    return depths;
}

/* Sorts callees before their callers: a callee costs less, or at equal cost lies deeper. */
static int compare_nesting(const void *context, cg_id a, cg_id b)
{
    const search *work = context;
    cg_part first = cg_overlap_stack_of(work->overlap, a);
    cg_part second = cg_overlap_stack_of(work->overlap, b);
    int order = CG_COMPARE(first.before + first.after, second.before + second.after);
    return order ? order : CG_COMPARE(work->depths[b], work->depths[a]);
}

static bool is_independent(const search *work, cg_id node, cg_part left)
{
    return change_of(work, left) >=
           OWN_SHARE * change_of(work, cg_overlap_stack_of(work->overlap, node));
}

typedef struct {
    cg_id node;
    double score; /* 0 if there is none */
} choice;

/* The candidate with the best score below `outer`, or anywhere if that is CG_NONE. */
static choice best_below(const search *work, const cg_remainder *rest, cg_id outer)
{
    cg_part *parts = cg_remainder_by_node(work->overlap, rest, outer);
    choice best = {CG_NONE, 0};
    for (size_t i = 0; i < work->candidates.count; i++) {
        cg_id node = work->candidates.items[i];
        double score = score_of(work, parts[node]);
        if (node != outer && score > best.score && is_independent(work, node, parts[node]))
            best = (choice){node, score};
    }
    free(parts);
    return best;
}

/* The innermost candidate below `outer` whose score there is at least `least`. */
static choice first_below(const search *work, const cg_remainder *rest, cg_id outer, double least)
{
    cg_part *parts = cg_remainder_by_node(work->overlap, rest, outer);
    choice first = {CG_NONE, 0};
    for (size_t i = 0; i < work->candidates.count && first.node == CG_NONE; i++) {
        cg_id node = work->candidates.items[i];
        double score = score_of(work, parts[node]);
        if (node != outer && score >= least && is_independent(work, node, parts[node]))
            first = (choice){node, score};
    }
    free(parts);
    return first;
}

/* The innermost candidate that explains nearly as much as `outer` does. */
static choice descend(const search *work, const cg_remainder *rest, choice outer)
{
    choice inner = outer;
    for (int step = 0; step < MOST_STEPS; step++) {
        choice next = first_below(work, rest, inner.node, CALLEE_SCORE * outer.score);
        if (next.node == CG_NONE)
            break;
        inner = next;
    }
    return inner;
}

/* If a few callees together explain the change better, the best of them; otherwise none. */
static choice best_branch(const search *work, const cg_remainder *rest, choice outer)
{
    cg_remainder left = cg_remainder_copy(rest);
    choice first = best_below(work, &left, outer.node), branch = first;
    double score = first.score;
    for (int i = 1; i < MOST_BRANCHES && branch.node != CG_NONE; i++) {
        cg_remainder_remove(work->overlap, &left, branch.node);
        branch = best_below(work, &left, outer.node);
        score += branch.score;
    }
    free(left.parts);
    return score >= BRANCHES_SCORE * outer.score ? first : (choice){CG_NONE, 0};
}

/* The user cannot change library code, so a caller in the user's code is the more useful cause. A
 * caller that holds nearly the whole run, such as main, is too vague to be one. */
static cg_id prefer_user_caller(const search *work, const cg_remainder *rest, choice cause)
{
    const cg_graph *graph = work->graph;
    if (!graph->nodes.items[cause.node].library)
        return cause.node;
    cg_remainder without = cg_remainder_copy(rest);
    cg_remainder_remove(work->overlap, &without, cause.node);
    cg_part *parts = cg_remainder_by_node(work->overlap, rest, CG_NONE);
    cg_part *others = cg_remainder_by_node(work->overlap, &without, CG_NONE);
    double least_shared = OWN_SHARE * change_of(work, parts[cause.node]);
    cg_id found = cause.node;
    for (size_t i = 0; i < work->candidates.count && found == cause.node; i++) {
        cg_id id = work->candidates.items[i];
        const cg_node *node = &graph->nodes.items[id];
        if (!node->library && cg_graph_heat(graph, node) < WHOLE_RUN_PERCENT &&
            change_of(work, parts[id]) - change_of(work, others[id]) >= least_shared &&
            score_of(work, parts[id]) >= USER_SCORE * cause.score)
            found = id;
    }
    free(parts);
    free(others);
    free(without.parts);
    return found;
}

/* CG_NONE once nothing is left to explain. */
static cg_id next_cause(const search *work, const cg_remainder *rest)
{
    choice cause = {CG_NONE, 0}, next = best_below(work, rest, CG_NONE);
    for (int step = 0; step < MOST_STEPS && next.node != CG_NONE; step++) {
        cause = descend(work, rest, next);
        next = best_branch(work, rest, cause);
    }
    return cause.node == CG_NONE ? CG_NONE : prefer_user_caller(work, rest, cause);
}

static void add_cause(const search *work, cg_id node, bool is_stack, cg_causes *causes)
{
    const cg_change *change = &work->graph->comparison->changes[node];
    CG_PUSH(*causes,
            (cg_cause){.node = node,
                       .is_stack = is_stack,
                       .percent = is_stack ? change->stack_percent : change->self_percent,
                       .interval = is_stack ? change->stack_interval : change->self_interval});
}

/* Adds changes of self cost that the causes so far do not explain. A caller may have changed as
 * well as its callees, and some profiles have no stack costs. */
static void add_self_causes(const search *work, const cg_remainder *rest, cg_causes *causes)
{
    cg_part *left = cg_remainder_by_node(work->overlap, rest, CG_NONE);
    for (cg_id node = 0; node < work->graph->nodes.count; node++) {
        double change = change_of(work, cg_overlap_self_of(work->overlap, node));
        if (is_candidate(work, node, false) && change > 0 &&
            (cg_graph_change_goes_by_self(work->graph, node) ||
             change_of(work, left[node]) >= OWN_SHARE * change))
            add_cause(work, node, false, causes);
    }
    free(left);
}

static void add_causes(search work, cg_causes *causes)
{
    for (cg_id node = 0; node < work.graph->nodes.count; node++) {
        if (is_candidate(&work, node, true))
            CG_PUSH(work.candidates, node);
    }
    cg_ids_sort(work.candidates.items, work.candidates.count, compare_nesting, &work);
    cg_remainder rest = cg_remainder_new(work.overlap);
    for (int i = 0; i < MOST_CAUSES && work.candidates.count; i++) {
        cg_id node = next_cause(&work, &rest);
        if (node == CG_NONE)
            break;
        add_cause(&work, node, true, causes);
        cg_remainder_remove(work.overlap, &rest, node);
    }
    add_self_causes(&work, &rest, causes);
    free(rest.parts);
    free(work.candidates.items);
}

static int compare_causes(const void *first, const void *second)
{
    const cg_cause *a = first, *b = second;
    int order = CG_COMPARE(fabs(b->percent), fabs(a->percent));
    order = order ? order : CG_COMPARE(b->percent, a->percent);
    return order ? order : CG_COMPARE(a->node, b->node);
}

/* Keeps the few largest causes, and always the largest growth, since that is what a gate reports.
 */
static void keep_largest(cg_causes *causes)
{
    cg_sort(causes->items, causes->count, sizeof(cg_cause), compare_causes);
    size_t kept = 0;
    bool has_growth = false;
    for (size_t i = 0; i < causes->count; i++) {
        cg_cause cause = causes->items[i];
        bool is_large = fabs(cause.percent) >= LEAST_SHARE * fabs(causes->items[0].percent);
        if ((kept < MOST_CAUSES && is_large) || (cause.percent > 0 && !has_growth)) {
            causes->items[kept++] = cause;
            has_growth |= cause.percent > 0;
        }
    }
    causes->count = kept;
}

/* Sets the cause's path. Library frames at its start are the runtime's start-up code, and are left
 * out if any of the user's code follows. */
static void trace_path(const cg_overlap *overlap, cg_cause *cause)
{
    const cg_node *nodes = overlap->graph->nodes.items;
    cg_id_list path = cg_overlap_path_to(overlap, cause->node, cause->percent < 0 ? -1 : 1);
    size_t start = 0;
    while (start < path.count && nodes[path.items[start]].library)
        start++;
    if (start == path.count && nodes[cause->node].library)
        start = 0;
    for (size_t i = start; i < path.count; i++)
        CG_PUSH(cause->path, path.items[i]);
    free(path.items);
}

static bool has_change(const cg_graph *graph)
{
    const cg_change *changes = graph->comparison->changes;
    for (cg_id node = 0; node < graph->nodes.count; node++) {
        if (changes[node].significant_self || changes[node].significant_stack)
            return true;
    }
    return false;
}

cg_causes cg_causes_find(const cg_graph *graph, const bool *selected)
{
    const cg_comparison *comparison = graph->comparison;
    cg_causes causes = {0};
    if (!has_change(graph))
        return causes;
    cg_overlap overlap = cg_overlap_new(graph, cg_comparison_speed(comparison));
    cg_id *depths = find_depths(&overlap);
    add_causes((search){graph, &overlap, selected, .sign = 1, .depths = depths}, &causes);
    add_causes((search){graph, &overlap, selected, .sign = -1, .depths = depths}, &causes);
    keep_largest(&causes);
    for (size_t i = 0; i < causes.count; i++)
        trace_path(&overlap, &causes.items[i]);
    free(depths);
    cg_overlap_free(&overlap);
    return causes;
}

void cg_causes_free(cg_causes *causes)
{
    for (size_t i = 0; i < causes->count; i++)
        free(causes->items[i].path.items);
    free(causes->items);
}
