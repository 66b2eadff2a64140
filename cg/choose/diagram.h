/* cg/choose/diagram.h: the boxes and arrows that a picture draws, and what each accounts for.
 *
 * A sample belongs to the deepest box on its stack. The cost that thus ends in a box has up to
 * three parts, and those of all the boxes add up to the run. The rest of a box's stack cost goes on
 * along its arrows. All costs here are in percent of the total. */
#ifndef CG_DIAGRAM_H
#define CG_DIAGRAM_H

#include "cg/graph/clusters.h"
#include "cg/tree/stacks.h"
#include "cg/view/view.h"

/* A picture aims for no box to have more of the run than this in callees that are not drawn. */
#define CG_MOST_HIDDEN_PERCENT 9.0

typedef struct {
    cg_id node; /* of the graph */
    /* That node. If a function is split by caller, this has the id, context and figures of the part
     * that the box stands for. */
    cg_node shown;
    bool is_part;
    cg_id cluster; /* its place in the diagram's clusters, or CG_NONE */
    double self, gc;
    double hidden;    /* in callees that have no box; an estimate without whole stacks */
    double stack;     /* with its garbage collection; an estimate where the node has no figure */
    double outermost; /* the part of `stack` in which no other box is above this one */
} cg_diagram_box;

typedef struct {
    cg_id from, to;      /* boxes */
    cg_edge edge;        /* between their nodes */
    double percent;      /* negative if unknown */
    bool is_upward;      /* it closes a cycle, and is drawn against the others' direction */
    bool carries_change; /* in a comparison: much of its callee's change came along it */
} cg_arrow;
typedef CG_ARRAY(cg_arrow) cg_arrows;

typedef struct {
    const cg_graph *graph;          /* borrowed */
    CG_ARRAY(cg_diagram_box) boxes; /* in the order of their nodes */
    /* First a forest, which gives each box its heaviest caller; then the others, heaviest first. */
    cg_arrows arrows;
    size_t forest_count;
    cg_arrows loops;                  /* from a box to itself */
    size_t node_count, omitted_nodes; /* of the selection: those with a box, and the others */
    bool is_thinned;                  /* unimportant arrows were left out */
    cg_id_list clusters;              /* those of the graph that have a box, in their order */
    cg_pool texts;
} cg_diagram;

typedef struct {
    bool by_cost;    /* otherwise boxes have no costs, and only structure and ids choose arrows */
    bool every_edge; /* otherwise only those that are needed to account for the boxes */
} cg_diagram_options;

/* A box for each of the `drawn` nodes of a selection. One that is also `split` gets a box for each
 * caller under which it matters, while there are fewer than `most_boxes`. */
typedef struct {
    const cg_view *selection;
    const bool *drawn, *split; /* by node of the graph; the second may be NULL */
    size_t most_boxes;
    const cg_stacks *stacks; /* by cost, with at least the drawn nodes; NULL to have them made */
    const cg_stack_links *misleading; /* between nodes: links to draw no arrow for. May be NULL */
} cg_diagram_plan;

/* Fails, with NULL, only where the view would have too many edges. */
cg_diagram *cg_diagram_new(const cg_diagram_plan *plan, cg_diagram_options options, cg_error *err);
/* The same with one box for every node of the selection. */
cg_diagram *cg_diagram_of_all(const cg_view *selection, cg_diagram_options options, cg_error *err);
void cg_diagram_free(cg_diagram *diagram);

/* The boxes along the longest chain of arrows that are not upward, callees first. Takes time
 * O(depth * arrows). The caller frees the list. */
cg_id_list cg_diagram_longest_chain(const cg_diagram *diagram);

static inline double cg_box_ending_cost(const cg_diagram_box *box)
{
    return box->self + box->hidden + box->gc;
}

#endif
