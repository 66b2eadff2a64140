#include "cg/view/neighbours.h"

cg_links cg_view_neighbours(const cg_view *view, cg_direction direction)
{
    uint64_t *pairs = CG_NEW(uint64_t, view->edges.count);
    for (size_t i = 0; i < view->edges.count; i++) {
        const cg_edge *edge = &view->edges.items[i];
        pairs[i] = direction == CG_TO_CALLEES ? cg_pair(edge->from, edge->to)
                                              : cg_pair(edge->to, edge->from);
    }
    cg_links links = cg_links_of_pairs(pairs, view->edges.count, view->graph->nodes.count);
    free(pairs);
    return links;
}
