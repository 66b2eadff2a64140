#include "cg/view/neighbours.h"

cg_links cg_view_neighbours(const cg_view *view, cg_direction direction)
{
    size_t count = view->graph->nodes.count;
    const cg_edge *edges = view->edges.items;
    bool is_forward = direction == CG_TO_CALLEES;
    cg_links links = {count, CG_NEW(cg_id, count + 1), CG_NEW(cg_id, view->edges.count),
                      CG_NEW(cg_id, view->edges.count)};
    for (size_t i = 0; i < view->edges.count; i++)
        links.first[is_forward ? edges[i].from : edges[i].to]++;
    for (size_t node = 0; node < count; node++)
        links.first[node + 1] += links.first[node];
    for (cg_id i = (cg_id)view->edges.count; i-- > 0;) {
        cg_id link = --links.first[is_forward ? edges[i].from : edges[i].to];
        links.target[link] = is_forward ? edges[i].to : edges[i].from;
        links.arc[link] = i;
    }
    return links;
}
