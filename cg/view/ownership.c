#include "cg/view/ownership.h"

#include <math.h>

/* By frame: the deepest node of the view at or above it, or CG_NONE. */
static cg_id *owners_of_frames(const cg_view *view, const cg_stacks *stacks)
{
    cg_id *owners = cg_ids_new(stacks->count);
    for (size_t i = 1; i < stacks->count; i++) {
        const cg_stack_frame *frame = &stacks->items[i];
        owners[i] = view->kept[frame->node] ? frame->node : owners[frame->parent];
    }
    return owners;
}

double *cg_ownership_hidden(const cg_view *view, const cg_stacks *stacks)
{
    const cg_graph *graph = view->graph;
    double *hidden = CG_NEW(double, view->nodes.count);
    cg_id *owners = owners_of_frames(view, stacks);
    for (size_t i = 1; i < stacks->count; i++) {
        if (owners[i] != CG_NONE && owners[i] != stacks->items[i].node)
            hidden[view->position[owners[i]]] += stacks->items[i].cost;
    }
    free(owners);
    for (size_t i = 0; i < view->nodes.count; i++) {
        const cg_node *node = cg_view_node(view, i);
        hidden[i] /= CG_STACKS_PERCENT;
        /* An estimate must not contradict what was measured. */
        if (!graph->tree && node->stack.known) {
            cg_cost in_callees = CG_MAX(node->stack.value, node->self.value) - node->self.value;
            hidden[i] = fmin(hidden[i], cg_percent(in_callees, graph->total));
        }
    }
    return hidden;
}
