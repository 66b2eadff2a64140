#include "cg/choose/arrows.h"

#include <math.h>

#include "cg/choose/offers.h"
#include "cg/profile/call_order.h"

/* A box needs no more arrows once they account for all but this share of its cost. The two bounds
 * below, in percent of the run, limit that allowance. */
static const double UNEXPLAINED_SHARE = 0.25;
static const double LEAST_UNEXPLAINED_PERCENT = 2.5, MOST_UNEXPLAINED_PERCENT = 6;
static const double HEAVY_PERCENT = 10; /* an arrow this heavy is drawn even if it is not needed */
/* a lighter arrow is drawn only if its callee has no other */
static const double LIGHT_PERCENT = 1;
static const double MINOR_SHARE = 0.2; /* of a callee's cost or change */

typedef struct {
    double in, out;    /* what the arrows drawn so far carry */
    double in_callees; /* the sum of the figures in the boxes that it has arrows to */
    bool has_caller, has_highlighted_caller;
} box_state;

typedef struct {
    cg_diagram *diagram;
    bool by_cost;
    cg_offers offers; /* without loops; the best first */
    box_state *boxes;
    size_t drawn_count;
} chooser;

static int best_first(const void *first, const void *second)
{
    const cg_offer *a = first, *b = second;
    int order = CG_COMPARE(a->is_doubtful || a->is_misleading, b->is_doubtful || b->is_misleading);
    order = order ? order : CG_COMPARE(b->merit, a->merit);
    order = order ? order : CG_COMPARE(b->arrow.edge.direct, a->arrow.edge.direct);
    return order ? order
                 : CG_COMPARE(cg_pair(a->arrow.from, a->arrow.to),
                              cg_pair(b->arrow.from, b->arrow.to));
}

static int costliest_first(const void *diagram, cg_id a, cg_id b)
{
    const cg_diagram_box *boxes = ((const cg_diagram *)diagram)->boxes.items;
    return CG_COMPARE(boxes[b].stack, boxes[a].stack);
}

cg_id *cg_diagram_costliest_first(const cg_diagram *diagram)
{
    return cg_ids_in_order(diagram->boxes.count, costliest_first, diagram);
}

/* Orders the boxes from callers to callees, by all the offered arrows or only by those drawn, and
 * marks the arrows that point against that order. */
static void mark_upward_arrows(chooser *work, bool only_drawn)
{
    static const double least_weight = 1e-6;
    size_t count = work->diagram->boxes.count, used = 0;
    uint64_t *ends = CG_NEW(uint64_t, work->offers.count);
    double *weights = CG_NEW(double, work->offers.count), *costs = CG_NEW(double, count);
    for (size_t i = 0; i < work->offers.count; i++) {
        const cg_offer *offer = &work->offers.items[i];
        if (only_drawn && !offer->is_drawn)
            continue;
        ends[used] = cg_pair(offer->arrow.from, offer->arrow.to);
        weights[used++] = fmax(offer->is_doubtful ? 0 : offer->arrow.percent, least_weight);
    }
    for (size_t i = 0; i < count; i++)
        costs[i] = work->diagram->boxes.items[i].stack;
    cg_links links = cg_links_of_pairs(ends, used, count);
    cg_id *precedence = cg_diagram_costliest_first(work->diagram);
    cg_id *order = cg_call_order(&(cg_weighted_graph){&links, weights, costs, precedence});
    cg_id *place = cg_places_in_order(order, count);
    for (size_t i = 0; i < work->offers.count; i++) {
        cg_arrow *arrow = &work->offers.items[i].arrow;
        arrow->is_upward = place[arrow->to] < place[arrow->from];
    }
    cg_links_free(&links);
    cg_free_all((void *[]){ends, weights, costs, precedence, order, place}, 6);
}

static double percent_of(const chooser *work, cg_figure figure)
{
    return cg_percent(figure.value, work->diagram->graph->total);
}

static void draw(chooser *work, cg_offer *offer)
{
    offer->is_drawn = true;
    work->drawn_count++;
    work->boxes[offer->arrow.from].out += fmax(offer->arrow.percent, 0);
    work->boxes[offer->arrow.from].in_callees +=
        percent_of(work, work->diagram->boxes.items[offer->arrow.to].shown.stack);
    if (!offer->arrow.is_upward)
        work->boxes[offer->arrow.to].in += fmax(offer->arrow.percent, 0);
}

/* A function that is mostly at the root of its stacks, such as the one that a thread starts in,
 * belongs at the top of the picture rather than under a minor caller. */
static bool is_mostly_a_root(const chooser *work, const cg_arrow *arrow)
{
    const cg_diagram_box *callee = &work->diagram->boxes.items[arrow->to];
    return callee->outermost > callee->stack / 2 && arrow->percent < MINOR_SHARE * callee->stack;
}

static void draw_heaviest_callers(chooser *work)
{
    for (size_t i = 0; i < work->offers.count; i++) {
        cg_offer *offer = &work->offers.items[i];
        box_state *callee = &work->boxes[offer->arrow.to];
        if (callee->has_caller || offer->arrow.is_upward || is_mostly_a_root(work, &offer->arrow))
            continue;
        callee->has_caller = true;
        draw(work, offer);
    }
}

/* A highlighted path must not have gaps, even where other callers are heavier. */
static void draw_highlighted_callers(chooser *work)
{
    for (size_t i = 0; i < work->offers.count; i++) {
        cg_offer *offer = &work->offers.items[i];
        box_state *callee = &work->boxes[offer->arrow.to];
        if (callee->has_highlighted_caller || offer->arrow.is_upward ||
            !cg_edge_is_highlighted(work->diagram->graph, &offer->arrow.edge))
            continue;
        callee->has_highlighted_caller = true;
        if (!offer->is_drawn)
            draw(work, offer);
    }
}

static double allowed_unexplained(const cg_diagram_box *box)
{
    return fmin(fmax(UNEXPLAINED_SHARE * box->stack, LEAST_UNEXPLAINED_PERCENT),
                MOST_UNEXPLAINED_PERCENT);
}

static bool lacks_callers(const chooser *work, cg_id id)
{
    const cg_diagram_box *box = &work->diagram->boxes.items[id];
    return box->stack - box->outermost - work->boxes[id].in > allowed_unexplained(box);
}

/* Whether the box needs another outgoing arrow. Cost in callees without a box, and cost along
 * arrows that are not drawn, both seem to vanish, so they share one limit. */
static bool lacks_callees(const chooser *work, cg_id id)
{
    const cg_diagram_box *box = &work->diagram->boxes.items[id];
    double unexplained = box->stack - cg_box_ending_cost(box) - work->boxes[id].out;
    return unexplained > fmin(allowed_unexplained(box), CG_MOST_HIDDEN_PERCENT - box->hidden);
}

static bool carries_change(const cg_graph *graph, const cg_edge *edge)
{
    const cg_change *callee = graph->comparison ? &graph->comparison->changes[edge->to] : NULL;
    return callee && callee->significant_stack && fabs(edge->change_percent) >= LIGHT_PERCENT &&
           edge->change_percent / callee->stack_percent >= MINOR_SHARE;
}

static bool is_needed(const chooser *work, const cg_offer *offer)
{
    const cg_arrow *arrow = &offer->arrow;
    if (arrow->edge.only_on)
        return true;
    if (!work->by_cost) /* without costs, draw about five arrows for every four boxes */
        return arrow->edge.direct && 4 * work->drawn_count < 5 * work->diagram->boxes.count;
    if (offer->is_misleading)
        return false;
    if (offer->is_doubtful)
        return arrow->percent > MOST_UNEXPLAINED_PERCENT && lacks_callees(work, arrow->from);
    if (arrow->percent >= HEAVY_PERCENT || arrow->carries_change)
        return true;
    if (work->diagram->graph->comparison) /* a comparison explains the change, not the cost */
        return false;
    return arrow->percent >= LIGHT_PERCENT &&
           (lacks_callees(work, arrow->from) ||
            (!arrow->is_upward && lacks_callers(work, arrow->to)));
}

/* A reader may add up the figures of a box's callees and compare the sum with the box's own. Where
 * much is missing, because an estimate was wrong, this draws another arrow and raises its estimate
 * to at least the missing cost. */
static void draw_missing_callees(chooser *work)
{
    const cg_diagram_box *boxes = work->diagram->boxes.items;
    for (size_t i = 0; i < work->offers.count; i++) {
        cg_offer *offer = &work->offers.items[i];
        const cg_node *caller = &boxes[offer->arrow.from].shown;
        double missing = percent_of(work, caller->stack) - percent_of(work, caller->self) -
                         work->boxes[offer->arrow.from].in_callees;
        double unexplained = missing - boxes[offer->arrow.from].hidden;
        if (offer->is_drawn || offer->is_misleading || missing <= CG_MOST_HIDDEN_PERCENT ||
            unexplained < LIGHT_PERCENT || boxes[offer->arrow.to].stack < unexplained)
            continue;
        if (!work->diagram->graph->tree)
            offer->arrow.percent = fmax(offer->arrow.percent, unexplained);
        draw(work, offer);
    }
}

static void list_drawn(chooser *work)
{
    cg_diagram *diagram = work->diagram;
    bool *has_caller = CG_NEW(bool, diagram->boxes.count);
    for (size_t i = 0; i < work->offers.count; i++) {
        cg_offer *offer = &work->offers.items[i];
        if (!offer->is_drawn || offer->arrow.is_upward || has_caller[offer->arrow.to])
            continue;
        offer->is_in_forest = has_caller[offer->arrow.to] = true;
        CG_PUSH(diagram->arrows, offer->arrow);
    }
    diagram->forest_count = diagram->arrows.count;
    for (size_t i = 0; i < work->offers.count; i++) {
        if (work->offers.items[i].is_drawn && !work->offers.items[i].is_in_forest)
            CG_PUSH(diagram->arrows, work->offers.items[i].arrow);
    }
    free(has_caller);
}

/* A compiler's edge between two copies of one function need not be recursion. */
static bool is_worth_a_loop(const chooser *work, const cg_offer *offer)
{
    const cg_diagram_box *box = &work->diagram->boxes.items[offer->arrow.from];
    if (!work->by_cost || !work->diagram->graph->tree)
        return box->shown.recursive && offer->arrow.edge.direct;
    return offer->arrow.percent >= MINOR_SHARE * box->stack;
}

static void sort_offers(chooser *work, const cg_offers *all)
{
    for (size_t i = 0; i < all->count; i++) {
        cg_offer offer = all->items[i];
        offer.arrow.carries_change =
            work->by_cost && carries_change(work->diagram->graph, &offer.arrow.edge);
        if (offer.arrow.from != offer.arrow.to)
            CG_PUSH(work->offers, offer);
        else if (!work->diagram->is_thinned || is_worth_a_loop(work, &offer))
            CG_PUSH(work->diagram->loops, offer.arrow);
    }
    cg_sort(work->offers.items, work->offers.count, sizeof(cg_offer), best_first);
}

void cg_arrows_choose(cg_diagram *diagram, const cg_arrow_sources *sources,
                      cg_diagram_options options)
{
    chooser work = {diagram, options.by_cost, .boxes = CG_NEW(box_state, diagram->boxes.count)};
    cg_offers all = cg_offers_of(diagram, sources, options.by_cost);
    bool is_small = !diagram->omitted_nodes && 2 * all.count <= 3 * diagram->boxes.count;
    bool misleads = sources->misleading && sources->misleading->count;
    diagram->is_thinned = !options.every_edge && (!is_small || misleads);
    sort_offers(&work, &all);
    mark_upward_arrows(&work, false);
    draw_heaviest_callers(&work);
    draw_highlighted_callers(&work);
    for (size_t i = 0; i < work.offers.count; i++) {
        cg_offer *offer = &work.offers.items[i];
        if (!offer->is_drawn && (!diagram->is_thinned || is_needed(&work, offer)))
            draw(&work, offer);
    }
    if (options.by_cost && !diagram->graph->comparison)
        draw_missing_callees(&work);
    mark_upward_arrows(&work, true);
    list_drawn(&work);
    cg_free_all((void *[]){all.items, work.offers.items, work.boxes}, 3);
}
