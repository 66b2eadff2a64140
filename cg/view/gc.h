/* cg/view/gc.h: the collector's work, where a profile keeps it out of stack costs. */
#ifndef CG_GC_H
#define CG_GC_H

#include "cg/view/view.h"

/* The collector's own node is on no stack, and has the GC as its self cost too. */
static inline bool cg_node_is_collector(const cg_node *node)
{
    return node->gc.value && node->self.value == node->gc.value && !node->stack.value;
}

/* What was collected while the node was on the stack. */
static inline cg_cost cg_node_caused_gc(const cg_node *node)
{
    return cg_node_is_collector(node) ? 0 : node->gc.value;
}

/* All that the node is answerable for, in percent of the total: its heat and the GC it caused. */
static inline double cg_node_burden(const cg_graph *graph, const cg_node *node)
{
    return cg_graph_heat(graph, node) + cg_percent(cg_node_caused_gc(node), graph->total);
}

/* By position in a projected view, in percent of the total: the GC that a node caused and that no
 * node below it can answer for. An estimate. The caller frees the array. */
double *cg_gc_find_own(const cg_view *view);

#endif
