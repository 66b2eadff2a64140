#include "cg/view/outline_growth.h"

bool cg_can_outline(const cg_graph *graph)
{
    return graph->tree || (graph->has_stack && !graph->grouped &&
                           graph->profile->metrics.items[graph->metric].arc.values);
}

cg_outline cg_outline_new(const cg_view *view, bool inverted)
{
    cg_outline_growth growth = {view, inverted, .sides = view->graph->comparison ? 2 : 1};
    CG_PUSH(growth.rows, (cg_outline_row){.node = CG_NONE, .parent = CG_NONE});
    if (view->graph->tree)
        cg_outline_grow_from_stacks(&growth);
    else
        cg_outline_grow_from_arcs(&growth);
    free(growth.offered.items);
    return growth.rows;
}
