#include "cg/view/view.h"

#include "cg/view/project.h"

cg_view *cg_view_new(const cg_graph *graph, const bool *kept)
{
    cg_view *view = CG_NEW(cg_view, 1);
    view->graph = graph;
    view->kept = CG_NEW(bool, graph->nodes.count);
    view->position = cg_ids_new(graph->nodes.count);
    CG_RESERVE(view->nodes, 1);
    for (cg_id node = 0; node < graph->nodes.count; node++) {
        view->kept[node] = !kept || kept[node];
        if (!view->kept[node])
            continue;
        view->position[node] = (cg_id)view->nodes.count;
        CG_PUSH(view->nodes, node);
    }
    return view;
}

void cg_view_free(cg_view *view)
{
    if (!view)
        return;
    free(view->kept);
    free(view->position);
    free(view->nodes.items);
    free(view->edges.items);
    free(view);
}

cg_cost cg_view_self_cost(const cg_view *view)
{
    cg_cost sum = 0;
    for (size_t i = 0; i < view->nodes.count; i++)
        sum = cg_cost_saturating_add(sum, cg_view_node(view, i)->self.value);
    return sum;
}

const char *cg_edge_kind_name(cg_edge_kind kind)
{
    return kind == CG_EDGE_CALL ? "call" : kind == CG_EDGE_INLINE ? "inline" : "contains";
}

static void add_up(cg_projection *projection, const cg_metric *metric)
{
    const cg_graph *graph = projection->view->graph;
    projection->metric = metric;
    for (size_t i = 0; i < projection->sums.count; i++)
        projection->sums.items[i] = (cg_edge_sums){.ends = projection->sums.items[i].ends};
    if (graph->tree)
        cg_project_tree(projection);
    else
        cg_project_arcs(projection);
}

/* An edge's weight is capped at the stack cost of either end. The cap matters under recursion,
 * where the costs of arcs overlap and their sum can be too large. */
static cg_figure weight_of(const cg_graph *graph, const cg_edge_sums *sums, cg_figure tail_stack,
                           cg_figure head_stack, cg_cost total)
{
    /* The cap does not hold for the lines of a profile without stacks. The calls to a function all
     * go to its first line, but carry the cost of all its lines. */
    if (graph->grouped && !graph->tree && !graph->estimates_stacks)
        tail_stack = head_stack = (cg_figure){0};
    if (!(sums->ways & CG_WAY_WEIGHED))
        return (cg_figure){0};
    cg_figure weight = cg_figure_of_sum(sums->weight, sums->weight_marks);
    if (tail_stack.known)
        weight = cg_figure_cap(weight, tail_stack.value);
    if (head_stack.known)
        weight = cg_figure_cap(weight, head_stack.value);
    return cg_figure_cap(weight, total);
}

/* An estimated strength is capped in the same way, since flows overlap where one copy of a node
 * runs inside another. */
static cg_cost strength_of(const cg_graph *graph, const cg_edge *edge, const cg_edge_sums *sums)
{
    if (edge->weight.known)
        return edge->weight.value;
    if (!graph->flows || !graph->has_stack)
        return sums->strength;
    const cg_node *tail = &graph->nodes.items[edge->from], *head = &graph->nodes.items[edge->to];
    cg_cost most = cg_cost_saturating_add(CG_MIN(tail->stack.value, head->stack.value),
                                          CG_MIN(tail->gc.value, head->gc.value));
    return CG_MIN(sums->strength, most);
}

static cg_edge measure_edge(const cg_graph *graph, const cg_edge_sums *sums)
{
    const cg_profile *profile = graph->profile;
    bool has_calls = (graph->tree ? profile->copy_calls : profile->arc_calls).values != NULL;
    cg_edge edge = cg_edge_of_sums(sums);
    edge.weight = weight_of(graph, sums, graph->nodes.items[edge.from].stack,
                            graph->nodes.items[edge.to].stack, graph->total);
    edge.strength = strength_of(graph, &edge, sums);
    if (profile->traits.has_no_costs && sums->sides != CG_BOTH_SIDES)
        edge.only_on = sums->sides;
    if (has_calls && edge.direct && edge.kind == CG_EDGE_CALL)
        edge.calls =
            cg_graph_calls_per_run(graph, cg_figure_of_sum(sums->calls, sums->calls_marks));
    return edge;
}

static void set_base_weight(const cg_graph *graph, cg_edge *edge, const cg_edge_sums *sums)
{
    const cg_comparison *comparison = graph->comparison;
    edge->base_weight = weight_of(graph, sums, comparison->changes[edge->from].base_stack,
                                  comparison->changes[edge->to].base_stack, comparison->base_total);
    edge->change_percent = cg_change_percent(graph, edge->base_weight, edge->weight);
}

/* The projection holds the sums of the graph's own metric. */
static void take_edges(cg_view *view, cg_projection *projection)
{
    const cg_graph *graph = view->graph;
    size_t count = projection->sums.count;
    cg_id *order = cg_projection_order(projection);
    CG_RESERVE(view->edges, count);
    view->edges.count = count;
    for (size_t i = 0; i < count; i++)
        view->edges.items[i] = measure_edge(graph, &projection->sums.items[order[i]]);
    if (graph->comparison) {
        add_up(projection, graph->comparison->base);
        for (size_t i = 0; i < count; i++)
            set_base_weight(graph, &view->edges.items[i], &projection->sums.items[order[i]]);
    }
    free(order);
}

bool cg_view_project(cg_view *view, cg_error *err)
{
    if (view->projected)
        return true;
    cg_projection projection = {.view = view};
    add_up(&projection, &view->graph->profile->metrics.items[view->graph->metric]);
    view->projected = !projection.too_many;
    if (view->projected)
        take_edges(view, &projection);
    free(projection.sums.items);
    free(projection.index.slots);
    return view->projected ||
           cg_fail(err, NULL, 0,
                   "the view has more than the limit of 10 million edges; select fewer "
                   "functions with -keep or -max-nodes");
}
