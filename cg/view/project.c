#include "cg/view/project.h"

#include "cg/base/limits.h"

cg_edge_sums *cg_projection_join(cg_projection *projection, cg_id from, cg_id to, cg_edge_kind kind,
                                 bool direct)
{
    cg_view *view = projection->view;
    if (projection->too_many || (from == to && view->graph->grouped))
        return NULL;
    cg_id id = projection->last_into[to];
    if (id == CG_NONE || view->edges.items[id].from != from)
        id = projection->last_into[to] = cg_numbering_add(&projection->pairs, cg_pair(from, to));
    if (id == CG_MAX_VIEW_EDGES) {
        projection->too_many = true;
        return NULL;
    }
    if (id == view->edges.count) {
        CG_PUSH(view->edges, (cg_edge){.from = from, .to = to, .kind = kind});
        CG_PUSH(projection->sums, (cg_edge_sums){0});
    }
    cg_edge *edge = &view->edges.items[id];
    edge->kind = CG_MIN(edge->kind, kind);
    edge->direct |= direct;
    edge->elided |= !direct;
    return &projection->sums.items[id];
}
