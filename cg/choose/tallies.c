#include "cg/choose/tallies.h"

enum { WORST_OVERALL = 3, METHODS_A_CLASS = 2 };

typedef struct {
    const cg_graph *graph;
    bool *is_open;   /* by node: eligible, and not yet listed */
    cg_id *class_of; /* by node; CG_NONE for a class */
    cg_id *by_count; /* all nodes, the highest first */
    cg_id_list listed;
} ranking;

bool cg_graph_is_tally(const cg_graph *graph)
{
    return graph->profile->traits.counts_events && !graph->grouped &&
           graph->profile->family == CG_FAMILY_CONTAINMENT;
}

static int highest_count_first(const void *nodes, cg_id a, cg_id b)
{
    const cg_node *all = nodes;
    return CG_COMPARE(all[b].stack.value, all[a].stack.value);
}

static void list(ranking *r, cg_id node)
{
    if (node != CG_NONE && r->is_open[node]) {
        r->is_open[node] = false;
        CG_PUSH(r->listed, node);
    }
}

/* Lists the methods with the highest counts in one class, or in all if `class_node` is CG_NONE. */
static void list_worst_methods(ranking *r, cg_id class_node, size_t count)
{
    for (size_t i = 0; count && i < r->graph->nodes.count; i++) {
        cg_id node = r->by_count[i], own_class = r->class_of[node];
        if (own_class == CG_NONE || (class_node != CG_NONE && own_class != class_node))
            continue;
        if (class_node == CG_NONE && !r->is_open[node])
            continue;
        if (r->graph->nodes.items[node].self.value)
            list(r, node);
        count--;
    }
}

static void list_class(ranking *r, cg_id node)
{
    if (!r->is_open[node] || !r->graph->nodes.items[node].stack.value)
        return;
    list(r, node);
    list_worst_methods(r, node, METHODS_A_CLASS);
}

cg_id_list cg_tallies_rank(const cg_graph *graph, const bool *eligible, size_t count)
{
    size_t nodes = graph->nodes.count;
    ranking r = {graph, CG_NEW(bool, nodes), cg_ids_new(nodes),
                 .by_count = cg_ids_in_order(nodes, highest_count_first, graph->nodes.items)};
    memcpy(r.is_open, eligible, nodes * sizeof *eligible);
    for (size_t copy = 0; copy < graph->profile->copies.count; copy++) {
        cg_id parent = graph->profile->copies.items[copy].parent;
        if (parent != CG_NONE)
            r.class_of[graph->node_of[copy]] = graph->node_of[parent];
    }
    list_worst_methods(&r, CG_NONE, WORST_OVERALL);
    for (size_t i = 0, worst = r.listed.count; i < worst; i++)
        list_class(&r, r.class_of[r.listed.items[i]]);
    for (size_t i = 0; i < nodes && r.listed.count + METHODS_A_CLASS < count; i++) {
        if (r.class_of[r.by_count[i]] == CG_NONE)
            list_class(&r, r.by_count[i]);
    }
    /* A selection of methods alone has no classes to list. */
    if (r.listed.count + METHODS_A_CLASS < count)
        list_worst_methods(&r, CG_NONE, count - r.listed.count);
    r.listed.count = CG_MIN(r.listed.count, count);
    cg_free_all((void *[]){r.is_open, r.class_of, r.by_count}, 3);
    return r.listed;
}
