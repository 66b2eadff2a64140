#include "cg/choose/offers.h"

#include <math.h>

typedef struct {
    const cg_diagram *diagram;
    const cg_arrow_sources *sources;
    cg_offers offers;
    cg_numbering joined; /* the pairs of boxes that have an offer */
} offering;

static int compare_ends(const void *first, const void *second)
{
    const cg_edge *a = first, *b = second;
    return CG_COMPARE(cg_pair(a->from, a->to), cg_pair(b->from, b->to));
}

/* The view has no edge where the way leads through a part of a split function that has no box. */
static cg_edge edge_between(const cg_view *view, cg_id from, cg_id to)
{
    cg_edge wanted = {.from = from, .to = to, .elided = true};
    const cg_edge *found =
        !view->edges.count
            ? NULL
            : bsearch(&wanted, view->edges.items, view->edges.count, sizeof wanted, compare_ends);
    return found ? *found : wanted;
}

static bool is_misleading(const cg_stack_links *misleading, const cg_edge *edge)
{
    for (size_t i = 0; misleading && i < misleading->count; i++) {
        if (misleading->items[i].from == edge->from && misleading->items[i].to == edge->to)
            return true;
    }
    return false;
}

static void offer(offering *work, cg_arrow arrow, bool is_doubtful)
{
    cg_numbering_add(&work->joined, cg_pair(arrow.from, arrow.to));
    cg_offer made = {.arrow = arrow,
                     .is_doubtful = is_doubtful,
                     .is_misleading = is_misleading(work->sources->misleading, &arrow.edge),
                     .merit = arrow.percent};
    /* Some path leads back to every box of a cycle. The nearest box is the likeliest target, and
     * that is the one with the smallest stack cost. */
    if (is_doubtful)
        made.merit -= work->diagram->boxes.items[arrow.to].stack / 2;
    CG_PUSH(work->offers, made);
}

/* The cost along a link. Measured figures are preferred to estimates: the edge's own cost if the
 * profile has it, or else the callee's cost, divided among its callers as the estimated stacks
 * divide it. */
static double percent_of_link(const offering *work, cg_stack_link link, const cg_edge *edge)
{
    const cg_graph *graph = work->diagram->graph;
    const cg_diagram_box *boxes = work->diagram->boxes.items;
    double estimated = work->sources->totals[link.to].stack;
    if (graph->tree)
        return link.cost / CG_STACKS_PERCENT;
    double percent = estimated > 0 ? boxes[link.to].stack * link.cost / estimated : 0;
    if (edge->weight.exact && !graph->comparison)
        percent = cg_percent(edge->weight.value, graph->total);
    return graph->has_stack ? fmin(percent, boxes[link.from].stack) : percent;
}

static void offer_links(offering *work)
{
    const cg_diagram_box *boxes = work->diagram->boxes.items;
    cg_stack_links links = cg_stacks_links(work->sources->stacks, 1);
    for (size_t i = 0; i < links.count; i++) {
        cg_stack_link link = links.items[i];
        cg_edge edge =
            edge_between(work->sources->view, boxes[link.from].node, boxes[link.to].node);
        double percent = percent_of_link(work, link, &edge);
        offer(work, (cg_arrow){link.from, link.to, edge, .percent = percent}, false);
    }
    free(links.items);
}

/* By node of the graph: the box of the whole node, or CG_NONE. The caller frees the array. */
static cg_id *whole_boxes(const cg_diagram *diagram)
{
    cg_id *box_of = cg_ids_new(diagram->graph->nodes.count);
    for (cg_id i = 0; i < diagram->boxes.count; i++) {
        if (!diagram->boxes.items[i].is_part)
            box_of[diagram->boxes.items[i].node] = i;
    }
    return box_of;
}

static void offer_other_edges(offering *work, bool by_cost)
{
    const cg_graph *graph = work->diagram->graph;
    const cg_view *view = work->sources->view;
    cg_id *box_of = whole_boxes(work->diagram);
    for (size_t i = 0; i < view->edges.count; i++) {
        const cg_edge *edge = &view->edges.items[i];
        cg_arrow arrow = {box_of[edge->from], box_of[edge->to], *edge, .percent = -1};
        if (arrow.from == CG_NONE || arrow.to == CG_NONE ||
            cg_numbering_find(&work->joined, cg_pair(arrow.from, arrow.to)) != CG_NONE)
            continue;
        if (by_cost && (edge->weight.known || graph->flows))
            arrow.percent = fmin(cg_percent(edge->strength, graph->total), 100);
        offer(work, arrow, by_cost && !graph->tree && !edge->direct);
    }
    free(box_of);
}

static void set_percent(cg_offer *offer, double percent)
{
    offer->arrow.percent = offer->merit = percent;
    offer->is_doubtful = false;
}

/* By box: the offer to its heaviest callee, or NULL. The caller frees the array. */
static const cg_offer **heaviest_callees(const offering *work)
{
    const cg_offer **heaviest = CG_NEW(const cg_offer *, work->diagram->boxes.count);
    for (size_t i = 0; i < work->offers.count; i++) {
        const cg_offer *offer = &work->offers.items[i], **best = &heaviest[offer->arrow.from];
        if (!offer->is_doubtful && (!*best || offer->arrow.percent > (*best)->arrow.percent))
            *best = offer;
    }
    return heaviest;
}

/* Estimated stacks leave out recursive calls, so they may show A calling C where the real stack was
 * A, B, C with B recursive. If A is not recursive and B is its heaviest callee, the arrow from A to
 * C can carry at most A's cost minus that of its arrow to B. This moves the excess to the arrow
 * from B to C. */
static void reroute_through_recursion(offering *work)
{
    const cg_diagram_box *boxes = work->diagram->boxes.items;
    const cg_offer **heaviest = heaviest_callees(work);
    for (size_t i = 0; i < work->offers.count; i++) {
        cg_offer *bypass = &work->offers.items[i];
        const cg_offer *to_heaviest = heaviest[bypass->arrow.from];
        if (bypass->is_doubtful || bypass == to_heaviest || bypass->arrow.edge.weight.exact ||
            boxes[bypass->arrow.from].shown.recursive ||
            !boxes[to_heaviest->arrow.to].shown.recursive)
            continue;
        double outside = fmax(boxes[bypass->arrow.from].stack - to_heaviest->arrow.percent, 0);
        cg_id place =
            cg_numbering_find(&work->joined, cg_pair(to_heaviest->arrow.to, bypass->arrow.to));
        if (place == CG_NONE || bypass->arrow.percent <= outside)
            continue;
        cg_offer *through = &work->offers.items[place];
        double known = through->is_doubtful ? 0 : through->arrow.percent;
        set_percent(through, known + bypass->arrow.percent - outside);
        set_percent(bypass, outside);
    }
    free(heaviest);
}

cg_offers cg_offers_of(const cg_diagram *diagram, const cg_arrow_sources *sources, bool by_cost)
{
    offering work = {.diagram = diagram, .sources = sources};
    CG_RESERVE(work.offers, 1);
    /* A link of the stacks includes the paths through functions that have no box. */
    if (!diagram->graph->has_only_direct_edges)
        offer_links(&work);
    offer_other_edges(&work, by_cost);
    if (by_cost && !diagram->graph->tree && diagram->graph->has_stack)
        reroute_through_recursion(&work);
    cg_numbering_free(&work.joined);
    return work.offers;
}
