#include "render/html/entries.h"

#include "cg/base/hash.h"
#include "cg/profile/entries.h"

typedef struct {
    const cg_view *view;
    bool uses_costs;
    bool *is_called; /* by position in the view; recursion does not count */
} ranking;

static cg_cost cost_at(const ranking *rank, cg_id position)
{
    const cg_node *node = &rank->view->graph->nodes.items[rank->view->nodes.items[position]];
    return rank->uses_costs ? CG_MAX(node->stack.value, node->self.value) : 0;
}

/* Without stack costs, a costly node is no more likely to be an entry than any other. */
static int likeliest_entry_first(const void *context, cg_id a, cg_id b)
{
    const ranking *rank = context;
    int by_cost = CG_COMPARE(cost_at(rank, b), cost_at(rank, a));
    int by_callers = CG_COMPARE(rank->is_called[a], rank->is_called[b]);
    if (rank->view->graph->has_stack)
        return by_cost ? by_cost : by_callers;
    return by_callers ? by_callers : by_cost;
}

void cg_html_add_entries(cg_json_text *json, const cg_view *view, bool uses_costs)
{
    size_t count = view->nodes.count;
    ranking rank = {view, uses_costs, CG_NEW(bool, count)};
    uint64_t *pairs = CG_NEW(uint64_t, view->edges.count);
    for (size_t i = 0; i < view->edges.count; i++) {
        const cg_edge *edge = &view->edges.items[i];
        cg_id from = view->position[edge->from], to = view->position[edge->to];
        pairs[i] = cg_pair(from, to);
        rank.is_called[to] |= from != to;
    }
    cg_links callees = cg_links_of_pairs(pairs, view->edges.count, count);
    cg_id_list entries = cg_entries_find_ranked(&callees, likeliest_entry_first, &rank);
    cg_json_open(json, "entries", '[');
    for (size_t i = 0; i < entries.count; i++)
        cg_json_add_count(json, NULL, entries.items[i]);
    cg_json_close(json, ']');
    cg_links_free(&callees);
    cg_free_all((void *[]){rank.is_called, pairs, entries.items}, 3);
}
