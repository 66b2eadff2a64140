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
    free(view->bypassed);
    free(view->muted.items);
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
        projection->sums.items[i] = (cg_edge_sums){0};
    if (graph->tree)
        cg_project_tree(projection);
    else
        cg_project_arcs(projection);
}

/* No edge carries more than is spent under either end. Under recursion the arcs' costs overlap, and
 * may say otherwise. */
static cg_figure weight_of(const cg_graph *graph, const cg_edge_sums *sums, cg_figure tail_stack,
                           cg_figure head_stack, cg_cost total)
{
    /* Without stacks, a line that opens a function passes on the cost of all its lines. */
    if (graph->grouped && !graph->tree)
        tail_stack = head_stack = (cg_figure){0};
    if (!sums->has_weight)
        return (cg_figure){0};
    cg_figure weight = cg_figure_of_sum(sums->weight, sums->weight_marks);
    if (tail_stack.known)
        weight = cg_figure_cap(weight, tail_stack.value);
    if (head_stack.known)
        weight = cg_figure_cap(weight, head_stack.value);
    return cg_figure_cap(weight, total);
}

static void set_figures(const cg_projection *projection)
{
    const cg_graph *graph = projection->view->graph;
    const cg_profile *profile = graph->profile;
    bool has_calls = (graph->tree ? profile->copy_calls : profile->arc_calls).values != NULL;
    for (size_t i = 0; i < projection->sums.count; i++) {
        const cg_edge_sums *sums = &projection->sums.items[i];
        cg_edge *edge = &projection->view->edges.items[i];
        edge->weight = weight_of(graph, sums, graph->nodes.items[edge->from].stack,
                                 graph->nodes.items[edge->to].stack, graph->total);
        edge->strength = edge->weight.known ? edge->weight.value : sums->strength;
        if (profile->traits.has_no_costs && sums->sides != (CG_SIDE_NEW | CG_SIDE_BASE))
            edge->side = sums->sides;
        if (has_calls && edge->direct && edge->kind == CG_EDGE_CALL)
            edge->calls =
                cg_graph_calls_per_run(graph, cg_figure_of_sum(sums->calls, sums->calls_marks));
    }
}

static void set_base_weights(const cg_projection *projection)
{
    const cg_comparison *comparison = projection->view->graph->comparison;
    for (size_t i = 0; i < projection->sums.count; i++) {
        cg_edge *edge = &projection->view->edges.items[i];
        edge->base_weight =
            weight_of(projection->view->graph, &projection->sums.items[i],
                      comparison->changes[edge->from].base_stack,
                      comparison->changes[edge->to].base_stack, comparison->base_total);
        edge->change_percent =
            cg_change_percent(projection->view->graph, edge->base_weight, edge->weight);
    }
}

static int compare_edges(const void *first, const void *second)
{
    const cg_edge *a = first, *b = second;
    return CG_COMPARE(cg_pair(a->from, a->to), cg_pair(b->from, b->to));
}

bool cg_view_project(cg_view *view, cg_error *err)
{
    if (view->projected)
        return true;
    const cg_comparison *comparison = view->graph->comparison;
    cg_projection projection = {.view = view, .last_into = cg_ids_new(view->graph->nodes.count)};
    add_up(&projection, &view->graph->profile->metrics.items[view->graph->metric]);
    if (!projection.too_many)
        set_figures(&projection);
    if (!projection.too_many && comparison) {
        add_up(&projection, comparison->base);
        set_base_weights(&projection);
    }
    cg_numbering_free(&projection.pairs);
    free(projection.sums.items);
    free(projection.last_into);
    if (projection.too_many) {
        view->edges.count = 0;
        return cg_fail(err, NULL, 0,
                       "the view has more than the limit of 10 million edges; select fewer "
                       "functions with -keep or -max-nodes");
    }
    cg_sort(view->edges.items, view->edges.count, sizeof(cg_edge), compare_edges);
    view->projected = true;
    return true;
}
