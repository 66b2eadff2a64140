#include "cg/choose/chooser.h"

#include <math.h>

#include "cg/choose/connect.h"
#include "cg/choose/eligible.h"
#include "cg/choose/ranking.h"
#include "cg/choose/routes.h"
#include "cg/choose/structure.h"
#include "cg/choose/tallies.h"

enum {
    SMALL_SELECTION = 12, /* with at most this many nodes, even those without cost are drawn */
    MOST_BROKEN_ROUTES = 40,
    SHORT_CHAIN = 4, /* a chain of this many direct calls is never broken */
    /* A comparison adds a few unchanged functions as context. They must not crowd out the changed
     * ones. */
    CONTEXT_BOXES = 3,
    FEWEST_WITH_CONTEXT = 8
};
/* The gain (gain.h) that a candidate needs for the last box of a picture with USUAL_ROOM boxes. A
 * change needs far more, because the reader wants to see where it arose, not all its parts. */
static const double LEAST_GAIN = 8, LEAST_GAIN_OF_CONTEXT = 60, LEAST_GAIN_OF_CHANGE = 900,
                    USUAL_ROOM = 30;
static const double LARGE_GROUP_PERCENT = 5;

struct cg_chooser {
    const cg_view *selection;
    const cg_graph *graph;
    cg_stacks stacks;                /* by cost, of the eligible nodes */
    cg_ranking *by_cost, *by_change; /* the second only in a comparison */
    size_t required_count;           /* how many at the start of `by_cost` are always drawn */
    bool *eligible, *drawn, *split;  /* by node of the graph */
    size_t drawn_count, split_count, broken_routes;
    size_t longest_chain; /* of direct calls */
    cg_stack_links misleading;
    cg_id_list preferred; /* the highlighted nodes that are drawn whatever they gain */
};

/* Takes a node out of the rankings. If the picture still needs it, it is split by caller instead,
 * except in a comparison, which has no figures for the parts of a function. */
static void remove_or_split(cg_chooser *c, cg_id node, bool is_wanted)
{
    cg_ranking_bar(c->by_cost, node);
    if (c->by_change)
        cg_ranking_bar(c->by_change, node);
    if (is_wanted && !c->graph->comparison && !c->split[node]) {
        c->split[node] = true;
        c->split_count++;
    }
}

static void rank_changes(cg_chooser *c, size_t room)
{
    const cg_comparison *comparison = c->graph->comparison;
    bool *changed = cg_nodes_that_changed(c->selection);
    cg_stacks stacks = cg_stacks_of(c->graph, CG_BY_CHANGE, changed);
    c->by_change = cg_ranking_new(cg_candidates_of(c->graph, &stacks, changed, room), room,
                                  LEAST_GAIN_OF_CHANGE * USUAL_ROOM / (double)room);
    for (size_t i = 0; i < comparison->causes.count; i++)
        cg_ranking_require(c->by_change, comparison->causes.items[i].node);
    cg_ranking_require_hottest(c->by_change, comparison);
    free(stacks.items);
    free(changed);
}

/* The user can only fix a change in a library where their own code calls it, so show that
 * caller. */
static void require_callers_of_causes(cg_chooser *c)
{
    const cg_causes *causes = &c->graph->comparison->causes;
    for (size_t i = 0; i < causes->count; i++) {
        const cg_cause *cause = &causes->items[i];
        size_t end = cause->path.count;
        while (end && c->graph->nodes.items[cause->path.items[end - 1]].library)
            end--;
        if (end && cg_ranking_requires(c->by_change, cause->node))
            cg_ranking_require(c->by_cost, cause->path.items[end - 1]);
    }
}

/* People read a JIT log to find the functions that could not be compiled, so always show those. */
static void require_jit_failures(cg_chooser *c)
{
    const cg_profile *profile = c->graph->profile;
    const char *key = profile->traits.jit_obstacle_key;
    cg_id obstacle = key ? cg_profile_find_attribute(profile, key) : CG_NONE;
    if (obstacle == CG_NONE)
        return;
    bool *has_failed = CG_NEW(bool, c->graph->nodes.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        has_failed[c->graph->node_of[copy]] |=
            cg_profile_attribute_of(profile, obstacle, copy) != CG_NONE;
    for (cg_id node = 0; node < c->graph->nodes.count; node++) {
        if (has_failed[node] && 2 * c->by_cost->chosen.count < c->by_cost->room)
            cg_ranking_require(c->by_cost, node);
    }
    free(has_failed);
}

static int largest_stack_first(const void *context, cg_id a, cg_id b)
{
    const cg_node *nodes = context;
    return CG_COMPARE(nodes[b].stack.value, nodes[a].stack.value);
}

/* The parts of a program often call each other in a circle, which would count against a function.
 * But a picture of groups is wrong without the large ones. */
static void require_large_groups(cg_chooser *c)
{
    const cg_graph *graph = c->graph;
    cg_id *order = cg_ids_in_order(graph->nodes.count, largest_stack_first, graph->nodes.items);
    for (size_t i = 0; i < graph->nodes.count && 2 * c->by_cost->chosen.count < c->by_cost->room;
         i++) {
        const cg_node *group = &graph->nodes.items[order[i]];
        if (!group->library && cg_graph_heat(graph, group) >= LARGE_GROUP_PERCENT)
            cg_ranking_require(c->by_cost, order[i]);
    }
    free(order);
}

static void rank_costs(cg_chooser *c, size_t room)
{
    bool is_context = c->by_change && c->by_change->chosen.count;
    double least_gain = is_context ? LEAST_GAIN_OF_CONTEXT : LEAST_GAIN;
    c->stacks = cg_stacks_of(c->graph, CG_BY_COST, c->eligible);
    c->by_cost = cg_ranking_new(cg_candidates_of(c->graph, &c->stacks, c->eligible, room), room,
                                least_gain * USUAL_ROOM / (double)room);
    if (is_context)
        require_callers_of_causes(c);
    else
        cg_ranking_require_hottest(c->by_cost, NULL);
    require_jit_failures(c);
    if (!is_context && c->graph->grouped)
        require_large_groups(c);
    cg_ranking_add_entries(c->by_cost);
    /* Without whole stacks, splitting a library's dispatcher would only yield estimates. */
    if (!is_context && c->graph->has_stack)
        cg_ranking_add_library_calls(c->by_cost, c->graph->tree != NULL);
    c->required_count = c->by_cost->chosen.count;
}

cg_chooser *cg_chooser_new(const cg_view *selection, size_t room)
{
    const cg_graph *graph = selection->graph;
    cg_chooser *c = CG_NEW(cg_chooser, 1);
    *c = (cg_chooser){.selection = selection,
                      .graph = graph,
                      .longest_chain = SIZE_MAX,
                      .eligible = cg_nodes_worth_a_box(selection),
                      .drawn = CG_NEW(bool, graph->nodes.count),
                      .split = CG_NEW(bool, graph->nodes.count)};
    bool can_split = !graph->comparison && !graph->has_only_direct_edges;
    for (cg_id node = 0; node < graph->nodes.count && can_split; node++)
        c->split[node] = c->eligible[node] && cg_node_is_many_functions(graph, node);
    if (graph->comparison && !graph->profile->traits.has_no_costs)
        rank_changes(c, room);
    rank_costs(c, room);
    return c;
}

void cg_chooser_free(cg_chooser *c)
{
    if (!c)
        return;
    cg_ranking_free(c->by_cost);
    cg_ranking_free(c->by_change);
    free(c->preferred.items);
    cg_free_all(
        (void *[]){c->stacks.items, c->eligible, c->drawn, c->split, c->misleading.items, c}, 6);
}

static void draw(cg_chooser *c, cg_id node, size_t most)
{
    if (c->drawn[node] || c->drawn_count >= most)
        return;
    c->drawn[node] = true;
    c->drawn_count++;
}

static void draw_ranked(cg_chooser *c, const cg_ranking *ranking, size_t most)
{
    for (size_t i = 0; i < ranking->chosen.count; i++)
        draw(c, cg_ranking_node(ranking, i), most);
}

/* Adds unchanged functions to a comparison: the required ones, and then those that best explain the
 * cost that the changed functions do not. */
static void draw_context(cg_chooser *c, size_t count)
{
    cg_ranking_resize(c->by_cost, CG_MIN(c->required_count, c->by_cost->chosen.count));
    draw_ranked(c, c->by_cost, count);
    size_t most = CG_MIN(count, CG_MAX(c->drawn_count + CONTEXT_BOXES, FEWEST_WITH_CONTEXT));
    for (size_t i = 0; i < c->by_change->chosen.count; i++)
        cg_ranking_add(c->by_cost, cg_ranking_node(c->by_change, i));
    cg_ranking_resize(c->by_cost, c->by_cost->chosen.count + most - c->drawn_count);
    draw_ranked(c, c->by_cost, most);
}

/* Adds the functions that best explain the cost that the highlighted ones do not. */
static void draw_around_preferred(cg_chooser *c, size_t count)
{
    cg_ranking_resize(c->by_cost, CG_MIN(c->required_count, c->by_cost->chosen.count));
    for (size_t i = 0; i < c->preferred.count; i++)
        cg_ranking_add(c->by_cost, c->preferred.items[i]);
    cg_ranking_resize(c->by_cost, CG_MAX(count, c->by_cost->chosen.count));
    draw_ranked(c, c->by_cost, count);
}

static void draw_best(cg_chooser *c, size_t count)
{
    memset(c->drawn, 0, c->graph->nodes.count * sizeof *c->drawn);
    c->drawn_count = 0;
    for (size_t i = 0; i < c->preferred.count; i++)
        draw(c, c->preferred.items[i], count);
    if (c->by_change) {
        cg_ranking_resize(c->by_change,
                          count > FEWEST_WITH_CONTEXT ? count - CONTEXT_BOXES : count);
        draw_ranked(c, c->by_change, count);
    }
    if (c->by_change && c->by_change->chosen.count) {
        draw_context(c, count);
    } else if (cg_graph_is_tally(c->graph)) {
        cg_id_list worst = cg_tallies_rank(c->graph, c->eligible, count);
        for (size_t i = 0; i < worst.count; i++)
            draw(c, worst.items[i], count);
        free(worst.items);
    } else if (c->preferred.count) {
        draw_around_preferred(c, count);
    } else {
        cg_ranking_resize(c->by_cost, count);
        draw_ranked(c, c->by_cost, count);
    }
}

/* Only stacks that keep the callers of a function apart can show that a route is false. */
static bool can_see_false_routes(const cg_graph *graph)
{
    return graph->tree || (graph->flows && graph->has_stack);
}

static bool must_stay_whole(const cg_chooser *c, cg_id node)
{
    for (size_t i = 0; i < c->preferred.count; i++) {
        if (c->preferred.items[i] == node)
            return true;
    }
    return c->by_change && cg_ranking_requires(c->by_change, node);
}

/* The gain that the picture would lose without this node; infinite if the node is required. */
static double loss_without(cg_chooser *c, cg_id node)
{
    if (cg_ranking_requires(c->by_cost, node) || must_stay_whole(c, node))
        return INFINITY;
    return cg_ranking_loss_without(c->by_cost, node);
}

/* Breaks a false route (routes.h) by removing its middle function, or one of its ends if that loses
 * less than half as much gain. A required middle function is split by caller instead of removed, so
 * then only an end with less than LEAST_GAIN is removed in its place. Returns false if none of the
 * three can go. */
static bool break_route(cg_chooser *c, cg_route route)
{
    bool is_required = cg_ranking_requires(c->by_cost, route.middle);
    bool must_stay = must_stay_whole(c, route.middle);
    double least = must_stay ? INFINITY : cg_ranking_loss_without(c->by_cost, route.middle) / 2;
    if (is_required && !c->graph->comparison)
        least = fmin(least, LEAST_GAIN);
    cg_id ends[] = {route.last, route.first}, removed = must_stay ? CG_NONE : route.middle;
    for (size_t i = 0; i < CG_COUNT(ends); i++) {
        double loss = loss_without(c, ends[i]);
        if (loss < least) {
            least = loss;
            removed = ends[i];
        }
    }
    if (removed != CG_NONE)
        remove_or_split(c, removed, removed == route.middle && is_required);
    return removed != CG_NONE;
}

/* Returns false if the drawn nodes suggest no false route, or the worst one cannot be broken. */
static bool break_worst_false_route(cg_chooser *c)
{
    /* A group stands for many functions, so nobody takes two arrows through it for one route.
     * A picture of direct calls needs its dispatchers to hold together. */
    if (c->graph->grouped || c->graph->has_only_direct_edges || !can_see_false_routes(c->graph))
        return false;
    cg_false_routes found = cg_false_routes_of(&c->stacks, c->drawn, c->graph->nodes.count,
                                               c->by_cost->candidates.percent);
    free(c->misleading.items);
    c->misleading = found.light_links;
    return found.worst.middle != CG_NONE && c->broken_routes++ < MOST_BROKEN_ROUTES &&
           break_route(c, found.worst);
}

static void draw_structure(cg_chooser *c, size_t count, bool is_exact)
{
    cg_structure_order ranked = cg_structure_rank(c->selection);
    for (size_t i = 0; i < (is_exact ? ranked.nodes.count : ranked.worthwhile); i++)
        draw(c, ranked.nodes.items[i], count);
    free(ranked.nodes.items);
}

/* The boxes of split functions take at most a third of the picture. */
static size_t room_for_parts(const cg_chooser *c, size_t count)
{
    double percent = 0;
    for (cg_id node = 0; node < c->graph->nodes.count; node++)
        percent += c->split[node]
                       ? cg_percent(c->graph->nodes.items[node].self.value, c->graph->total)
                       : 0;
    return CG_MIN(2 * c->split_count + (size_t)ceil(percent / CG_MOST_HIDDEN_PERCENT), count / 3);
}

static void draw_small_selection(cg_chooser *c, size_t count)
{
    for (cg_id node = 0; node < c->graph->nodes.count; node++) {
        if (c->eligible[node] && !c->split[node])
            draw(c, node, count);
    }
}

static int hottest_first(const void *context, cg_id a, cg_id b)
{
    const cg_graph *graph = context;
    const cg_node *x = &graph->nodes.items[a], *y = &graph->nodes.items[b];
    int order = CG_COMPARE(y->self.value, x->self.value);
    return order ? order
                 : CG_COMPARE(cg_graph_heat_with_gc(graph, y), cg_graph_heat_with_gc(graph, x));
}

/* If the calls are too many to list, the choice stays as it is. */
static void connect_by_calls(cg_chooser *c, size_t count)
{
    cg_view *calls = cg_view_new(c->graph, c->selection->kept);
    cg_error ignored;
    if (cg_view_project(calls, &ignored))
        c->drawn_count = cg_connect_by_calls(calls, c->drawn, count, c->longest_chain);
    cg_view_free(calls);
}

static void draw_exactly(cg_chooser *c, size_t count)
{
    const cg_graph *graph = c->graph;
    c->by_cost->least_gain = 0; /* the count is fixed, so any gain is better than none */
    do
        draw_best(c, count - CG_MIN(c->split_count, count));
    while (break_worst_false_route(c));
    if (!graph->total)
        draw_structure(c, count, true);
    else if (graph->has_only_direct_edges)
        connect_by_calls(c, count);
    cg_id *hottest = cg_ids_in_order(graph->nodes.count, hottest_first, graph);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        if (c->selection->kept[hottest[i]])
            draw(c, hottest[i], count);
    }
    free(hottest);
}

/* Prefers all the highlighted nodes if they fit. Otherwise it prefers the best of them, and leaves
 * a quarter of the boxes to show what lies around them. */
static void prefer_highlighted(cg_chooser *c, size_t count)
{
    const cg_graph *graph = c->graph;
    if (!graph->is_highlighted)
        return;
    bool *marks = CG_NEW(bool, graph->nodes.count);
    for (cg_id node = 0; node < graph->nodes.count; node++)
        marks[node] = c->selection->kept[node] && graph->is_highlighted[node];
    cg_view *highlighted = cg_view_new(graph, marks);
    if (highlighted->nodes.count > count) {
        cg_chooser *among = cg_chooser_new(highlighted, count - count / 4);
        draw_exactly(among, count - count / 4);
        memcpy(marks, among->drawn, graph->nodes.count * sizeof *marks);
        cg_chooser_free(among);
    }
    c->preferred.count = 0;
    for (cg_id node = 0; node < graph->nodes.count; node++) {
        if (marks[node])
            CG_PUSH(c->preferred, node);
    }
    cg_view_free(highlighted);
    free(marks);
}

cg_diagram *cg_chooser_take(cg_chooser *c, size_t count, bool by_cost, cg_error *err)
{
    prefer_highlighted(c, count);
    bool is_small = c->selection->nodes.count <= CG_MIN(count, SMALL_SELECTION);
    for (size_t i = 0; is_small && i < c->selection->nodes.count; i++)
        cg_ranking_require(c->by_cost, c->selection->nodes.items[i]);
    do
        draw_best(c, count - room_for_parts(c, count));
    while (break_worst_false_route(c));
    if (is_small)
        draw_small_selection(c, count);
    else if (!c->graph->total)
        draw_structure(c, count, false);
    else if (c->graph->has_only_direct_edges)
        connect_by_calls(c, count);
    for (cg_id node = 0; by_cost && node < c->graph->nodes.count; node++)
        c->drawn[node] |= c->split[node];
    cg_diagram_plan plan = {.selection = c->selection,
                            .drawn = c->drawn,
                            .split = c->split,
                            .most_boxes = count,
                            .stacks = &c->stacks,
                            .misleading = &c->misleading};
    return cg_diagram_new(&plan, (cg_diagram_options){.by_cost = by_cost}, err);
}

bool cg_chooser_shorten(cg_chooser *c, const cg_diagram *diagram)
{
    cg_id_list chain = cg_diagram_longest_chain(diagram);
    if (c->graph->has_only_direct_edges) {
        /* A function that was ruled out would return, to connect the others. */
        size_t longest = CG_MAX(CG_MIN(c->longest_chain, chain.count), SHORT_CHAIN);
        free(chain.items);
        c->longest_chain = CG_MAX(longest - longest / 4 - 1, SHORT_CHAIN);
        return longest > SHORT_CHAIN;
    }
    cg_id least_useful = CG_NONE;
    double least_loss = INFINITY;
    for (size_t i = 0; i + 1 < chain.count; i++) { /* the last is the entry, which stays */
        cg_id node = diagram->boxes.items[chain.items[i]].node;
        double loss = loss_without(c, node);
        if (loss < least_loss) {
            least_loss = loss;
            least_useful = node;
        }
    }
    free(chain.items);
    if (least_useful != CG_NONE)
        remove_or_split(c, least_useful, false);
    return least_useful != CG_NONE;
}

cg_view *cg_choose_nodes(const cg_view *selection, size_t count)
{
    cg_chooser *c = cg_chooser_new(selection, count);
    prefer_highlighted(c, count);
    draw_exactly(c, count);
    cg_view *view = cg_view_new(selection->graph, c->drawn);
    view->omitted_nodes = selection->omitted_nodes + selection->nodes.count - view->nodes.count;
    cg_chooser_free(c);
    return view;
}
