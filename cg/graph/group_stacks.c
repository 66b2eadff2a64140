/* A group gets the cost of the likely stacks that it is on. What the profile says of its functions
 * then corrects that: the group costs at least as much as any of them, and at most their sum. */
#include "cg/graph/group_stacks.h"

#include <math.h>

#include "cg/graph/likely_stacks.h"

/* Likely stacks have whole costs, so the total is scaled to this, to let one tick be divided. */
static const double SCALED_TOTAL = 0x1p40;

typedef struct {
    double stack, gc;
} amounts;

typedef struct {
    cg_id group, parent;
    cg_id first_child, next_sibling; /* 0 if there is none */
    amounts cost;
} frame;

typedef struct {
    CG_ARRAY(frame) frames;
    cg_numbering calls; /* pairs of a frame and a group; number n is frame n + 1 */
} group_tree;

static cg_id enter(void *context, cg_id parent, cg_id group)
{
    group_tree *tree = context;
    if (tree->frames.items[parent].group == group)
        return parent;
    cg_id id = cg_numbering_add(&tree->calls, cg_pair(parent, group)) + 1;
    if (id == tree->frames.count) {
        frame added = {group, parent, .next_sibling = tree->frames.items[parent].first_child};
        CG_PUSH(tree->frames, added);
        tree->frames.items[parent].first_child = id;
    }
    return id;
}

static void charge(void *context, cg_id id, cg_id group, double cost, bool is_gc)
{
    (void)group;
    amounts *sum = &((group_tree *)context)->frames.items[id].cost;
    *(is_gc ? &sum->gc : &sum->stack) += cost;
}

static void add_amounts(amounts *sum, amounts more)
{
    sum->stack += more.stack;
    sum->gc += more.gc;
}

/* By group: the cost under its outermost frames. Walks the tree depth first. */
static amounts *add_up_frames(frame *frames, size_t group_count)
{
    amounts *sums = CG_NEW(amounts, group_count);
    cg_id *open_frames = CG_NEW(cg_id, group_count);
    for (cg_id at = frames[0].first_child; at;) {
        open_frames[frames[at].group]++;
        cg_id next = frames[at].first_child;
        for (; !next && at; at = frames[at].parent) {
            if (!--open_frames[frames[at].group])
                add_amounts(&sums[frames[at].group], frames[at].cost);
            add_amounts(&frames[frames[at].parent].cost, frames[at].cost);
            next = frames[at].next_sibling;
        }
        at = next;
    }
    free(open_frames);
    return sums;
}

static amounts *sum_likely_stacks(const cg_classes *groups, const cg_metric *metric, double scale)
{
    group_tree tree = {0};
    CG_PUSH(tree.frames, (frame){.group = CG_NONE});
    cg_flows *flows = cg_flows_new(groups->profile, groups->of, metric);
    cg_likely_stacks(groups->profile, groups->of, metric, flows, scale,
                     (cg_stack_receiver){&tree, enter, charge});
    amounts *sums = add_up_frames(tree.frames.items, groups->count);
    cg_flows_free(flows);
    cg_numbering_free(&tree.calls);
    free(tree.frames.items);
    return sums;
}

typedef struct {
    cg_cost least, most;
} range;

typedef struct {
    range stack, gc;
} bounds;

static void add_member(range *of_group, cg_figure member)
{
    of_group->least = CG_MAX(of_group->least, member.value);
    of_group->most =
        member.known ? cg_cost_saturating_add(of_group->most, member.value) : UINT64_MAX;
}

/* By group. A member is a function, or those of its copies that are in the group. */
static bounds *bound_by_members(const cg_classes *groups, const cg_metric *metric)
{
    const cg_profile *profile = groups->profile;
    cg_numbering pairs = {0};
    cg_id *member_of = CG_NEW(cg_id, profile->copies.count);
    for (size_t copy = 0; copy < profile->copies.count; copy++)
        member_of[copy] =
            cg_numbering_add(&pairs, cg_pair(groups->of[copy], profile->copies.items[copy].master));
    size_t count = pairs.keys.count;
    cg_id *groups_of_master = CG_NEW(cg_id, profile->masters.count);
    bool *is_master = CG_NEW(bool, count);
    for (size_t member = 0; member < count; member++)
        groups_of_master[(cg_id)pairs.keys.items[member]]++;
    for (size_t member = 0; member < count; member++)
        is_master[member] = groups_of_master[(cg_id)pairs.keys.items[member]] == 1;

    cg_classes members = {
        profile, NULL, member_of, count, is_master, .has_stack = true, .has_gc = groups->has_gc};
    cg_costs *costs = cg_figures_of_classes(&members, metric);
    bounds *all = CG_NEW(bounds, groups->count);
    for (size_t member = 0; member < count; member++) {
        bounds *of_group = &all[pairs.keys.items[member] >> 32];
        add_member(&of_group->stack, costs[member].stack);
        add_member(&of_group->gc, costs[member].gc);
    }
    cg_free_all((void *[]){member_of, groups_of_master, is_master, costs}, 4);
    cg_numbering_free(&pairs);
    return all;
}

static cg_figure estimate_within(double likely, range allowed, cg_cost total)
{
    cg_cost cost = round(likely) < (double)total ? (cg_cost)round(likely) : total;
    cost = CG_MIN(CG_MAX(cost, allowed.least), CG_MIN(allowed.most, total));
    return allowed.most ? cg_figure_of_sum(cost, CG_MARK_ESTIMATE) : cg_exact(0);
}

void cg_estimate_group_stacks(const cg_classes *groups, const cg_metric *metric, cg_costs *costs)
{
    double scale = SCALED_TOTAL / fmax((double)metric->total, 1);
    amounts *likely = sum_likely_stacks(groups, metric, scale);
    bounds *allowed = bound_by_members(groups, metric);
    for (size_t i = 0; i < groups->count; i++) {
        costs[i].stack = estimate_within(likely[i].stack / scale, allowed[i].stack, metric->total);
        if (groups->has_gc)
            costs[i].gc = estimate_within(likely[i].gc / scale, allowed[i].gc, metric->total);
    }
    free(likely);
    free(allowed);
}
