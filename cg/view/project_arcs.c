/* The edges of a view of a profile that has arcs instead of a tree.
 *
 * An elided edge joins two kept
 * nodes through dropped copies. Its weight is that of the weakest arc on its widest path, which is
 * the path whose weakest arc is strongest. To find those paths, arcs are opened from the strongest
 * down, and each dropped copy has a bit set of the kept nodes that reach it along open arcs. The
 * strength at which a node's bit first reaches another kept node is the weight of their edge. One
 * search serves 64 nodes, and visits only the copies that they reach. */
#include "cg/view/project.h"

#include <math.h>

#include "cg/base/heap.h"
#include "cg/graph/flows.h"
#include "cg/profile/links.h"
#include "cg/profile/recursion.h"

typedef uint64_t source_set;
enum { BATCH_SIZE = 64 };

typedef struct {
    cg_projection *projection;
    const cg_graph *graph;
    cg_links from_dropped;           /* the arcs of dropped copies that lead on to a kept one */
    const cg_id *batch;              /* the nodes that the bits stand for */
    cg_cost level;                   /* arcs at least this strong are open */
    bool met_unknown;                /* an arc of unknown cost was followed */
    source_set *reached, *passed_on; /* by copy */
    source_set *arrived;             /* by node */
    bool *is_queued;                 /* by copy */
    cg_id_list queue, touched_copies, touched_nodes;
    cg_heap heap; /* the arcs met but not yet open, strongest on top */
} path_search;

static cg_cost strength_of(const cg_projection *projection, cg_id id)
{
    const cg_graph *graph = projection->view->graph;
    if (projection->metric->arc.values)
        return cg_column_value(&projection->metric->arc, id);
    if (!graph->flows)
        return cg_column_value(&graph->profile->arc_calls, id);
    const cg_flows *flows = cg_graph_flows(graph);
    double flow = round(flows->along[id] + flows->gc_along[id]);
    return flow < (double)graph->total ? (cg_cost)flow : graph->total;
}

static bool is_kept(const cg_view *view, cg_id copy)
{
    return view->kept[view->graph->node_of[copy]];
}

/* Whether the cost of an arc may count some work twice, because of recursion. Any group must be
 * assumed to be recursive, since its functions can be entered again while it runs. */
static bool is_overcounted(const cg_graph *graph, const cg_arc *arc)
{
    return (graph->grouped && graph->profile->stack_rule != CG_STACK_NONE) ||
           cg_arc_is_overcounted(graph->profile, graph->is_recursive, arc);
}

static void add_direct_edges(cg_projection *projection)
{
    const cg_view *view = projection->view;
    const cg_profile *profile = view->graph->profile;
    const cg_column *costs = &projection->metric->arc;
    for (cg_id id = 0; id < profile->arcs.count; id++) {
        const cg_arc *arc = &profile->arcs.items[id];
        if (!is_kept(view, arc->from) || !is_kept(view, arc->to))
            continue;
        uint64_t ends = cg_pair(view->graph->node_of[arc->from], view->graph->node_of[arc->to]);
        cg_edge_sums *sums =
            cg_projection_join(projection, ends, cg_way_of(arc->kind, !arc->elided));
        if (!sums)
            continue;
        sums->sides |= arc->sides;
        /* Skip an inlining of unknown cost, so that if the same two nodes are also joined by calls,
         * the edge has the weight of those. */
        if (arc->kind != CG_EDGE_CALL && (cg_column_marks(costs, id) & CG_MARK_UNKNOWN))
            continue;
        sums->ways |= costs->values ? CG_WAY_WEIGHED : 0;
        sums->weight = cg_cost_saturating_add(sums->weight, cg_column_value(costs, id));
        sums->weight_marks |= cg_column_marks(costs, id);
        sums->weight_marks |= is_overcounted(view->graph, arc) ? CG_MARK_ESTIMATE : 0;
        sums->strength = cg_cost_saturating_add(sums->strength, strength_of(projection, id));
        if (arc->kind != CG_EDGE_CALL)
            continue;
        sums->calls = cg_cost_saturating_add(sums->calls, cg_column_value(&profile->arc_calls, id));
        sums->calls_marks |= cg_column_marks(&profile->arc_calls, id);
    }
}

static void queue_closed_arc(path_search *search, cg_id arc)
{
    cg_heap_push(&search->heap, arc, strength_of(search->projection, arc));
}

static void reach_kept_node(path_search *search, cg_id node, source_set sources, cg_edge_kind kind)
{
    sources &= ~search->arrived[node];
    if (sources && !search->arrived[node])
        CG_PUSH(search->touched_nodes, node);
    search->arrived[node] |= sources;
    for (; sources; sources &= sources - 1) {
        cg_id from = search->batch[__builtin_ctzll(sources)];
        cg_edge_sums *sums =
            cg_projection_join(search->projection, cg_pair(from, node), cg_way_of(kind, false));
        if (!sums)
            continue;
        sums->strength = cg_cost_saturating_add(sums->strength, search->level);
        sums->ways |= search->projection->metric->arc.values ? CG_WAY_WEIGHED : 0;
        sums->weight = cg_cost_saturating_add(sums->weight, search->level);
        sums->weight_marks |= CG_MARK_ESTIMATE;
        if (!search->level && search->met_unknown)
            sums->weight_marks |= CG_MARK_UNKNOWN;
    }
}

static void flow(path_search *search, cg_id arc_id, source_set sources)
{
    const cg_arc *arc = &search->graph->profile->arcs.items[arc_id];
    cg_id copy = arc->to;
    if (cg_column_marks(&search->projection->metric->arc, arc_id) & CG_MARK_UNKNOWN)
        search->met_unknown = true;
    if (is_kept(search->projection->view, copy)) {
        reach_kept_node(search, search->graph->node_of[copy], sources, arc->kind);
        return;
    }
    if (!(sources & ~search->reached[copy]))
        return;
    if (!search->reached[copy])
        CG_PUSH(search->touched_copies, copy);
    search->reached[copy] |= sources;
    if (!search->is_queued[copy])
        CG_PUSH(search->queue, copy);
    search->is_queued[copy] = true;
}

static void drain_queue(path_search *search)
{
    const cg_links *links = &search->from_dropped;
    for (size_t head = 0; head < search->queue.count; head++) {
        cg_id copy = search->queue.items[head];
        bool is_first_visit = !search->passed_on[copy];
        source_set new_sources = search->reached[copy] & ~search->passed_on[copy];
        search->passed_on[copy] |= new_sources;
        search->is_queued[copy] = false;
        for (cg_id link = links->first[copy]; link < links->first[copy + 1]; link++) {
            if (strength_of(search->projection, links->arc[link]) >= search->level)
                flow(search, links->arc[link], new_sources);
            else if (is_first_visit)
                queue_closed_arc(search, links->arc[link]);
        }
    }
    search->queue.count = 0;
}

/* The heap holds the arcs from the batch's nodes to dropped copies. */
static void search_batch(path_search *search, const uint8_t *bit_of_node)
{
    while (search->heap.count) {
        search->level = search->heap.items[0].priority;
        while (search->heap.count && search->heap.items[0].priority == search->level) {
            cg_id arc = cg_heap_pop(&search->heap);
            cg_id from = search->graph->profile->arcs.items[arc].from;
            flow(search, arc,
                 is_kept(search->projection->view, from)
                     ? (source_set)1 << bit_of_node[search->graph->node_of[from]]
                     : search->reached[from]);
        }
        drain_queue(search);
    }
    for (size_t i = 0; i < search->touched_copies.count; i++) {
        cg_id copy = search->touched_copies.items[i];
        search->reached[copy] = search->passed_on[copy] = 0;
    }
    for (size_t i = 0; i < search->touched_nodes.count; i++)
        search->arrived[search->touched_nodes.items[i]] = 0;
    search->met_unknown = false;
    search->touched_copies.count = search->touched_nodes.count = 0;
}

/* By copy: itself if it is kept or leads to a kept one, else CG_NONE. Most dropped copies are dead
 * ends, which no search need enter. */
static cg_id *find_useful_copies(const cg_view *view)
{
    const cg_profile *profile = view->graph->profile;
    bool *leads_on = CG_NEW(bool, profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        leads_on[copy] = is_kept(view, copy);
    cg_links callers = cg_links_of_copies(profile, CG_TO_CALLERS);
    cg_links_spread(&callers, leads_on, UINT64_MAX);
    cg_links_free(&callers);
    cg_id *useful = CG_NEW(cg_id, profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        useful[copy] = leads_on[copy] ? copy : CG_NONE;
    free(leads_on);
    return useful;
}

static void search_all(path_search *search, const cg_id *useful)
{
    const cg_view *view = search->projection->view;
    const cg_graph *graph = search->graph;
    cg_links from_nodes =
        cg_links_of_classes(graph->profile, graph->node_of, graph->nodes.count, CG_TO_CALLEES);
    uint8_t *bit_of_node = CG_NEW(uint8_t, graph->nodes.count), size = 0;
    cg_id batch[BATCH_SIZE];
    search->batch = batch;
    for (size_t i = 0; i < view->nodes.count && !search->projection->too_many; i++) {
        cg_id node = view->nodes.items[i];
        size_t waiting = search->heap.count;
        for (cg_id link = from_nodes.first[node]; link < from_nodes.first[node + 1]; link++) {
            cg_id to = graph->profile->arcs.items[from_nodes.arc[link]].to;
            if (!is_kept(view, to) && useful[to] != CG_NONE)
                queue_closed_arc(search, from_nodes.arc[link]);
        }
        if (search->heap.count > waiting) {
            bit_of_node[node] = size;
            batch[size++] = node;
        }
        if (size == BATCH_SIZE || i + 1 == view->nodes.count) {
            search_batch(search, bit_of_node);
            size = 0;
        }
    }
    search->batch = NULL;
    free(bit_of_node);
    cg_links_free(&from_nodes);
}

static void add_elided_edges(cg_projection *projection)
{
    const cg_graph *graph = projection->view->graph;
    size_t copies = graph->profile->copies.count;
    cg_id *useful = find_useful_copies(projection->view);
    path_search search = {.projection = projection,
                          .graph = graph,
                          .from_dropped =
                              cg_links_of_classes(graph->profile, useful, copies, CG_TO_CALLEES),
                          .reached = CG_NEW(source_set, copies),
                          .passed_on = CG_NEW(source_set, copies),
                          .arrived = CG_NEW(source_set, graph->nodes.count),
                          .is_queued = CG_NEW(bool, copies)};
    search_all(&search, useful);
    cg_links_free(&search.from_dropped);
    void *arrays[] = {useful,
                      search.reached,
                      search.passed_on,
                      search.arrived,
                      search.is_queued,
                      search.queue.items,
                      search.heap.items,
                      search.touched_copies.items,
                      search.touched_nodes.items};
    cg_free_all(arrays, CG_COUNT(arrays));
}

void cg_project_arcs(cg_projection *projection)
{
    add_direct_edges(projection);
    if (projection->view->nodes.count < projection->view->graph->nodes.count &&
        !cg_projection_excludes(projection, CG_WAY_ELIDED))
        add_elided_edges(projection);
}
