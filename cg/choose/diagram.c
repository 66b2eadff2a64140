#include "cg/choose/diagram.h"

#include <math.h>

#include "cg/choose/arrows.h"
#include "cg/choose/split.h"

/* A node's own figure, as the stacks would have it. */
static double measured_stack(const cg_graph *graph, cg_id node)
{
    double now = cg_graph_heat_with_gc(graph, &graph->nodes.items[node]);
    if (!graph->comparison)
        return now;
    const cg_change *change = &graph->comparison->changes[node];
    cg_cost before = CG_MAX(change->base_stack.value, change->base_self.value);
    return (now + cg_percent(before, graph->comparison->base_total)) / 2;
}

static void account_for(cg_diagram_box *box, const cg_graph *graph, cg_node_totals totals)
{
    box->self = totals.cost.self / CG_STACKS_PERCENT;
    box->gc = totals.cost.gc / CG_STACKS_PERCENT;
    box->hidden = (totals.cost.all - totals.cost.self - totals.cost.gc) / CG_STACKS_PERCENT;
    box->stack = totals.stack / CG_STACKS_PERCENT;
    box->outermost = totals.outermost / CG_STACKS_PERCENT;
    if (graph->tree || box->is_part || !box->shown.stack.known)
        return;
    /* An estimate must not contradict what was measured. */
    double measured = measured_stack(graph, box->node);
    box->outermost *= box->stack > 0 ? measured / box->stack : 0;
    box->stack = measured;
    box->gc = fmin(box->gc, fmax(measured - box->self, 0));
    box->hidden = fmin(box->hidden, fmax(measured - box->self - box->gc, 0));
}

static bool *nodes_with_boxes(const cg_diagram *diagram)
{
    bool *has_box = CG_NEW(bool, diagram->graph->nodes.count);
    for (size_t i = 0; i < diagram->boxes.count; i++)
        has_box[diagram->boxes.items[i].node] = true;
    return has_box;
}

/* Returns the stacks of the boxes, which are empty unless costs count. */
static cg_stacks add_boxes(cg_diagram *diagram, const cg_diagram_plan *plan, bool by_cost)
{
    const cg_graph *graph = diagram->graph;
    cg_stacks own = {0};
    if (by_cost && !plan->stacks)
        own = cg_stacks_of(graph, CG_BY_COST, plan->drawn);
    const cg_stacks *of_nodes = by_cost && plan->stacks ? plan->stacks : &own;
    cg_stacks of_boxes = cg_split_into_boxes(diagram, plan, of_nodes);
    free(own.items);
    return of_boxes;
}

/* A group that is alone in a cluster of the same name needs no frame. */
static bool is_own_cluster(const cg_graph *graph, const cg_diagram_box *box, cg_id cluster)
{
    return graph->grouped && strcmp(box->shown.name, cg_cluster_group(graph, cluster)->name) == 0;
}

static void add_clusters(cg_diagram *diagram)
{
    const cg_graph *graph = diagram->graph;
    size_t count = graph->clusters ? graph->clusters->groups->nodes.count : 0;
    cg_id *place = cg_ids_new(count);
    for (size_t i = 0; i < diagram->boxes.count; i++) {
        cg_id cluster = cg_cluster_of(graph, diagram->boxes.items[i].node);
        if (cluster != CG_NONE && !is_own_cluster(graph, &diagram->boxes.items[i], cluster))
            place[cluster] = 0;
    }
    for (cg_id cluster = 0; cluster < count; cluster++) {
        if (place[cluster] == CG_NONE)
            continue;
        place[cluster] = (cg_id)diagram->clusters.count;
        CG_PUSH(diagram->clusters, cluster);
    }
    for (size_t i = 0; i < diagram->boxes.count; i++) {
        cg_id cluster = cg_cluster_of(graph, diagram->boxes.items[i].node);
        diagram->boxes.items[i].cluster = cluster == CG_NONE ? CG_NONE : place[cluster];
    }
    free(place);
}

cg_diagram *cg_diagram_new(const cg_diagram_plan *plan, cg_diagram_options options, cg_error *err)
{
    const cg_view *selection = plan->selection;
    const cg_graph *graph = selection->graph;
    options.by_cost &= graph->total > 0;
    cg_diagram *diagram = CG_NEW(cg_diagram, 1);
    diagram->graph = graph;
    cg_stacks stacks = add_boxes(diagram, plan, options.by_cost);
    add_clusters(diagram);
    cg_node_totals *totals = cg_stacks_totals(&stacks, diagram->boxes.count);
    for (size_t i = 0; options.by_cost && i < diagram->boxes.count; i++)
        account_for(&diagram->boxes.items[i], graph, totals[i]);

    bool *has_box = nodes_with_boxes(diagram);
    cg_view *view = cg_view_new(graph, has_box);
    diagram->node_count = view->nodes.count;
    diagram->omitted_nodes = selection->omitted_nodes + selection->nodes.count - view->nodes.count;
    bool ok = cg_view_project(view, err);
    if (ok)
        cg_arrows_choose(diagram, &(cg_arrow_sources){view, &stacks, totals, plan->misleading},
                         options);
    cg_view_free(view);
    cg_free_all((void *[]){has_box, totals, stacks.items}, 3);
    if (ok)
        return diagram;
    cg_diagram_free(diagram);
    return NULL;
}

cg_diagram *cg_diagram_of_all(const cg_view *selection, cg_diagram_options options, cg_error *err)
{
    cg_diagram_plan plan = {.selection = selection, .drawn = selection->kept};
    return cg_diagram_new(&plan, options, err);
}

cg_id_list cg_diagram_longest_chain(const cg_diagram *diagram)
{
    size_t *depth = CG_NEW(size_t, diagram->boxes.count);
    cg_id *caller = cg_ids_new(diagram->boxes.count), deepest = CG_NONE;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < diagram->arrows.count; i++) {
            const cg_arrow *arrow = &diagram->arrows.items[i];
            if (arrow->is_upward || depth[arrow->to] > depth[arrow->from])
                continue;
            depth[arrow->to] = depth[arrow->from] + 1;
            caller[arrow->to] = arrow->from;
            if (deepest == CG_NONE || depth[arrow->to] > depth[deepest])
                deepest = arrow->to;
            has_changed = true;
        }
    }
    cg_id_list chain = {0};
    for (cg_id box = deepest; box != CG_NONE; box = caller[box])
        CG_PUSH(chain, box);
    free(caller);
    free(depth);
    return chain;
}

void cg_diagram_free(cg_diagram *diagram)
{
    if (!diagram)
        return;
    cg_pool_free(&diagram->texts);
    void *arrays[] = {diagram->boxes.items, diagram->arrows.items, diagram->loops.items,
                      diagram->clusters.items, diagram};
    cg_free_all(arrays, CG_COUNT(arrays));
}
