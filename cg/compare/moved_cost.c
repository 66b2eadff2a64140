#include "cg/compare/moved_cost.h"

#include "cg/compare/overlap.h"
#include "cg/profile/entries.h"

/* If at least this share of a significant change is left, it needs no second test for noise. */
#define MOSTLY_OWN 0.8

/* One-sided nodes that call each other or have a caller in common, with those callers. Cost can
 * move within a region without any change in the work done. */
typedef struct {
    cg_observation self; /* of all its nodes */
    /* The same, plus the stack cost of all else that its one-sided nodes call. */
    cg_observation with_callees;
    double one_sided_self[CG_SIDE_COUNT];
    double callers_growth;       /* the sum over those of its callers that grew */
    bool has_significant_caller; /* one of them grew by more than noise */
} region;

typedef struct {
    const cg_graph *graph;
    const cg_evidence *evidence;
    double speed; /* the factor by which most functions changed */
    cg_links callers;
    /* The vertex after the last node stands for the whole run, which is the caller of the roots. */
    cg_id whole_run;
    bool *is_one_sided; /* by vertex */
    cg_id *leaders;     /* by vertex: union-find over the regions, or CG_NONE if it is in none */
    cg_numbering region_ids; /* by leader */
    region *regions;
} accounts;

/* In percent of the base total, beyond the change that most functions share. */
static double change_of(const accounts *work, const cg_observation *seen)
{
    return cg_overlap_round(100 *
                            (seen->cost[CG_SIDE_NEW] - work->speed * seen->cost[CG_SIDE_BASE]));
}

static cg_id leader_of(const accounts *work, cg_id vertex)
{
    cg_id *leaders = work->leaders;
    if (leaders[vertex] == CG_NONE)
        leaders[vertex] = vertex;
    while (leaders[vertex] != vertex)
        vertex = leaders[vertex] = leaders[leaders[vertex]];
    return vertex;
}

static void join(const accounts *work, cg_id a, cg_id b)
{
    cg_id first = leader_of(work, a), second = leader_of(work, b);
    work->leaders[first] = second;
}

static region *region_of(accounts *work, cg_id vertex)
{
    return &work->regions[cg_numbering_find(&work->region_ids, leader_of(work, vertex))];
}

static bool has_cost_on_one_side(const accounts *work, cg_id node)
{
    const double *self = work->evidence->self[node].cost, *stack = work->evidence->stack[node].cost;
    return (self[CG_SIDE_BASE] + stack[CG_SIDE_BASE] > 0) !=
           (self[CG_SIDE_NEW] + stack[CG_SIDE_NEW] > 0);
}

/* By node: whether some of its cost has no caller. The caller frees the array. */
static bool *find_roots(const cg_graph *graph)
{
    size_t count = graph->nodes.count;
    if (!graph->tree) {
        cg_links callees =
            cg_links_of_classes(graph->profile, graph->node_of, count, CG_TO_CALLEES);
        bool *is_entry = cg_entries_find(&callees, NULL, NULL);
        cg_links_free(&callees);
        return is_entry;
    }
    bool *is_root = CG_NEW(bool, count);
    for (size_t copy = 0; copy < graph->profile->copies.count; copy++)
        is_root[graph->node_of[copy]] |= graph->profile->copies.items[copy].parent == CG_NONE;
    return is_root;
}

/* Climbs from each pending node to its nearest callers that both sides have. */
static void form_regions(accounts *work, cg_id_list *pending)
{
    bool *is_root = find_roots(work->graph);
    for (size_t i = 0; i < pending->count; i++)
        work->is_one_sided[pending->items[i]] = true;
    while (pending->count) {
        cg_id node = pending->items[--pending->count];
        for (cg_id link = work->callers.first[node]; link < work->callers.first[node + 1]; link++) {
            cg_id caller = work->callers.target[link];
            join(work, node, caller);
            if (!work->is_one_sided[caller] && has_cost_on_one_side(work, caller)) {
                work->is_one_sided[caller] = true;
                CG_PUSH(*pending, caller);
            }
        }
        if (is_root[node])
            join(work, node, work->whole_run);
    }
    free(is_root);
    for (cg_id vertex = 0; vertex <= work->whole_run; vertex++) {
        if (work->leaders[vertex] == vertex)
            cg_numbering_add(&work->region_ids, vertex);
    }
    work->regions = CG_NEW(region, work->region_ids.keys.count);
}

static void add_observation(cg_observation *sum, const cg_observation *seen)
{
    for (cg_side side = 0; side < CG_SIDE_COUNT; side++) {
        sum->cost[side] += seen->cost[side];
        sum->scatter[side] += seen->scatter[side];
        sum->sample_size[side] = fmax(sum->sample_size[side], seen->sample_size[side]);
    }
}

static void add_caller(const accounts *work, region *sum, const cg_observation *seen,
                       bool is_significant)
{
    double change = change_of(work, seen);
    sum->callers_growth += fmax(change, 0);
    sum->has_significant_caller |= is_significant && change > 0;
}

static void add_member(accounts *work, cg_id node)
{
    const cg_comparison *comparison = work->graph->comparison;
    const cg_observation *self = &work->evidence->self[node];
    region *sum = region_of(work, node);
    add_observation(&sum->self, self);
    add_observation(&sum->with_callees, self);
    if (work->is_one_sided[node]) {
        sum->one_sided_self[CG_SIDE_BASE] += 100 * work->speed * self->cost[CG_SIDE_BASE];
        sum->one_sided_self[CG_SIDE_NEW] += 100 * self->cost[CG_SIDE_NEW];
    } else if (work->graph->has_stack) {
        add_caller(work, sum, &work->evidence->stack[node],
                   comparison->changes[node].significant_stack);
    } else {
        sum->callers_growth = INFINITY;
    }
}

/* Adds each callee of a one-sided node once to that node's region. */
static void add_callees(accounts *work)
{
    cg_numbering added = {0};
    for (cg_id node = 0; node < work->whole_run; node++) {
        for (cg_id link = work->callers.first[node];
             !work->is_one_sided[node] && link < work->callers.first[node + 1]; link++) {
            cg_id caller = work->callers.target[link];
            size_t count = added.keys.count;
            if (work->is_one_sided[caller] &&
                cg_numbering_add(&added, cg_pair(leader_of(work, caller), node)) == count)
                add_observation(&region_of(work, caller)->with_callees,
                                &work->evidence->stack[node]);
        }
    }
    cg_numbering_free(&added);
}

static void add_up_regions(accounts *work)
{
    for (cg_id node = 0; node < work->whole_run; node++) {
        if (work->leaders[node] != CG_NONE)
            add_member(work, node);
    }
    if (work->leaders[work->whole_run] != CG_NONE)
        add_caller(work, region_of(work, work->whole_run), &work->evidence->total,
                   work->graph->comparison->significant_total);
    add_callees(work);
}

static bool exceeds_noise(const accounts *work, const cg_observation *seen)
{
    const cg_comparison *comparison = work->graph->comparison;
    return !comparison->tested ||
           fabs(change_of(work, seen)) >
               100 * cg_noise_margin_among_functions(&comparison->noise, seen);
}

/* Cuts a node's change down to the size `most`. What is left counts if it is most of the change, or
 * if the region as a whole confirms it. */
static double limit_change(double own, double most, bool is_confirmed)
{
    if (most >= cg_overlap_round(fabs(own)))
        return own;
    return most > 0 && (is_confirmed || most >= MOSTLY_OWN * fabs(own)) ? copysign(most, own) : 0;
}

/* A one-sided node has changed by no more than its region did, and an added one has grown by no
 * more than its callers did. With -normalize the outermost callers cannot grow, so they set no
 * limit. */
static double net_of_one_sided(const accounts *work, const region *around,
                               const cg_observation *pooled, double own)
{
    double most = copysign(1, own) * change_of(work, pooled);
    if (own > 0 && !work->graph->comparison->normalized)
        most = fmin(most, around->callers_growth);
    return limit_change(own, most,
                        (own > 0 && around->has_significant_caller) || exceeds_noise(work, pooled));
}

/* A caller's self cost can have grown by what the removed nodes had, or shrunk by what the added
 * nodes have. */
static double net_of_caller(const accounts *work, const region *around, double own)
{
    double moved = around->one_sided_self[own > 0 ? CG_SIDE_BASE : CG_SIDE_NEW];
    double of_region = copysign(1, own) * change_of(work, &around->self);
    return limit_change(own, cg_overlap_round(fmax(fabs(own) - moved, of_region)),
                        exceeds_noise(work, &around->self));
}

static void discount_moved_cost(accounts *work, cg_id node)
{
    cg_change *change = &work->graph->comparison->changes[node];
    const region *around = region_of(work, node);
    if (!work->is_one_sided[node]) {
        change->net_self_percent = net_of_caller(work, around, change->net_self_percent);
        return;
    }
    change->net_self_percent =
        net_of_one_sided(work, around, &around->self, change->net_self_percent);
    change->net_stack_percent =
        net_of_one_sided(work, around, &around->with_callees, change->net_stack_percent);
}

static void discount_in_regions(const cg_graph *graph, const cg_evidence *evidence,
                                cg_id_list *one_sided)
{
    const cg_comparison *comparison = graph->comparison;
    size_t count = graph->nodes.count;
    accounts work = {.graph = graph,
                     .evidence = evidence,
                     .speed = cg_comparison_speed(comparison),
                     .callers =
                         cg_links_of_classes(graph->profile, graph->node_of, count, CG_TO_CALLERS),
                     .whole_run = (cg_id)count,
                     .is_one_sided = CG_NEW(bool, count + 1),
                     .leaders = cg_ids_new(count + 1)};
    form_regions(&work, one_sided);
    add_up_regions(&work);
    for (cg_id node = 0; node < count; node++) {
        if (work.leaders[node] != CG_NONE)
            discount_moved_cost(&work, node);
    }
    cg_links_free(&work.callers);
    cg_numbering_free(&work.region_ids);
    cg_free_all((void *[]){work.is_one_sided, work.leaders, work.regions}, 3);
}

void cg_set_net_changes(const cg_graph *graph, const cg_evidence *evidence)
{
    cg_id_list one_sided = {0};
    for (cg_id node = 0; node < graph->nodes.count; node++) {
        cg_change *change = &graph->comparison->changes[node];
        change->net_self_percent = change->significant_self ? change->self_percent : 0;
        change->net_stack_percent = change->significant_stack ? change->stack_percent : 0;
        if (change->added || change->removed)
            CG_PUSH(one_sided, node);
    }
    if (one_sided.count)
        discount_in_regions(graph, evidence, &one_sided);
    free(one_sided.items);
}
