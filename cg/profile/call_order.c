/* Strongly connected components are placed in topological order. Within a component, the next
 * vertex is one whose callers are all placed. If there is none, it is the vertex that gets the
 * largest share of its cost from callers that are placed. */
#include "cg/profile/call_order.h"

#include <math.h>

#include "cg/base/heap.h"

enum { READINESS_STEPS = 64 };

typedef struct {
    double cost, cost_from_placed;
    size_t unplaced_callers;
    bool is_placed;
} vertex_state;

typedef struct {
    const cg_weighted_graph *graph;
    cg_components components;
    vertex_state *vertices;
    cg_id *rank; /* by vertex: its place in the precedence */
    cg_heap waiting;
    cg_id_list order;
} ordering;

cg_id *cg_places_in_order(const cg_id *order, size_t count)
{
    cg_id *places = CG_NEW(cg_id, count);
    for (cg_id i = 0; i < count; i++)
        places[order[i]] = i;
    return places;
}

static vertex_state *initial_states(const cg_weighted_graph *graph)
{
    const cg_links *links = graph->callees;
    vertex_state *vertices = CG_NEW(vertex_state, links->count);
    for (cg_id caller = 0; caller < links->count; caller++) {
        for (cg_id link = links->first[caller]; link < links->first[caller + 1]; link++) {
            if (links->target[link] == caller)
                continue;
            vertices[links->target[link]].unplaced_callers++;
            vertices[links->target[link]].cost += graph->weights[links->arc[link]];
        }
    }
    for (cg_id id = 0; id < links->count; id++) {
        if (graph->costs[id] <= 0)
            continue;
        vertices[id].cost_from_placed = fmax(graph->costs[id] - vertices[id].cost, 0);
        vertices[id].cost = graph->costs[id];
    }
    return vertices;
}

/* A vertex is queued again whenever one of its callers is placed. Its older entries in the queue
 * are skipped. */
static void enqueue(ordering *work, cg_id id)
{
    const vertex_state *vertex = &work->vertices[id];
    double readiness = READINESS_STEPS + 1;
    if (vertex->unplaced_callers)
        readiness = ceil(READINESS_STEPS * fmin(vertex->cost_from_placed / vertex->cost, 1));
    cg_heap_push(&work->waiting, id, cg_pair((cg_id)readiness, CG_NONE - work->rank[id]));
}

static void place(ordering *work, cg_id id)
{
    const cg_links *links = work->graph->callees;
    work->vertices[id].is_placed = true;
    CG_PUSH(work->order, id);
    for (cg_id link = links->first[id]; link < links->first[id + 1]; link++) {
        cg_id callee = links->target[link];
        if (work->vertices[callee].is_placed)
            continue;
        work->vertices[callee].unplaced_callers--;
        work->vertices[callee].cost_from_placed += work->graph->weights[links->arc[link]];
        if (work->components.of[callee] == work->components.of[id])
            enqueue(work, callee);
    }
}

static void place_component(ordering *work, const cg_id *members, size_t count)
{
    for (size_t i = 0; i < count; i++)
        enqueue(work, members[i]);
    while (work->waiting.count) {
        cg_id id = cg_heap_pop(&work->waiting);
        if (!work->vertices[id].is_placed)
            place(work, id);
    }
}

static int calling_components_first(const void *component_of, cg_id a, cg_id b)
{
    return CG_COMPARE(((const cg_id *)component_of)[b], ((const cg_id *)component_of)[a]);
}

cg_id *cg_call_order(const cg_weighted_graph *graph)
{
    size_t count = graph->callees->count;
    ordering work = {.graph = graph,
                     .components = cg_components_of(graph->callees),
                     .vertices = initial_states(graph),
                     .rank = cg_places_in_order(graph->precedence, count)};
    CG_RESERVE(work.order, count + 1);
    const cg_id *component_of = work.components.of;
    cg_id *members = cg_ids_in_order(count, calling_components_first, component_of);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && component_of[members[end]] == component_of[members[start]])
            end++;
        place_component(&work, &members[start], end - start);
    }
    cg_components_free(&work.components);
    cg_free_all((void *[]){members, work.vertices, work.rank, work.waiting.items}, 4);
    return work.order.items;
}
