/* cg/graph/lines.h: where in the source each node's cost lies, and what is called from there.
 *
 * A writer that uses this sets `needs_lines`. */
#ifndef CG_GRAPH_LINES_H
#define CG_GRAPH_LINES_H

#include "cg/graph/graph.h"

/* The calls from one line to one node, inlined ones included. */
typedef struct {
    cg_id callee;              /* a node */
    cg_figure cost, base_cost; /* inclusive */
} cg_line_call;

typedef struct {
    const char *file; /* clean; NULL if unknown. Inlined code may lie outside the node's own */
    uint32_t line;    /* 0 for the part of the node's cost whose line is unknown */
    cg_figure self, stack;
    cg_figure base_self, base_stack; /* they move with the function, but not with edits inside it */
    const cg_line_call *calls;       /* the costliest first */
    size_t call_count;
} cg_line;

typedef struct {
    /* False if the profile does not say which lines ran. Each node then has only line 0. */
    bool are_known;
    /* The lines of node n are items[first[n]] to items[first[n + 1] - 1]: those with cost on either
     * side. Its own file comes first, then the others by name, each by line. */
    cg_line *items;
    size_t *first;
    cg_line_call *calls;
    size_t call_count;
    /* For a graph with a tree, by copy: the place in `items` of the line that it was running, and
     * in `calls` of the call that led to it. CG_NONE if that has no cost, or there is none. */
    cg_id *line_of_copy, *call_of_copy;
    cg_pool texts;
} cg_lines;

/* `base` is the comparison's, or NULL, which leaves the base's figures unknown. Expected time
 * O(copies + arcs + sites), and a sort of the lines. The graph must outlive the result. */
cg_lines cg_lines_new(const cg_graph *graph, const cg_metric *base);
void cg_lines_free(cg_lines *lines);

#endif
